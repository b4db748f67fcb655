"""Converts between characters and an editor's code units."""

from lsprotocol import types

from rally_lint.text.source import Source, Span
from rally_lint.text.splice import Edit

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    """pygls splits lines at more characters than the protocol does, so its own conversion is not used."""

    def __init__(self, source: Source, encoding: str, *, has_bom: bool = False) -> None:
        self.source = source
        self.codec, self.unit = _CODECS[encoding]
        self.bom = "\ufeff" if has_bom else ""

    def _line(self, line: int) -> str:
        return self.source.slice(self.source.line_span(self.source.line_starts[line]))

    def at(self, line: int, column: int) -> types.Position:
        """From a line and column counted from 1."""
        before = self._line(line - 1)[: column - 1]
        if line == 1:
            before = self.bom + before
        return types.Position(line - 1, len(before.encode(self.codec, "surrogatepass")) // self.unit)

    def range(self, span: Span) -> types.Range:
        return types.Range(self.at(*self.source.position(span.start)), self.at(*self.source.position(span.end)))

    def offset(self, position: types.Position) -> int:
        if position.line >= len(self.source.line_starts):
            return len(self.source.text)
        bom = self.bom if position.line == 0 else ""
        units = (bom + self._line(position.line)).encode(self.codec, "surrogatepass")[: position.character * self.unit]
        return self.source.line_starts[position.line] + len(units.decode(self.codec, "ignore").removeprefix(bom))

    def edit(self, edit: Edit, newline: str) -> types.TextEdit:
        return types.TextEdit(self.range(edit.span), edit.text.replace("\n", newline))
