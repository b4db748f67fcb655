"""One version of a protected file: the words that must survive, grouped by entry and topic."""

import heapq
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from rally_lint.history.blocks import Block, read_blocks
from rally_lint.history.parsing import parse_protected
from rally_lint.history.rows import Row, mutable_regions, read_rows
from rally_lint.kinds.catalog import Catalog
from rally_lint.model import memory
from rally_lint.model.run import VERDICTS, Run
from rally_lint.parse.document import ParsedFile
from rally_lint.parse.node import Node
from rally_lint.parse.page import LineType
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Source, Span

# The line that closes a fence, or that underlines a heading. Neither is a row.
_CLOSER = lazy(r"\s*\n[ >]*(?:`{3,}|~{3,}) *(?=\n|$)|\n *(?:=+|-+) *(?=\n|$)")
_NEARBY = 4000
_MAX_LONGER_ROWS = 50
_LONGEST_WRAPPED_ROW = 1000


class StepVerdict(NamedTuple):
    """What an entry of a verifier's log says. A part that is unusable is blank."""

    steps: str
    verdict: str


class ProtectedText:
    """`kind` is `memory`, `coord` or `system`. Raises `UnreadableError` for a file past a limit."""

    def __init__(self, source: Source, catalog: Catalog, kind: str, parsed: ParsedFile | None = None) -> None:
        self.source = source
        # In a monorepo, the folder of the file's own project.
        self.package = catalog.layout.classify(source.path).project or ""
        self.parsed, self.page = parse_protected(source, catalog, kind, parsed)
        self.regions = mutable_regions(self.page)
        self.rows = read_rows(source, self.parsed, self.page, self.regions)
        runs = [Run(document) for document in self.parsed.of_kind("coord")]
        self._verdicts = {entry.node: entry for run in runs for entry in run.verdicts}
        nodes = list(self._verdicts) if self._verdicts else memory.entries_of(self.parsed)
        # The verdicts or dated entries, by where each starts.
        self.entries = {node.label.start: node for node in nodes}
        self.blocks = read_blocks(self.rows, self.entries)

    def node_of(self, block: Block) -> Node | None:
        """An entry's fields. A topic has none."""
        if block.heading is None:
            return None
        return self.entries.get(block.heading.line.start)

    def own_rows(self, entry: Block) -> list[Row]:
        """An entry's rows, short of a footer after a divider, and of comments and a mutable region at its end."""
        rows = entry.rows[: _footer_start(entry.rows)]
        while rows:
            is_separate_region = rows[-1].mutable and not entry.is_mutable
            if not rows[-1].is_comment and not is_separate_region:
                break
            rows.pop()
        return rows

    def lines_of(self, rows: list[Row]) -> Span:
        """The whole lines of the rows, with the end of a fence or the underline that closes them."""
        last = rows[-1]
        start = self.source.line_span(rows[0].span.start).start
        end = self.source.line_span(last.span.end).end
        if last.line.type is LineType.FENCED or last.line.level:
            closer = _CLOSER.match(self.source.text, end)
            if closer:
                end = closer.end()
        return Span(start, min(end + 1, len(self.source.text)))

    def own_span(self, block: Block) -> Span:
        """A block's lines, from its heading to the last that is its own."""
        rows = self.own_rows(block) if block.is_entry else block.rows
        if block.heading:
            rows = [block.heading, *rows]
        return self.lines_of(rows) if rows else Span(0, 0)

    def extent(self, block: Block) -> Span:
        """From a block's heading to the next one's."""
        start, end = 0, len(self.source.text)
        if block.heading:
            start = self.source.line_span(block.heading.span.start).start
        if block.end < len(self.rows):
            next_heading = self.rows[block.end]
            end = self.source.line_span(next_heading.span.start).start
        return Span(start, end)

    def verdict_of(self, block: Block) -> StepVerdict | None:
        node = self.node_of(block)
        if node is None or node not in self._verdicts:
            return None
        entry = self._verdicts[node]
        is_usable = entry.verdict in VERDICTS and node.string("Verdict") == entry.verdict
        return StepVerdict(", ".join(entry.steps).upper(), entry.verdict if is_usable else "")

    @cached_property
    def by_key(self) -> dict[str, list[Block]]:
        grouped: dict[str, list[Block]] = {}
        for block in self.blocks:
            grouped.setdefault(block.key, []).append(block)
        return grouped

    @cached_property
    def joined(self) -> str:
        """All the words, each row followed by a space, so that wrapping is invisible."""
        return "".join(f"{row.words} " for row in self.rows if row.words)

    @cached_property
    def offsets(self) -> list[int]:
        """Where each row starts in `joined`, and where the last ends."""
        lengths = (len(row.words) + 1 if row.words else 0 for row in self.rows)
        return [0, *accumulate(lengths)]

    def places_of(self, words: str, start: int, end: int) -> Iterator[int]:
        """The offsets in `joined`, between two others, at which these words stand and a row starts. In order."""
        wanted = words + " "
        # Most rows are just where they were. Reading on for each of the others would take quadratic time.
        near = min(end, start + len(wanted) + _NEARBY)
        found = self.joined.find(wanted, start, near)
        while found >= 0:
            row = bisect_right(self.offsets, found) - 1
            if self.offsets[row] == found:
                yield found
            start = self.offsets[row + 1]
            found = self.joined.find(wanted, start, near)
        if near == end:
            return
        for found in heapq.merge(*(_from(start, offsets) for offsets in self._offsets_like(words))):
            if found >= end:
                return
            if self.joined.startswith(wanted, found, end):
                yield found

    def _offsets_like(self, words: str) -> list[list[int]]:
        """Those of the rows that begin with the words, and of the rows that the words begin with."""
        first = bisect_left(self._sorted_words, words + " ")
        last = min(bisect_left(self._sorted_words, words + "!"), first + _MAX_LONGER_ROWS)
        shorter = [words[: space.start()] for space in re.finditer(" ", words[:_LONGEST_WRAPPED_ROW])]
        known = self._offsets_by_words
        return [known[one] for one in (words, *shorter, *self._sorted_words[first:last]) if one in known]

    @cached_property
    def _offsets_by_words(self) -> dict[str, list[int]]:
        grouped: dict[str, list[int]] = {}
        for row, offset in zip(self.rows, self.offsets, strict=False):
            grouped.setdefault(row.words, []).append(offset)
        return grouped

    @cached_property
    def _sorted_words(self) -> list[str]:
        return sorted(self._offsets_by_words)


def _from(start: int, offsets: list[int]) -> Iterator[int]:
    return (offsets[index] for index in range(bisect_left(offsets, start), len(offsets)))


def _footer_start(rows: list[Row]) -> int:
    """The index of the first divider that has no field or heading after it, or else the number of rows."""
    start = len(rows)
    for index in reversed(range(len(rows))):
        row = rows[index]
        if row.is_field or row.line.level:
            break
        if row.line.type is LineType.RULE:
            start = index
    return start
