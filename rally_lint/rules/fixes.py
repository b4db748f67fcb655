"""The edits that fix findings. A safe one changes only spelling; none invents content."""

import re

from rally_lint.kinds.shape import Part
from rally_lint.model.run import Verdict
from rally_lint.parse.document import Document, ParsedFile
from rally_lint.parse.node import Node
from rally_lint.results import Fix
from rally_lint.rules.typos import is_typo
from rally_lint.templates import blank_for
from rally_lint.text import dates, spelling
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Source, Span
from rally_lint.text.splice import Edit, insertion, paragraph_at
from rally_lint.validation.violations import Violation

_WORDS = lazy(r"[^\W\d_](?:[^(\[:]*[^\W_])?")
# A hyphen or a dot that touches the next word belongs to it, as in `-1` and `.env`.
_SEPARATOR = r"(?:[:,—–]\s*|[.-]+(?:\s+|$))?"
# A verdict that a separator or a bracket sets off from any remark. In "Failed to build" it is part of a sentence.
_SET_OFF_VERDICT = lazy(rf"(?P<word>[^\w~]*[^\W_]+)[*_`]*\s*(?:$|(?=\()|{_SEPARATOR.removesuffix('?')})")


def respelling(source: Source, span: Span, name: str) -> Fix | None:
    """Emoji, numbering, quotes and remarks round the words stay."""
    words = _WORDS.search(source.text, *span)
    if words is None:
        return None
    return Fix(f"Change to `{name}`", (Edit(Span(*words.span()), name),), is_safe=is_typo(words[0], name))


def for_violation(parsed: ParsedFile, document: Document, violation: Violation) -> Fix | None:
    source = parsed.source
    if violation.misspelt:
        return respelling(source, violation.misspelt.span, violation.wanted[0].name)
    if violation.nearest:
        value = re.compile(r"\w(?:.*\w)?").search(source.text, *violation.span)
        if value is None:
            return None
        return Fix(f"Change to `{violation.nearest}`", (Edit(Span(*value.span()), violation.nearest),), is_safe=False)
    if not violation.wanted or violation.is_elsewhere or document.is_data or document.message:
        return None
    part = violation.wanted[0]
    if part.layout or part.role == "phrase":
        return None
    edit = _blank_part(source, violation.holder, part)
    return Fix(f"Add a blank `{part.name}`", (edit,), is_safe=False) if edit else None


def _blank_part(source: Source, holder: Node, part: Part) -> Edit | None:
    blank = holder.notes.blank.get(part.name) if holder.notes else None
    line = source.line_span((blank or holder.label).start)
    written, value = source.slice(line), blank_for(part.name)
    if written.lstrip().startswith("|") or not written.strip():
        return None
    if part.shape:
        value = "".join(f"\n- {name}: {blank_for(name)}" for name in sorted(part.shape.required))
    if blank and written.startswith("#"):
        return insertion(line.end, f"\n\n{value.strip()}")
    if blank:
        return insertion(blank.end, f" {value}")
    end = min(source.line_span(holder.span.end).end + 1, len(source.text))
    if part.role == "body":
        return paragraph_at(source.text, end, value)
    if part.role == "section":
        return paragraph_at(source.text, end, f"**{part.name}:** {value}".replace(" \n", "\n"))
    # Beside the object's own label, where it cannot fall into a section.
    marker = re.match(r"\s*[-*+] ", written)
    if marker:
        indent = " " * marker.end()
        return insertion(line.end, f"\n{indent}- **{part.name}:** {value}")
    return insertion(line.end, f"\n\n**{part.name}:** {value}\n")


def portable_verdict(source: Source, entry: Verdict) -> Fix | None:
    """Whatever build-loop's form has no room for moves into brackets before the dash, or to a `Note`."""
    heading = _portable_heading(source, entry)
    if heading is None:
        return None
    edits = [heading]
    field = entry.node.get("Verdict")
    if field:
        line = source.line_span(field.span.start)
        if not source.slice(line).startswith("**Verdict:**"):
            return None
        written = source.text[line.start + len("**Verdict:**") : line.end].strip()
        text = f"**Verdict:** {entry.verdict}"
        note = _without_verdict(written, entry)
        if note:
            text += f"\n**Note:** {note}"
        edits.append(Edit(line, text))
    edits = [edit for edit in edits if source.slice(edit.span) != edit.text]
    if not edits or _names_two_verdicts(entry):
        return None
    # Words that are no verdict would be given one.
    is_safe = field is None or entry.node.string("Verdict") == entry.verdict
    return Fix("Write it in build-loop's form", tuple(edits), is_safe=is_safe and _meaning_of_label(entry) is not None)


def _meaning(entry: Verdict, text: str) -> str | None:
    """The verdict that a text begins with."""
    field = entry.node.get("Verdict")
    if field and field.part:
        return spelling.choose(text, field.part.meanings)
    return entry.verdict if spelling.words(text)[:1] == spelling.words(entry.verdict) else None


def _meaning_of_label(entry: Verdict) -> str | None:
    return _meaning(entry, entry.node.string("Label"))


def _names_two_verdicts(entry: Verdict) -> bool:
    """Only its writer can choose between them."""
    named = {_meaning_of_label(entry), _meaning(entry, entry.node.string("Verdict")), entry.verdict}
    return len(named - {None}) > 1


def _without_verdict(written: str, entry: Verdict) -> str:
    """The remark after the verdict, or all the words if the verdict cannot be taken from them."""
    found = _SET_OFF_VERDICT.match(written)
    if found and _meaning(entry, found["word"]) == entry.verdict:
        return written[found.end() :]
    return written


def _portable_heading(source: Source, entry: Verdict) -> Edit | None:
    """None if something in the heading has no place in that form."""
    day, verifier, label = (entry.node.get(name) for name in ("Date", "Verifier", "Label"))
    if day is None or verifier is None or label is None:
        return None
    line = source.line_span(entry.node.label.start)
    if not source.slice(line).startswith("#") or dates.moment_or_none(day.text) is None:
        return None
    agent, colon, _session = entry.verifier.partition(":")
    actor = "_".join(agent.split())
    if not re.fullmatch(r"[A-Za-z0-9_-]+", actor):
        return None
    remark = _remark_in(source.text[verifier.span.end : line.end], label.text, entry)
    if re.search(r"[()—]", remark):
        return None
    remarks = [entry.verifier, remark] if colon else [remark]
    in_brackets = "; ".join(one for one in remarks if spelling.words(one))
    time = source.text[day.span.end : verifier.span.start].rstrip(" -–—:*")
    opening = f"### {day.value}{time}"
    if in_brackets:
        opening += f" ({in_brackets})"
    return Edit(line, f"{opening} — {actor} {entry.verdict}")


def _remark_in(after_verifier: str, label: str, entry: Verdict) -> str:
    """What is left of a heading's end without the verdict, and without brackets round it all."""
    first_word = re.split(r"[\s(]", label)[0]
    remark = after_verifier
    if _meaning(entry, first_word) == entry.verdict:
        remark = remark.replace(first_word, "", 1)
    remark = re.sub(rf"^\s*{_SEPARATOR}", "", remark).strip()
    return re.sub(r"^\((.*)\)$", r"\1", remark)
