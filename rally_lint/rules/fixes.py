"""The edits that mend findings. A safe one changes only spelling; none invents content."""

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
    pairs = (sorted(pair, key=len) for pair in zip(given, wanted, strict=True))
    return all(len(long) - len(short) < 2 or long.startswith(short) for short, long in pairs)


def for_violation(parsed: ParsedFile, document: Document, violation: Violation) -> Fix | None:
    source = parsed.source
    if violation.misspelt:
        return respelling(source, violation.misspelt.span, violation.wanted[0].name)
    if violation.nearest:
        value = re.compile(r"\w(?:.*\w)?").search(source.text, *violation.span)
        return (
            Fix(f"Change to `{violation.nearest}`", (Edit(Span(*value.span()), violation.nearest),), is_safe=False)
            if value
            else None
        )
    part = violation.wanted[0] if violation.wanted else None
    if (
        part is None
        or document.is_data
        or document.message
        or part.layout
        or part.role == "phrase"
        or violation.is_elsewhere
    ):
        return None
    edit = _skeleton(source, violation.holder, part)
    return Fix(f"Add a blank `{part.name}`", (edit,), is_safe=False) if edit else None


def _skeleton(source: Source, holder: Node, part: Part) -> Edit | None:
    blank = holder.notes.blank.get(part.name) if holder.notes else None
    line = source.line_span((blank or holder.label).start)
    written, value = source.slice(line), blank_for(part.name)
    if written.lstrip().startswith("|") or not written.strip():
        return None
    if part.shape:
        value = "".join(f"\n- {name}: {blank_for(name)}" for name in sorted(part.shape.required))
    if blank:
        return (
            insertion(line.end, f"\n\n{value.strip()}")
            if written.startswith("#")
            else insertion(blank.end, f" {value}")
        )
    end = min(source.line_span(holder.span.end).end + 1, len(source.text))
    if part.role == "body":
        return paragraph_at(source.text, end, value)
    if part.role == "section":
        return paragraph_at(source.text, end, f"**{part.name}:** {value}".replace(" \n", "\n"))
    # Beside the object's own label, where it cannot fall into a section.
    marker = re.match(r"\s*[-*+] ", written)
    return insertion(
        line.end, f"\n{' ' * marker.end()}- **{part.name}:** {value}" if marker else f"\n\n**{part.name}:** {value}\n"
    )


def portable_verdict(source: Source, entry: Verdict) -> Fix | None:
    """Whatever build-loop's form has no room for moves into brackets before the dash, or to a `Note`."""
    node = entry.node
    day, verifier, label = (node.get(name) for name in ("Date", "Verifier", "Label"))
    line = source.line_span(node.label.start)
    if not (day and verifier and label and source.slice(line).startswith("#") and dates.moment_or_none(day.text)):
        return None
    actor = "_".join(entry.verifier.partition(":")[0].split())
    if not re.fullmatch(r"[A-Za-z0-9_-]+", actor):
        return None
    time = source.text[day.span.end : verifier.span.start].rstrip(" -–—:*")
    rest = source.text[verifier.span.end : line.end].replace(re.split(r"[\s(]", label.text)[0], "", 1)
    rest = re.sub(r"^\((.*)\)$", r"\1", re.sub(rf"^\s*{_SEPARATOR}", "", rest).strip())
    if re.search(r"[()—]", rest):
        return None
    remarks = [entry.verifier] * (":" in entry.verifier) + [rest]
    remark = "; ".join(one for one in remarks if spelling.words(one))
    edits = [Edit(line, f"### {day.value}{time}{f' ({remark})' * bool(remark)} — {actor} {entry.verdict}")]
    if field := node.get("Verdict"):
        own = source.line_span(field.span.start)
        if not source.slice(own).startswith("**Verdict:**") or spelling.words(field.text)[:1] == ["pass"]:
            return None
        note = re.sub(
            rf"^[\W_]*(?:partial\W+)?[^\W_]+[*_`]*\s*{_SEPARATOR}",
            "",
            source.text[field.span.start : own.end],
            flags=re.IGNORECASE,
        )
        edits.append(Edit(own, f"**Verdict:** {entry.verdict}" + f"\n**Note:** {note}" * bool(note)))
    edits = [edit for edit in edits if source.slice(edit.span) != edit.text]
    return Fix("Write it in build-loop's form", tuple(edits), is_safe=True) if edits else None
