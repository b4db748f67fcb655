"""What could be written at the cursor."""

import re
from collections.abc import Iterable, Iterator

from lsprotocol import types

from rally_lint.hosts.catalog import hosts_with_hooks
from rally_lint.hosts.names import agent_key
from rally_lint.kinds.catalog import BUILTIN_KINDS, builtin_catalog
from rally_lint.kinds.shape import Part, Shape
from rally_lint.lint.run import LintRun
from rally_lint.lsp.positions import Positions
from rally_lint.model.run import Run
from rally_lint.parse.document import Document, ParsedFile
from rally_lint.parse.node import Node
from rally_lint.templates import BLANK, templates_of
from rally_lint.text import spelling
from rally_lint.text.paths import is_data
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Span

Kind = types.CompletionItemKind
_LABELLED = lazy(r"""[\s>#*"{-]*(\w[\w ]*?)[*"]*(?: \([^()]*\))?:(?:\*\*)? *"?(?=[^:]*$)""")
_ITEM = lazy(r"\s*(?:[-*+]|\d+\.) +")
_USUAL_AGENTS = tuple(host.title for host in hosts_with_hooks().values())


def holder_at(parsed: ParsedFile, offset: int) -> tuple[Document, Node, Shape] | None:
    """The innermost object that has begun before the offset."""
    document = next((one for one in reversed(parsed.documents) if one.root.label.start <= offset), None)
    if document is None:
        return None
    node, shape = document.root, document.shape
    while before := [child for child in node.fields.values() if child.label.start <= offset]:
        last = max(before, key=lambda child: child.label.start)
        inner = (
            next((item for item in reversed(last.items) if item.label.start <= offset), None) if last.items else last
        )
        if (
            not (last.part and last.part.shape and inner and isinstance(inner.value, dict))
            or last.part.layout == "table"
        ):
            break
        node, shape = inner, last.part.shape
    return document, node, shape


def completions(session: LintRun, parsed: ParsedFile, positions: Positions, offset: int) -> list[types.CompletionItem]:
    line = parsed.source.line_span(offset)
    typed = parsed.source.text[line.start : offset][-500:]
    start = offset - len(typed)

    def items(
        texts: Iterable[tuple[str, str]],
        kind: Kind,
        at: int,
        form: types.InsertTextFormat = types.InsertTextFormat.PlainText,
    ) -> list[types.CompletionItem]:
        place = positions.range(Span(start + at, offset))
        return [
            types.CompletionItem(
                label,
                kind=kind,
                insert_text_format=form,
                filter_text=f"{text[:40]} {label}",
                text_edit=types.TextEdit(place, text),
            )
            for label, text in texts
        ]

    found = holder_at(parsed, offset)
    labelled, item = _LABELLED.match(typed), _ITEM.match(typed)
    if found and labelled and (part := found[2].by_label.get(spelling.label_key(labelled[1]))):
        return items(((value, value) for value in _values(session, parsed, part)), Kind.Value, labelled.end())
    if found and item and _lists_paths(found[1], found[2], offset):
        changed = sorted(
            path
            for path in (session.history.changed if session.history else ())
            if session.project.layout.classify(path).needs_review
        )
        return items(((path, f"`{path}`") for path in changed), Kind.File, item.end())
    if not parsed.is_protocol or not re.fullmatch(r"[\s#*-]*[\w ]*", typed):
        return []
    indent = len(typed) - len(typed.lstrip(" -"))
    missing = items(_missing(parsed, *found), Kind.Field, indent) if found else []
    return missing + items(_snippets(parsed), Kind.Snippet, 0, types.InsertTextFormat.Snippet)


def _lists_paths(node: Node, shape: Shape, offset: int) -> bool:
    labels = {name: child.label for name, child in node.fields.items()} | (node.notes.blank if node.notes else {})
    above = max((name for name, label in labels.items() if label.start <= offset), key=labels.__getitem__, default="")
    return above in shape.parts and shape.parts[above].format in ("paths", "glob")


def _values(session: LintRun, parsed: ParsedFile, part: Part) -> Iterable[str]:
    if part.format == "agent":
        nodes = (
            node
            for one in parsed.documents
            for node in one.root.walk()
            if node.part and node.part.format == "agent" and not node.is_unknown
        )
        named = [name for node in nodes for name in spelling.agent_names(node.text)]
        return session.settings.members or {agent_key(name): name for name in (*_USUAL_AGENTS, *named)}.values()
    if part.name == "Step":
        return [piece.id for document in parsed.of_kind("coord") for piece in Run(document).pieces]
    if part.format == "date":
        return [session.today.isoformat()]
    return ["true", "false"] if part.schema.get("type") == "boolean" else map(str, part.schema.get("enum", ()))


def _missing(parsed: ParsedFile, document: Document, node: Node, shape: Shape) -> Iterator[tuple[str, str]]:
    heading = re.match("#*", parsed.source.slice(parsed.source.line_span(node.label.start)))
    marks = "#" * min(len(heading[0]) + 1 if heading and heading[0] else 2, 6)
    for part in sorted(dict.fromkeys(shape.by_label.values()), key=lambda part: part.name not in shape.required):
        if part.name not in node.fields and not part.flag("anywhere"):
            is_data = document.is_data or shape.annotation("syntax") == "front-matter"
            yield (
                part.name,
                f"{part.name}: "
                if is_data
                else f"{marks} {part.name}\n\n"
                if part.role == "section"
                else f"**{part.name}:** ",
            )


def _snippets(parsed: ParsedFile) -> Iterator[tuple[str, str]]:
    own = parsed.kind.name if parsed.kind and parsed.kind.is_whole_file else None
    for kind in [own] if own else [name for name in BUILTIN_KINDS if not builtin_catalog()[name].is_whole_file]:
        for template in templates_of(kind):
            if (template.language == "yaml") == is_data(parsed.source.path):
                yield f"{template.name} template", _snippet(template.text)


def _snippet(template: str) -> str:
    """A stop that is skipped stays a placeholder, which the linter then reports."""
    stops = {name: number for number, name in enumerate(dict.fromkeys(BLANK.findall(template)), 1)}
    return BLANK.sub(
        lambda blank: f"${{{stops[blank[1]]}:{{{{{blank[1]}\\}}\\}}}}", re.sub(r"([$\\])", r"\\\1", template)
    )
