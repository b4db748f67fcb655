"""Finds where two lists of lines differ, in time that grows with their length and not its square."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

# A larger stretch with no line in common that is unique counts as one difference.
_MAX_PAIRS_COMPARED = 100_000


class Difference(NamedTuple):
    """The old lines from `first` up to `end` have become the new ones from `new_first` up to `new_end`."""

    first: int
    end: int
    new_first: int
    new_end: int


def differences(old: Sequence[str], new: Sequence[str]) -> Iterator[Difference]:
    first, new_first = 0, 0
    for end, new_end in [*_anchors(old, new), (len(old), len(new))]:
        if old[first:end] != new[new_first:new_end]:
            yield from _within(old, new, Difference(first, end, new_first, new_end))
        first, new_first = end + 1, new_end + 1


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The indexes of the most lines that each side has once, and both have in the same order."""
    old_counts, new_counts = Counter(old), Counter(new)
    new_index = {line: index for index, line in enumerate(new)}
    pairs = [(index, new_index[line]) for index, line in enumerate(old) if old_counts[line] == new_counts[line] == 1]
    # For each length, the pair that ends the best rising run of that length.
    run_ends: list[tuple[int, int]] = []
    previous = {}
    for pair in pairs:
        length = bisect_left(run_ends, pair[1], key=lambda end: end[1])
        if length:
            previous[pair] = run_ends[length - 1]
        run_ends[length : length + 1] = [pair]
    run = run_ends[-1:]
    while run and run[-1] in previous:
        run.append(previous[run[-1]])
    return run[::-1]


def _within(old: Sequence[str], new: Sequence[str], stretch: Difference) -> Iterator[Difference]:
    first, end, new_first, new_end = stretch
    while first < end and new_first < new_end and old[first] == new[new_first]:
        first, new_first = first + 1, new_first + 1
    while first < end and new_first < new_end and old[end - 1] == new[new_end - 1]:
        end, new_end = end - 1, new_end - 1
    if (end - first) * (new_end - new_first) > _MAX_PAIRS_COMPARED:
        yield Difference(first, end, new_first, new_end)
        return
    matcher = SequenceMatcher(None, old[first:end], new[new_first:new_end], autojunk=False)
    for tag, start, stop, new_start, new_stop in matcher.get_opcodes():
        if tag != "equal":
            yield Difference(first + start, first + stop, new_first + new_start, new_first + new_stop)
