"""Puts lost lines back into an entry or topic that is still there."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rally_lint.history.append_only import Comparison
from rally_lint.history.blocks import Block
from rally_lint.history.entry_match import EntryMatch
from rally_lint.history.line_diff import differences
from rally_lint.history.protected_text import ProtectedText
from rally_lint.history.rows import Row
from rally_lint.text import spelling
from rally_lint.text.source import Span
from rally_lint.text.splice import Edit, insertion


class _Gap(NamedTuple):
    """Where a block lacks a run of its old lines."""

    block: Block
    # The old lines, and those of their rows that are to be restored.
    lost: Span
    rows: list[Row]
    # The lines that stand there now.
    in_its_place: list[Span]
    # The end of the line above, and the line breaks that followed that line. None at the top of the file.
    above: tuple[int, str] | None

    def filled_with(self, text: str) -> Edit:
        if self.above is None:
            return insertion(0, f"{text}\n\n")
        end, line_breaks = self.above
        return insertion(end, line_breaks + text)


class _Wording:
    def __init__(self, text: str) -> None:
        self._words = set(spelling.words(text))
        self._labels = set(map(_label_of, text.split("\n"))) - {""}

    def is_like(self, line: str) -> bool:
        """Whether it has the line's label, or at least half its words."""
        words = spelling.words(line)
        shared = [word for word in words if word in self._words]
        return bool(words) and (_label_of(line) in self._labels or 2 * len(shared) >= len(words))


def _label_of(line: str) -> str:
    label, colon, _ = line.partition(":")
    return label.strip("-* ") if colon and "**" in label else ""


def restore_lines(comparison: Comparison, damaged: Sequence[EntryMatch]) -> Iterator[Edit]:
    """A reworded line gives way to the old one."""
    for gap in _gaps(comparison, damaged):
        lost_text = comparison.old.source.slice(gap.lost)
        if not gap.in_its_place:
            yield gap.filled_with(lost_text)
            continue
        old_wording = _Wording(lost_text)
        kept = [line for line in map(comparison.new.source.slice, gap.in_its_place) if not old_wording.is_like(line)]
        yield Edit(Span(gap.in_its_place[0].start, gap.in_its_place[-1].end), "\n".join([lost_text, *kept]))


def add_lines(comparison: Comparison, damaged: Sequence[EntryMatch]) -> Iterator[Edit]:
    """Nothing gives way, so a line that was reworded does not come back."""
    old, new = comparison.old.source, comparison.new.source
    for gap in _gaps(comparison, damaged):
        lines = [old.slice(old.line_span(row.span.start)) for row in gap.rows]
        # Text above every heading has no name by which a record could stand in for it, so it always comes back.
        if gap.block.heading:
            new_wording = _Wording("\n".join(map(new.slice, gap.in_its_place)))
            lines = [line for line in lines if not new_wording.is_like(line)]
        if len(lines) == len(_rows_within(gap.block.rows, gap.lost)):
            yield gap.filled_with(old.slice(gap.lost))
        elif lines:
            yield gap.filled_with("\n".join(lines))


def _gaps(comparison: Comparison, damaged: Sequence[EntryMatch]) -> Iterator[_Gap]:
    for match in damaged:
        if match.new and match.found_in is comparison.new:
            yield from _gaps_in(comparison, match.old, match.new, match.missing)


def _gaps_in(comparison: Comparison, old_block: Block, new_block: Block, missing: list[Row]) -> Iterator[_Gap]:
    old, new = comparison.old.source, comparison.new.source
    old_spans, new_spans = line_spans(comparison.old, old_block), line_spans(comparison.new, new_block)
    old_lines = [old.slice(span).rstrip() for span in old_spans]
    new_lines = [new.slice(span).rstrip() for span in new_spans]
    for first, end, new_first, new_end in differences(old_lines, new_lines):
        if first == end:
            continue
        lost = Span(old_spans[first].start, old_spans[end - 1].end)
        rows = _rows_within(missing, lost)
        if not rows:
            continue
        above = None
        if new_first > 0:
            line_breaks = old.text[old_spans[first - 1].end : lost.start] if first > 0 else "\n"
            above = (new_spans[new_first - 1].end, line_breaks)
        yield _Gap(old_block, lost, rows, new_spans[new_first:new_end], above)


def _rows_within(rows: list[Row], span: Span) -> list[Row]:
    first = bisect_left(rows, span.start, key=lambda row: row.span.start)
    return rows[first : bisect_left(rows, span.end, key=lambda row: row.span.start)]


def line_spans(version: ProtectedText, block: Block) -> list[Span]:
    """The block's lines that are not blank."""
    extent = version.extent(block)
    spans = []
    start = extent.start
    for line in version.source.slice(extent).split("\n"):
        if line.strip():
            spans.append(Span(start, start + len(line)))
        start += len(line) + 1
    return spans
