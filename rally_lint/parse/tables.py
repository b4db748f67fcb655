"""Reads a table's rows as objects, matching columns by name."""

from collections.abc import Iterator, Sequence

from rally_lint.kinds.shape import Part, Shape
from rally_lint.parse.labels import cells_of
from rally_lint.parse.node import Node, ReadingNotes, Stray
from rally_lint.parse.page import Line, LineType, Page
from rally_lint.parse.values import Piece, value_node
from rally_lint.text.source import Span
from rally_lint.text.spelling import label_key


def table_rows(page: Page, lines: Sequence[Line], shape: Shape, placeholders: list[Span]) -> Iterator[Node]:
    """A row's label is the table's head when a column is absent, so that the problem is reported once."""
    columns: list[Part | None] = []
    head: Span | None = None
    strays: list[Stray] = []
    for line in lines:
        # A table that lacks its `|---|` row still starts with its head.
        if line.type is LineType.TABLE_HEAD or (line.type is LineType.TABLE_ROW and not columns):
            names = cells_of(line)
            columns = [shape.by_label.get(label_key(name[:80])) for name, _ in names]
            head = None if shape.required <= {part.name for part in columns if part} else page.span(line)
            unknown = (cell for cell, part in zip(names, columns, strict=True) if part is None)
            strays = [Stray(name, page.passage.span(at, at + len(name))) for name, at in unknown]
        elif line.type is LineType.TABLE_ROW and any(columns):
            page.passage.budget.spend(len(columns))
            span = page.span(line)
            row = Node({}, span, head or span, line.text, notes=ReadingNotes(strays=strays))
            for part, (text, start) in zip(columns, cells_of(line), strict=False):
                if part and text and part.name not in row.fields:
                    row.fields[part.name] = value_node(part, [Piece(text, start)], span, page.passage, placeholders)
            if row.fields:
                yield row
