"""The things that a branch can add to a protected file and lose again: entries, and the notes under a topic."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from rally_lint.conventions.protection import Guard
from rally_lint.history.blocks import Block, Content
from rally_lint.history.protected_text import ProtectedText, StepVerdict
from rally_lint.history.rows import Row
from rally_lint.history.survival import movable_units
from rally_lint.parse.labels import labels_of
from rally_lint.text import spelling

# The share of their words that two texts must have in common for one to be an edit of the other.
_EDIT_OF_ENTRY = 0.5
_EDIT_OF_NOTE = 0.3
_MAX_COMPARED = 200
_COMMON_WORDS = frozenset({"a", "an", "and", "for", "in", "is", "it", "of", "on", "the", "to", "with"})

ItemName = tuple[str, StepVerdict | None]


@dataclass(frozen=True, slots=True)
class Item:
    """An entry, or a note: a list item of a topic. `key` is an entry's heading, or a note's whole text."""

    key: str
    block: Block
    rows: list[Row]
    keywords: frozenset[str]
    verdict: StepVerdict | None = None

    @property
    def is_entry(self) -> bool:
        return self.block.is_entry

    @property
    def name(self) -> ItemName:
        """What it is followed by through the commits. An entry keeps it when edited, unless its verdict changes."""
        return self.key, self.verdict

    @property
    def exact_text(self) -> tuple[str, Content]:
        if self.is_entry:
            return self.key, self.block.content
        return self.key, ()

    def is_edit_of(self, other: "Item") -> bool:
        if self.is_entry != other.is_entry or self.verdict != other.verdict:
            return False
        if self.key == other.key:
            return True
        if self.is_entry and self.rows and self.block.content == other.block.content:
            return True
        share = _EDIT_OF_ENTRY if self.is_entry else _EDIT_OF_NOTE
        return len(self.keywords & other.keywords) >= share * len(self.keywords | other.keywords)


class ItemIndex:
    """Finds the few items that may be an edit of another, so that not every pair is compared."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._by_sign: dict[Hashable, list[Item]] = {}
        for item in items:
            for sign in _signs(item):
                self._by_sign.setdefault(sign, []).append(item)

    def most_like(self, item: Item) -> Iterator[Item]:
        """Those that share its rarest words come first."""
        groups = sorted((self._by_sign.get(sign, []) for sign in _signs(item)), key=len)
        return islice(chain.from_iterable(groups), _MAX_COMPARED)


def _signs(item: Item) -> list[Hashable]:
    signs: list[Hashable] = [item.name, *sorted(item.keywords)]
    if item.is_entry:
        signs.append(item.block.content)
    return signs


def items_of(version: ProtectedText, guard: Guard) -> Iterator[Item]:
    protects_notes = guard not in (Guard.DATED_ENTRIES, Guard.VERDICTS)
    for block in version.blocks:
        rows = [row for row in block.rows if row.words and not row.mutable and not row.hidden]
        entry = version.node_of(block)
        if entry and not block.is_mutable:
            keywords = _keywords(rows).union(spelling.words(entry.string("Title")))
            yield Item(block.key, block, rows, keywords, version.verdict_of(block))
        elif protects_notes and not block.is_entry:
            for unit in movable_units(rows):
                # In a file that is configured as append-only, a paragraph is a note too.
                if unit[0].line.starts_item or guard is Guard.APPEND_ONLY:
                    yield Item(" ".join(row.words for row in unit), block, unit, _keywords(unit))


def _keywords(rows: list[Row]) -> frozenset[str]:
    """Labels are left out, since every entry has the same ones."""
    words: list[str] = []
    for row in rows:
        labels = labels_of(row.line)
        if labels and labels[0].strong:
            words += spelling.words(labels[0].value)
        else:
            words += spelling.words(row.words)
    return frozenset(words) - _COMMON_WORDS
