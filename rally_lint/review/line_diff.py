"""Finds the places where two lists of lines differ.

`difflib` takes the longest common run first, which misplaces an edit among lines that repeat. This finds a shortest
edit by Myers's method, as git does, so the two agree on which changes touch each other.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

Lines = Sequence[bytes]
# The search costs the square of this. Past it, all between the first and the last difference is one hunk.
_MAX_EDITS = 1000


class Hunk(NamedTuple):
    """The old lines from `start` up to `end` give way to `added`."""

    start: int
    end: int
    added: tuple[bytes, ...]


class _Gap(NamedTuple):
    """A hunk's place in both lists."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int

    def moved(self, lines: int) -> "_Gap":
        return _Gap(*(index + lines for index in self))

    def joined(self, below: "_Gap") -> "_Gap":
        return _Gap(self.old_start, below.old_end, self.new_start, below.new_end)


def hunks(old: Lines, new: Lines) -> list[Hunk]:
    """One edit gives the same hunks, whatever else has changed in the file.

    A block that is only added or removed can often be read as standing higher or lower. As in git, it joins a
    neighbour if it can reach one, and otherwise stands as low as it can.
    """
    gaps: list[_Gap] = []
    for gap in _gaps(old, new):
        if gaps:
            gaps[-1] = _lowered(gaps[-1], gap.old_start, old, new)
        while gaps and (raised := _raised(gap, gaps[-1].old_end, old, new)).old_start == gaps[-1].old_end:
            gap = gaps.pop().joined(raised)
        gaps.append(gap)
    if gaps:
        gaps[-1] = _lowered(gaps[-1], len(old), old, new)
    return [Hunk(gap.old_start, gap.old_end, tuple(new[gap.new_start : gap.new_end])) for gap in gaps]


def _gaps(old: Lines, new: Lines) -> Iterator[_Gap]:
    old_at, new_at = 0, 0
    for old_index, new_index in [*kept_lines(old, new), (len(old), len(new))]:
        if (old_index, new_index) != (old_at, new_at):
            yield _Gap(old_at, old_index, new_at, new_index)
        old_at, new_at = old_index + 1, new_index + 1


def _raised(gap: _Gap, highest: int, old: Lines, new: Lines) -> _Gap:
    """The line above it can as well stand below it, if its own last line is the same."""
    while gap.old_start > highest and old[gap.old_end - 1] == new[gap.new_end - 1]:
        gap = gap.moved(-1)
    return gap


def _lowered(gap: _Gap, lowest: int, old: Lines, new: Lines) -> _Gap:
    while gap.old_end < lowest and old[gap.old_start] == new[gap.new_start]:
        gap = gap.moved(1)
    return gap


def applied(old: Lines, edits: Sequence[Hunk]) -> list[bytes]:
    """The hunks must be in order, and apart."""
    lines: list[bytes] = []
    position = 0
    for hunk in edits:
        lines += [*old[position : hunk.start], *hunk.added]
        position = hunk.end
    return [*lines, *old[position:]]


def kept_lines(old: Lines, new: Lines) -> list[tuple[int, int]]:
    """For each line that stays, its index in both."""
    shortest = min(len(old), len(new))
    top = 0
    while top < shortest and old[top] == new[top]:
        top += 1
    bottom = 0
    while top + bottom < shortest and old[-1 - bottom] == new[-1 - bottom]:
        bottom += 1
    old_end, new_end = len(old) - bottom, len(new) - bottom
    # A line that only one side has cannot stay. Leaving such lines out makes a rewrite quick.
    shared = set(old[top:old_end]) & set(new[top:new_end])
    in_old = [index for index in range(top, old_end) if old[index] in shared]
    in_new = [index for index in range(top, new_end) if new[index] in shared]
    between = _common([old[index] for index in in_old], [new[index] for index in in_new])
    return [
        *((index, index) for index in range(top)),
        *((in_old[x], in_new[y]) for x, y in between),
        *((old_end + index, new_end + index) for index in range(bottom)),
    ]


class _Path(NamedTuple):
    """A way through both lists. It ends in a run of common lines, which in the old list is `start` up to `end`."""

    start: int
    end: int
    # The index in the old list, less the index in the new one.
    offset: int
    before: "_Path | None"


def _common(old: Lines, new: Lines) -> list[tuple[int, int]]:
    """Each round allows one more edit, and keeps for each offset the path that gets furthest."""
    furthest = {1: _Path(0, 0, 1, None)}
    for edits in range(_MAX_EDITS + 1):
        for offset in range(-edits, edits + 1, 2):
            if offset == -edits or (offset != edits and furthest[offset - 1].end < furthest[offset + 1].end):
                before = furthest[offset + 1]
                start = before.end
            else:
                before = furthest[offset - 1]
                start = before.end + 1
            end = start
            while end < len(old) and end - offset < len(new) and old[end] == new[end - offset]:
                end += 1
            furthest[offset] = _Path(start, end, offset, before)
            if end >= len(old) and end - offset >= len(new):
                return _pairs_on(furthest[offset])
    return []


def _pairs_on(last: _Path) -> list[tuple[int, int]]:
    pairs = []
    path: _Path | None = last
    while path:
        pairs += [(index, index - path.offset) for index in reversed(range(path.start, path.end))]
        path = path.before
    return pairs[::-1]
