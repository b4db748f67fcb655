"""Whether old lines are still there, in order, however they are wrapped now."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from rally_lint.history.protected_text import ProtectedText, Row

# After this many misses, searching on for each line would be quadratic and could not change the answer.
_MAX_SEARCHES = 200


def missing_rows(old: Sequence[Row], new: ProtectedText, first: int, end: int) -> list[Row]:
    """The rows of `old` that rows `first` to `end` of `new` lack. New lines may stand between old ones, not within."""
    missing: list[Row] = []
    position, limit = new.offsets[first], new.offsets[end]
    index = 0
    while index < len(old):
        if len(missing) > _MAX_SEARCHES:
            present = {row.words for row in new.rows[first:end]}
            return missing + [row for row in old[index:] if row.words not in present]
        found = _next_run(old, index, new, position, limit)
        if found is None:
            missing.append(old[index])
        index, position = found or (index + 1, position)
    return missing


def _next_run(old: Sequence[Row], index: int, new: ProtectedText, position: int, limit: int) -> tuple[int, int] | None:
    """The first stretch of whole old lines that equals a stretch of whole new lines, as where each side resumes."""
    needle = old[index].words + " "
    while (start := new.joined.find(needle, position, limit)) >= 0:
        row = bisect_right(new.offsets, start) - 1
        if new.offsets[row] == start and (found := _run_from(old, index, new, start)):
            return found
        position = new.offsets[row + 1]
    return None


def _run_from(old: Sequence[Row], index: int, new: ProtectedText, position: int) -> tuple[int, int] | None:
    while index < len(old) and new.joined.startswith(old[index].words + " ", position):
        end = position + len(old[index].words) + 1
        after = bisect_left(new.offsets, end)
        rows, was = new.rows[bisect_right(new.offsets, position) - 1 : after], old[index]
        if not was.hidden and any(row.hidden for row in rows):
            return None
        if (
            was.margin is not None
            and rows[0].margin is not None
            and (was.margin, was.words) != (rows[0].margin, rows[0].words)
        ):
            return None
        index, position = index + 1, end
        if new.offsets[after] == end:
            return index, position
    return None


def units(rows: Sequence[Row]) -> list[list[Row]]:
    """Rows grouped into paragraphs, table rows and top-level list items, each of which can move as a whole."""
    grouped: list[list[Row]] = []
    for row in rows:
        line = row.line
        starts = (
            line.depth <= 1 if line.starts_item else line.depth == 0 and (line.starts_paragraph or row.words[:1] == "|")
        )
        if starts or not grouped:
            grouped.append([])
        grouped[-1].append(row)
    return grouped
