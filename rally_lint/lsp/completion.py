"""What could be written at the cursor."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lsprotocol import types

from rally_lint.hosts.catalog import hosts_with_hooks
from rally_lint.hosts.names import agent_key
from rally_lint.kinds.shape import Part, Shape
from rally_lint.lsp.reading import Shown
from rally_lint.lsp.snippets import snippets
from rally_lint.model.run import Run
from rally_lint.ops.claimed_paths import paths_to_claim
from rally_lint.parse.document import Document, ParsedFile
from rally_lint.parse.node import Node
from rally_lint.text import spelling
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Span
from rally_lint.text.wording import safe_text

Kind = types.CompletionItemKind
# What the list shows, and what is written.
Choice = tuple[str, str]
_LABELLED = lazy(r"""[\s>#*"{-]*(\w[\w ]*?)[*"]*(?: \([^()]*\))?:(?:\*\*)? *"?(?=[^:]*$)""")
_LIST_ITEM = lazy(r"\s*(?:[-*+]|\d+\.) +")
_START_OF_LABEL = lazy(r"[\s#*-]*[\w ]*")
_MAX_TYPED = 500
_DEEPEST_HEADING = 6


class Holder(NamedTuple):
    """The innermost object that has begun before the cursor."""

    document: Document
    node: Node
    shape: Shape


def completions(shown: Shown, offset: int) -> list[types.CompletionItem]:
    parsed = shown.parsed
    typed = parsed.source.text[parsed.source.line_span(offset).start : offset][-_MAX_TYPED:]

    def items(choices: Iterable[Choice], kind: Kind, kept: int) -> list[types.CompletionItem]:
        """Each replaces what was typed, but for its first `kept` characters."""
        place = shown.positions.range(Span(offset - len(typed) + kept, offset))
        return [_item(label, text, kind, place) for label, text in choices if _is_safe(text)]

    holder = _holder_at(parsed, offset)
    labelled, list_item = _LABELLED.match(typed), _LIST_ITEM.match(typed)
    if holder and labelled:
        part = holder.shape.by_label.get(spelling.label_key(labelled[1]))
        if part:
            return items(((value, value) for value in _values(shown, part)), Kind.Value, labelled.end())
    if holder and list_item and _is_in_list_of_paths(holder, offset):
        paths = paths_to_claim(shown.opened.project)
        return items(((path, f"`{path}`") for path in paths), Kind.File, list_item.end())
    if not parsed.is_protocol or not _START_OF_LABEL.fullmatch(typed):
        return []
    found = []
    if holder:
        indent = len(typed) - len(typed.lstrip(" -"))
        found = items(_missing_parts(parsed, holder), Kind.Field, indent)
    return found + items(snippets(parsed), Kind.Snippet, 0)


def _is_safe(text: str) -> bool:
    """A name or path from the user's files may hold a token or hidden characters, which must not spread."""
    return safe_text(text) == text


def _item(label: str, text: str, kind: Kind, place: types.Range) -> types.CompletionItem:
    form = types.InsertTextFormat.Snippet if kind is Kind.Snippet else types.InsertTextFormat.PlainText
    edit = types.TextEdit(place, text)
    return types.CompletionItem(
        label, kind=kind, insert_text_format=form, filter_text=f"{text[:40]} {label}", text_edit=edit
    )


def _holder_at(parsed: ParsedFile, offset: int) -> Holder | None:
    begun = [document for document in parsed.documents if document.root.label.start <= offset]
    if not begun:
        return None
    holder = Holder(begun[-1], begun[-1].root, begun[-1].shape)
    while inner := _inner_holder(holder, offset):
        holder = inner
    return holder


def _inner_holder(holder: Holder, offset: int) -> Holder | None:
    field = _last_begun(holder.node.fields.values(), offset)
    if field is None or field.part is None or field.part.shape is None or field.part.layout == "table":
        return None
    inner = _last_begun(field.items, offset) if field.items else field
    if inner is None or not isinstance(inner.value, dict):
        return None
    return Holder(holder.document, inner, field.part.shape)


def _last_begun(nodes: Iterable[Node], offset: int) -> Node | None:
    begun = (node for node in nodes if node.label.start <= offset)
    return max(begun, key=lambda node: node.label.start, default=None)


def _is_in_list_of_paths(holder: Holder, offset: int) -> bool:
    labels = {name: child.label for name, child in holder.node.fields.items()}
    if holder.node.notes:
        labels |= holder.node.notes.blank
    above = [name for name, label in labels.items() if label.start <= offset]
    part = holder.shape.parts.get(max(above, key=labels.__getitem__, default=""))
    return part is not None and part.format in ("paths", "glob")


def _values(shown: Shown, part: Part) -> Iterable[str]:
    if part.format == "agent":
        return _agents(shown)
    if part.name == "Step":
        return [piece.id for document in shown.parsed.of_kind("coord") for piece in Run(document).pieces]
    if part.format == "date":
        return [shown.opened.today.isoformat()]
    if part.schema.get("type") == "boolean":
        return ["true", "false"]
    return map(str, part.schema.get("enum", ()))


def _agents(shown: Shown) -> Iterable[str]:
    """The team if it is configured. Otherwise the usual hosts, and whoever the file names."""
    if shown.opened.settings.members:
        return shown.opened.settings.members
    names = [host.title for host in hosts_with_hooks().values()]
    for document in shown.parsed.documents:
        for node in document.root.walk():
            if node.part and node.part.format == "agent" and not node.is_unknown:
                names += spelling.agent_names(node.text)
    return {agent_key(name): name for name in names}.values()


def _missing_parts(parsed: ParsedFile, holder: Holder) -> Iterator[Choice]:
    """Required ones come first."""
    document, node, shape = holder
    is_data = document.is_data or shape.annotation("syntax") == "front-matter"
    for part in sorted(dict.fromkeys(shape.by_label.values()), key=lambda part: part.name not in shape.required):
        if part.name in node.fields or part.flag("anywhere"):
            continue
        if is_data:
            yield part.name, f"{part.name}: "
        elif part.role == "section":
            yield part.name, f"{_subheading_marks(parsed, node)} {part.name}\n\n"
        else:
            yield part.name, f"**{part.name}:** "


def _subheading_marks(parsed: ParsedFile, node: Node) -> str:
    heading = re.match("#+", parsed.source.slice(parsed.source.line_span(node.label.start)))
    level = len(heading[0]) if heading else 1
    return "#" * min(level + 1, _DEEPEST_HEADING)
