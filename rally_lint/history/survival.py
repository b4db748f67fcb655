"""Whether old lines are still there, in order, however they are wrapped now.

The new version's words are joined into one string, in which line breaks do not show. Each old row is looked for in it,
after the row before. A match must start where a new line starts, and it takes in further old rows until it ends where
a new line ends. So lines may be wrapped anew, and whole lines put between them, but no word put inside one.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from rally_lint.history.protected_text import ProtectedText
from rally_lint.history.rows import Row

# After this many misses, searching on for each line would be quadratic and could not change the answer.
_MAX_SEARCHES = 200


class _MatchEnd(NamedTuple):
    """Where the search goes on: the index of the next old row, and an offset in the new version's joined words."""

    next_row: int
    position: int


def missing_rows(old: Sequence[Row], new: ProtectedText, first: int, end: int) -> list[Row]:
    """The rows of `old` that rows `first` to `end` of `new` lack."""
    missing: list[Row] = []
    position, limit = new.offsets[first], new.offsets[end]
    index = 0
    while index < len(old):
        if len(missing) > _MAX_SEARCHES:
            present = {row.words for row in new.rows[first:end]}
            return missing + [row for row in old[index:] if row.words not in present]
        match = _search(old, index, new, position, limit)
        if match:
            index, position = match
        else:
            missing.append(old[index])
            index += 1
    return missing


def _search(old: Sequence[Row], index: int, new: ProtectedText, position: int, limit: int) -> _MatchEnd | None:
    """Finds the first match for the old rows from `index` on, between two offsets."""
    for start in new.places_of(old[index].words, position, limit):
        match = _match_at(old, index, new, start)
        if match:
            return match
    return None


def _match_at(old: Sequence[Row], index: int, new: ProtectedText, position: int) -> _MatchEnd | None:
    """Follows old rows from `position` until one of them ends where a new line ends."""
    while index < len(old) and new.joined.startswith(old[index].words + " ", position):
        end = position + len(old[index].words) + 1
        first_new = bisect_right(new.offsets, position) - 1
        after_new = bisect_left(new.offsets, end)
        if not _means_the_same(old[index], new.rows[first_new:after_new]):
            return None
        index, position = index + 1, end
        if new.offsets[after_new] == end:
            return _MatchEnd(index, position)
    return None


def _means_the_same(old: Row, new_rows: list[Row]) -> bool:
    """The words are the same. But they must not have been hidden, and code must keep its indentation and lines."""
    if not old.hidden and any(row.hidden for row in new_rows):
        return False
    new = new_rows[0]
    if old.margin is None or new.margin is None:
        return True
    return old.exact_words == new.exact_words


def movable_units(rows: Sequence[Row]) -> list[list[Row]]:
    """Rows grouped into paragraphs, table rows and top-level list items, each of which can move as a whole."""
    units: list[list[Row]] = []
    for row in rows:
        if not units or _starts_unit(row):
            units.append([])
        units[-1].append(row)
    return units


def _starts_unit(row: Row) -> bool:
    line = row.line
    if row.is_link_definition:
        return True
    if line.starts_item:
        return line.depth <= 1
    return line.depth == 0 and (line.starts_paragraph or row.words.startswith("|"))
