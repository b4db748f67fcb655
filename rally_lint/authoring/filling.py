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
_STARTS_A_BLOCK = lazy(r"(?ms)^(`{3,})[^`\n]*\n.*?^\1|^(?=[ \t]*(?:#|<!--|\*\*[^*]*:|[=-]{3}))")


def filled(template: str, values: Values, *, is_markdown: bool = True) -> str:
    return "\n".join(_line(line, values, is_markdown) for line in template.split("\n"))


def _line(line: str, values: Values, is_markdown: bool) -> str:
    alone = re.fullmatch(r"(\s*)((?:- (?:\[ \] )?)?)\{\{([A-Z_]+)\}\}", line)
    if alone and (given := values.get(alone[3])):
        if alone[2]:
            return "\n".join(alone[1] + alone[2] + " ".join(value.split()) for value in given)
        text = "\n\n".join(value.strip() for value in given)
        if is_markdown:
            # Paragraphs and code stay, but cannot start a section or a field.
            text = _STARTS_A_BLOCK.sub(lambda found: found[0] if found[1] else "\\", text)
        return "\n".join((alone[1] + one).rstrip() for one in text.splitlines())

    field = re.fullmatch(r"(\*\*[^*]+:\*\*) (\{\{([A-Z_]+)\}\})", line)
    if field and any("\n```" in f"\n{one}" for one in values.get(field[3], ())):
        return f"{field[1]}\n\n{_line(field[2], values, is_markdown)}\n"

    def value(blank: re.Match[str]) -> str:
        text = " ".join(", ".join(values.get(blank[1], [blank[0]])).split())
        is_quoted = line[: blank.start()].endswith('"')
        return json.dumps(text, ensure_ascii=False)[1:-1] if is_quoted else text

    return BLANK.sub(value, line)


def without_unused_parts(text: str, lint: Lint) -> str:
    """Drops each part that is still blank, unless the document needs it."""
    kept = 0
    while kept < len(spans := _blank_parts((judged := lint(text))[0])):
        shorter = re.sub(r"\n{3,}", "\n\n", spliced(text, [Edit(spans[kept], "")])).rstrip("\n") + "\n"
        if _faults(lint(shorter)[1]) <= _faults(judged[1]):
            text = shorter
        else:
            kept += 1
    return text


def _blank_parts(parsed: ParsedFile) -> list[Span]:
    source = parsed.source
    nodes = (
        node
        for document in parsed.documents
        for node in document.root.walk()
        if node.part and node.part.role != "heading"
    )
    blank = (
        node
        for node in nodes
        if BLANK.fullmatch(node.text) and node.label != node.span and node.part and node.part.role != "body"
    )
    return [Span(source.line_span(node.label.start).start, source.line_span(node.span.end).end + 1) for node in blank]


def _faults(findings: list[Diagnostic]) -> int:
    return sum(found.rule != "unfilled-placeholder" for found in findings)


def template_for(shape: Shape, title: str) -> str:
    """For a kind that has only a schema."""
    heading = (
        re.sub(r"<([^<>]+)>", lambda slot: blank_for(slot[1]), shape.headings[0].text) if shape.headings else title
    )
    fields = [
        f"**{part.name}:** {blank_for(part.name)}" for part in shape.parts.values() if part.role in ("field", "text")
    ]
    sections = [f"## {part.name}\n\n{blank_for(part.name)}" for part in shape.by_role.get("section", [])]
    body = [blank_for(part.name) for part in shape.by_role.get("body", [])]
    return "\n\n".join(filter(None, [f"# {heading}", "\n".join(fields), *body, *sections])) + "\n"
