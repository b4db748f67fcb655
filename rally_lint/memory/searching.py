"""Finds the entries that have some words, and ranks them."""

import math
from collections.abc import Sequence
from typing import Generic, Protocol, TypeVar

from rally_lint.text import spelling

# A word in the heading counts as this many in the text.
_HEADING_WEIGHT = 4.0
# A match inside a longer word, as `cent` in `recently`, counts as this much of one.
_PART_WEIGHT = 0.2
# The words side by side, as they were asked for, multiply the score by this.
_PHRASE_FACTOR = 1.5
# BM25's usual constants: how soon repeats stop adding, and how much a long text is marked down.
_SATURATION = 1.2
_LENGTH_PENALTY = 0.75


class Searchable(Protocol):
    @property
    def heading(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def superseded_by(self) -> str | None: ...


E = TypeVar("E", bound=Searchable)


class _Words(Generic[E]):
    def __init__(self, entry: E) -> None:
        self.entry = entry
        self.heading = spelling.words(entry.heading)
        self.all = spelling.words(entry.text)
        self.joined = f" {' '.join(self.all)} "

    def frequency(self, word: str) -> float:
        whole = self.all.count(word)
        in_parts = self.joined.count(word) - whole
        frequency = whole + _PART_WEIGHT * in_parts
        in_heading = any(one.startswith(word) for one in self.heading)
        if in_heading:
            frequency += _HEADING_WEIGHT
        return frequency


def ranked(entries: Sequence[E], query: str) -> list[E]:
    """Those that have every word, best first, and superseded ones last. Equals keep their order."""
    wanted = spelling.words(query)
    texts = [_Words(entry) for entry in entries]
    found = [text for text in texts if all(word in text.joined for word in wanted)]
    if not wanted or not found:
        return []
    usual_length = sum(len(text.all) for text in texts) / len(texts)
    rarity = {word: math.log(1 + len(texts) / sum(word in text.joined for text in texts)) for word in wanted}

    def score(text: _Words[E]) -> float:
        damping = _SATURATION * (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * len(text.all) / usual_length)
        total = 0.0
        for word in wanted:
            frequency = text.frequency(word)
            total += rarity[word] * frequency / (frequency + damping)
        if f" {' '.join(wanted)} " in text.joined:
            total *= _PHRASE_FACTOR
        return total

    found.sort(key=lambda text: (text.entry.superseded_by is not None, -score(text)))
    return [text.entry for text in found]
