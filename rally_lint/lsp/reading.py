"""Hover, word counts, the outline and links."""

from collections.abc import Iterator

from lsprotocol import types

from rally_lint import reference
from rally_lint.lsp.positions import Positions
from rally_lint.model.messages import messages_of, word_count
from rally_lint.model.threads import claims_of
from rally_lint.parse.document import ParsedFile
from rally_lint.parse.node import Node
from rally_lint.project.project import Project
from rally_lint.review.claims import readings
from rally_lint.settings import Settings
from rally_lint.text.source import Span
from rally_lint.text.wording import counted, shorten


def _length(node: Node, settings: Settings) -> str:
    return f"{counted(word_count(node.text), 'word')} ({settings.min_words} to {settings.max_words})"


def hover(parsed: ParsedFile, settings: Settings, positions: Positions, offset: int) -> types.Hover | None:
    found: list[tuple[Span, str]] = []
    for document in parsed.documents:
        found.append((document.root.label, f"**{document.kind.title}**\n\n{document.kind.description}"))
        for holder in document.root.walk():
            for name, node in holder.fields.items():
                part = node.part or (document.shape.parts.get(name) if document.is_data else None)
                if part and part.role not in ("heading", "body"):
                    count = f"\n\n{_length(node, settings)}" if name == "summary" else ""
                    span = Span(node.label.start, node.span.end) if part.role == "field" or count else node.label
                    found.append((span, f"**{part.name}**\n\n{reference.meaning(part)}{count}"))
    under = [pair for pair in found if pair[0].start <= offset <= pair[0].end]
    if not under:
        return None
    span, text = min(under, key=lambda pair: pair[0].end - pair[0].start)
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), positions.range(span))


def word_counts(parsed: ParsedFile, settings: Settings, positions: Positions) -> list[types.InlayHint]:
    summaries = (message.root.fields["summary"] for message in messages_of(parsed) if message.root.string("summary"))
    return [
        types.InlayHint(positions.range(node.span).end, _length(node, settings), padding_left=True)
        for node in summaries
    ]


def outline(parsed: ParsedFile, positions: Positions) -> list[types.DocumentSymbol]:
    def symbol(name: str, node: Node, kind: types.SymbolKind) -> types.DocumentSymbol:
        parts = [
            symbol(key, child, types.SymbolKind.Field)
            for key, child in node.fields.items()
            if not child.part or child.part.role not in ("heading", "body")
        ]
        entries = [symbol(item.text, item, types.SymbolKind.Object) for item in node.items if item.fields]
        places = [node.label, node.span, *(one.span for one in node.walk()), *(one.label for one in node.walk())]
        whole = Span(min(place.start for place in places), max(place.end for place in places))
        return types.DocumentSymbol(
            shorten(name, 80) or "(untitled)",
            kind,
            positions.range(whole),
            positions.range(node.label),
            children=parts + entries,
        )

    return [
        symbol(one.kind.title if one.is_data else one.root.text or one.kind.title, one.root, types.SymbolKind.Class)
        for one in parsed.documents
    ]


def links(parsed: ParsedFile, project: Project, positions: Positions) -> Iterator[types.DocumentLink]:
    for claim in (claim for document in parsed.documents for claim in claims_of(document)):
        files = (
            project.root / path
            for path in readings(claim.path, parsed.source.path, project.layout)
            if project.tree.exists(path) and not project.tree.is_folder(path)
        )
        if file := next(files, None):
            yield types.DocumentLink(positions.range(claim.span), file.as_uri())
