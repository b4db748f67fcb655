"""Fills a template with values that may hold anything."""

import json
import re
from collections.abc import Callable, Mapping, Sequence

from rally_lint.kinds.shape import Shape
from rally_lint.parse.document import ParsedFile
from rally_lint.results import Diagnostic
from rally_lint.templates import BLANK, blank_for
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Span
from rally_lint.text.splice import Edit, spliced

Values = Mapping[str, Sequence[str]]
Lint = Callable[[str], tuple[ParsedFile, list[Diagnostic]]]
_BLANK_ALONE = lazy(r"(?P<indent>\s*)(?P<bullet>(?:- (?:\[ \] )?)?)\{\{(?P<blank>[A-Z_]+)\}\}")
_FIELD = lazy(r"(?P<label>\*\*[^*]+:\*\*) \{\{(?P<blank>[A-Z_]+)\}\}")
_FENCE_OR_BLOCK_START = lazy(r"(?ms)^(?P<fence>`{3,})[^`\n]*\n.*?^\1|^(?=[ \t]*(?:#|<!--|\*\*[^*]*:|[=-]{3}))")


def filled(template: str, values: Values, *, is_markdown: bool = True) -> str:
    return "\n".join(_line(line, values, is_markdown) for line in template.split("\n"))


def _line(line: str, values: Values, is_markdown: bool) -> str:
    alone = _BLANK_ALONE.fullmatch(line)
    if alone and values.get(alone["blank"]):
        indent, bullet, given = alone["indent"], alone["bullet"], values[alone["blank"]]
        if bullet:
            return "\n".join(indent + bullet + " ".join(value.split()) for value in given)
        return _paragraphs(given, indent, is_markdown)
    field = _FIELD.fullmatch(line)
    if field and any("\n```" in f"\n{value}" for value in values.get(field["blank"], ())):
        # A fence cannot stand on its label's line.
        return f"{field['label']}\n\n{_paragraphs(values[field['blank']], '', is_markdown)}\n"

    def on_one_line(blank: re.Match[str]) -> str:
        text = " ".join(", ".join(values.get(blank[1], [blank[0]])).split())
        is_quoted = line[: blank.start()].endswith('"')
        return json.dumps(text, ensure_ascii=False)[1:-1] if is_quoted else text

    return BLANK.sub(on_one_line, line)


def _paragraphs(values: Sequence[str], indent: str, is_markdown: bool) -> str:
    text = "\n\n".join(value.strip() for value in values)
    if is_markdown:
        # Paragraphs and code stay, but a backslash keeps a line from starting a section or a field.
        text = _FENCE_OR_BLOCK_START.sub(lambda found: found[0] if found["fence"] else "\\", text)
    return "\n".join((indent + line).rstrip() for line in text.splitlines())


def with_field(text: str, name: str, value: str, *, after: str) -> str:
    """Adds a field on the line below another. An empty value adds nothing."""
    above = re.search(rf"(?m)^\*\*{after}:\*\*.*", text)
    if above is None or not value:
        return text
    return f"{text[: above.end()]}\n**{name}:** {value}{text[above.end() :]}"


def without_unused_parts(text: str, lint: Lint) -> str:
    """Drops each part that is still blank, unless the document needs it."""
    needed = 0
    while True:
        parsed, findings = lint(text)
        spans = _blank_parts(parsed)
        if needed >= len(spans):
            return text
        shorter = re.sub(r"\n{3,}", "\n\n", spliced(text, [Edit(spans[needed], "")])).rstrip("\n") + "\n"
        if _problems(lint(shorter)[1]) <= _problems(findings):
            text = shorter
        else:
            needed += 1


def _blank_parts(parsed: ParsedFile) -> list[Span]:
    """The whole lines of each labelled part whose value is a blank."""
    source, spans = parsed.source, []
    for node in (node for document in parsed.documents for node in document.root.walk()):
        is_labelled = node.part is not None and node.part.role not in ("heading", "body") and node.label != node.span
        if is_labelled and BLANK.fullmatch(node.text):
            spans.append(Span(source.line_span(node.label.start).start, source.line_span(node.span.end).end + 1))
    return spans


def _problems(findings: list[Diagnostic]) -> int:
    return sum(found.rule != "unfilled-placeholder" for found in findings)


def template_for(shape: Shape, title: str) -> str:
    """For a kind that has only a schema."""
    heading = title
    if shape.headings:
        heading = re.sub(r"<([^<>]+)>", lambda slot: blank_for(slot[1]), shape.headings[0].text)
    fields = [
        f"**{part.name}:** {blank_for(part.name)}" for part in shape.parts.values() if part.role in ("field", "text")
    ]
    sections = [f"## {part.name}\n\n{blank_for(part.name)}" for part in shape.by_role.get("section", [])]
    body = [blank_for(part.name) for part in shape.by_role.get("body", [])]
    return "\n\n".join(filter(None, [f"# {heading}", "\n".join(fields), *body, *sections])) + "\n"
