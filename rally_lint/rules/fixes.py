"""The edits that fix findings. A safe one changes only spelling; none invents content."""

import re

from rally_lint.kinds.shape import Part
from rally_lint.model.run import Verdict
from rally_lint.parse.document import Document, ParsedFile
from rally_lint.parse.node import Node
from rally_lint.results import Fix
from rally_lint.templates import blank_for
from rally_lint.text import dates, spelling
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Source, Span
from rally_lint.text.splice import Edit, insertion, paragraph_at
from rally_lint.validation.violations import Violation

_WORDS = lazy(r"[^\W\d_](?:[^(\[:]*[^\W_])?")
# A hyphen or a dot that touches the next word belongs to it, as in `-1` and `.env`.
_SEPARATOR = r"(?:[:,—–]\s*|[.-]+(?:\s+|$))?"
_VERDICT_WORD = lazy(rf"^[\W_]*(?:partial\W+)?[^\W_]+[*_`]*\s*{_SEPARATOR}", re.IGNORECASE)


def respelling(source: Source, span: Span, name: str) -> Fix | None:
    """Emoji, numbering, quotes and remarks round the words stay."""
    words = _WORDS.search(source.text, *span)
    if words is None:
        return None
    return Fix(f"Change to `{name}`", (Edit(Span(*words.span()), name),), is_safe=_is_typo(words[0], name))


def _is_typo(written: str, name: str) -> bool:
    """A word or a prefix more or less, such as "not" or "un", may reverse the meaning."""
    given, wanted = spelling.words(written), spelling.words(name)
    if len(given) != len(wanted):
        return "".join(given) == "".join(wanted)
    for pair in zip(given, wanted, strict=True):
        short, long = sorted(pair, key=len)
        if len(long) - len(short) >= 2 and not long.startswith(short):
            return False
    return True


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
        if not source.slice(line).startswith("**Verdict:**") or spelling.words(field.text)[:1] == ["pass"]:
            return None
        text = f"**Verdict:** {entry.verdict}"
        note = _VERDICT_WORD.sub("", source.text[field.span.start : line.end])
        if note:
            text += f"\n**Note:** {note}"
        edits.append(Edit(line, text))
    edits = [edit for edit in edits if source.slice(edit.span) != edit.text]
    return Fix("Write it in build-loop's form", tuple(edits), is_safe=True) if edits else None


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
    remark = _remark_in(source.text[verifier.span.end : line.end], label.text)
    if re.search(r"[()—]", remark):
        return None
    remarks = [entry.verifier, remark] if colon else [remark]
    in_brackets = "; ".join(one for one in remarks if spelling.words(one))
    time = source.text[day.span.end : verifier.span.start].rstrip(" -–—:*")
    opening = f"### {day.value}{time}"
    if in_brackets:
        opening += f" ({in_brackets})"
    return Edit(line, f"{opening} — {actor} {entry.verdict}")


def _remark_in(after_verifier: str, label: str) -> str:
    """What is left of a heading's end without the verdict, and without brackets round it all."""
    verdict_word = re.split(r"[\s(]", label)[0]
    remark = after_verifier.replace(verdict_word, "", 1)
    remark = re.sub(rf"^\s*{_SEPARATOR}", "", remark).strip()
    return re.sub(r"^\((.*)\)$", r"\1", remark)
