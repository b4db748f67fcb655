"""Hover, word counts, the outline and links."""

from collections.abc import Iterator
from typing import NamedTuple

from lsprotocol import types

from rally_lint import reference
from rally_lint.lsp.positions import Positions
from rally_lint.model.messages import messages_of, word_count
from rally_lint.ops.buffers import OpenBuffers
from rally_lint.ops.claimed_paths import claimed_files
from rally_lint.parse.document import Document, ParsedFile
from rally_lint.parse.node import Node
from rally_lint.settings import Settings
from rally_lint.text.source import Span
from rally_lint.text.wording import counted, shorten

# Parts that have no label of their own in the text.
_UNLABELLED = ("heading", "body")


class Shown(NamedTuple):
    """A buffer that holds documents."""

    opened: OpenBuffers
    parsed: ParsedFile
    positions: Positions


def hover(shown: Shown, offset: int) -> types.Hover | None:
    under_cursor = [
        (span, text)
        for document in shown.parsed.documents
        for span, text in _explanations(document, shown.opened.settings)
        if span.start <= offset <= span.end
    ]
    if not under_cursor:
        return None
    span, text = min(under_cursor, key=lambda pair: pair[0].end - pair[0].start)
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), shown.positions.range(span))


def _explanations(document: Document, settings: Settings) -> Iterator[tuple[Span, str]]:
    yield document.root.label, f"**{document.kind.title}**\n\n{document.kind.description}"
    for holder in document.root.walk():
        for name, node in holder.fields.items():
            part = node.part
            if part is None and document.is_data:
                part = document.shape.parts.get(name)
            if part is None or part.role in _UNLABELLED:
                continue
            text = f"**{part.name}**\n\n{reference.meaning(part)}"
            with_value = Span(node.label.start, node.span.end)
            if name == "summary":
                yield with_value, f"{text}\n\n{_length(node, settings)}"
            elif part.role == "field":
                yield with_value, text
            else:
                yield node.label, text


def _length(node: Node, settings: Settings) -> str:
    return f"{counted(word_count(node.text), 'word')} ({settings.min_words} to {settings.max_words})"


def word_counts(shown: Shown) -> list[types.InlayHint]:
    hints = []
    for message in messages_of(shown.parsed):
        if message.root.string("summary"):
            summary = message.root.fields["summary"]
            end = shown.positions.range(summary.span).end
            hints.append(types.InlayHint(end, _length(summary, shown.opened.settings), padding_left=True))
    return hints


def outline(shown: Shown) -> list[types.DocumentSymbol]:
    return [
        _symbol(_title(document), document.root, types.SymbolKind.Class, shown.positions)
        for document in shown.parsed.documents
    ]


def _title(document: Document) -> str:
    if document.is_data or not document.root.text:
        return document.kind.title
    return document.root.text


def _symbol(name: str, node: Node, kind: types.SymbolKind, positions: Positions) -> types.DocumentSymbol:
    parts = [
        _symbol(key, child, types.SymbolKind.Field, positions)
        for key, child in node.fields.items()
        if not child.part or child.part.role not in _UNLABELLED
    ]
    entries = [_symbol(item.text, item, types.SymbolKind.Object, positions) for item in node.items if item.fields]
    places = [place for inner in (node, *node.walk()) for place in (inner.label, inner.span)]
    whole = Span(min(place.start for place in places), max(place.end for place in places))
    title = shorten(name, 80) or "(untitled)"
    return types.DocumentSymbol(
        title, kind, positions.range(whole), positions.range(node.label), children=parts + entries
    )


def links(shown: Shown) -> list[types.DocumentLink]:
    claimed = claimed_files(shown.opened.project, shown.parsed)
    return [types.DocumentLink(shown.positions.range(one.span), one.file.as_uri()) for one in claimed]
