"""Entries that a branch's own commits added, and that are gone again. They may be edited, but not lost."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from rally_lint.conventions.protection import Guard
from rally_lint.history.allowed_edits import Leeway
from rally_lint.history.loss import Loss
from rally_lint.history.protected_text import Block, ProtectedText, Row
from rally_lint.history.survival import units
from rally_lint.history.trimming import chunks, without_shared_entries
from rally_lint.kinds.catalog import Catalog
from rally_lint.model.run import BLOCKING
from rally_lint.parse.labels import labels_of
from rally_lint.text import spelling
from rally_lint.text.source import Source

# The share of their words that two texts must have in common for one to be an edit of the other.
_EDIT_OF_ENTRY = 0.5
_EDIT_OF_NOTE = 0.3
_COMMON_WORDS = frozenset({"a", "an", "and", "for", "in", "is", "it", "of", "on", "the", "to", "with"})


@dataclass(frozen=True, slots=True)
class Version:
    """A file as one commit left it, and as each of the commit's parents had it."""

    commit: str
    text: str
    parents: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Item:
    """An entry, or a note: a list item of a topic."""

    key: str
    block: Block
    rows: list[Row]
    said: frozenset[str]
    verdict: tuple[str, ...]

    @property
    def is_entry(self) -> bool:
        return self.block.is_entry

    @property
    def mark(self) -> tuple[str, tuple[str, ...]]:
        return self.key, self.verdict

    @property
    def identity(self) -> object:
        return self.key, self.block.content if self.is_entry else ()

    def is_edit_of(self, other: "_Item") -> bool:
        if self.is_entry != other.is_entry or self.verdict != other.verdict:
            return False
        if self.key == other.key or (self.is_entry and self.rows and self.block.content == other.block.content):
            return True
        return len(self.said & other.said) >= (_EDIT_OF_ENTRY if self.is_entry else _EDIT_OF_NOTE) * len(
            self.said | other.said
        )


@dataclass(slots=True)
class _Added:
    item: _Item
    commit: str
    text: str
    # The number of the version that dropped it, if one has.
    dropped: float = math.inf


class Branch:
    """Follows one file through the commits after the base, oldest first."""

    def __init__(self, path: str, guard: Guard, catalog: Catalog, today: date) -> None:
        self.path = path
        self.guard = guard
        self.catalog = catalog
        self.today = today
        self._added: dict[tuple[str, tuple[str, ...]], _Added] = {}
        self._born: dict[str, int] = {}
        self._count = 0

    def take(self, version: Version) -> None:
        self._count += 1
        protected_text = self._trimmed(version.text, version.parents)
        parents = [self._trimmed(parent, [version.text]) for parent in version.parents]
        known = {item.mark for parent in parents for item in _items(parent, self.guard)}
        items, leeway = list(_items(protected_text, self.guard)), Leeway(protected_text, self.today)
        for mark in (known - {item.mark for item in items}) & self._added.keys():
            self._added[mark].dropped = self._count
        for item in items:
            if item.mark in self._added or (item.mark not in known and not _is_filler(item, leeway)):
                span = protected_text.own_span(item.block) if item.is_entry else protected_text.lines_of(item.rows)
                self._added[item.mark] = _Added(item, version.commit, protected_text.source.slice(span).strip("\n"))
                self._born.setdefault(item.key, self._count)

    def _trimmed(self, text: str, others: Sequence[str]) -> ProtectedText:
        return ProtectedText(Source(self.path, without_shared_entries(text, others)), self.catalog, self.guard.kind)

    def is_in_doubt(self, now: str) -> bool:
        """False if every added entry stands in the text untouched, which is known without parsing it."""
        whole = {piece for piece, is_entry in chunks(now) if is_entry} if self._added else set()
        return any(self.guard is Guard.VERDICTS or added.text not in whole for added in self._added.values())

    def _reordered(self, present: list[_Item]) -> Iterator[Loss]:
        """A blocking verdict that has been moved above an older one which would clear it."""
        places = {item.mark: (at, item) for at, item in enumerate(present) if item.verdict}
        furthest: dict[str, int] = {}
        for at, item in (places[mark] for mark in self._added if mark in places):
            step, verdict = item.verdict
            if verdict in BLOCKING and at < furthest.get(step, 0) and item.block.heading:
                yield Loss(how="reordered", title=item.block.title, is_entry=True, span=item.block.heading.span)
            furthest[step] = max(furthest.get(step, 0), 0 if verdict in BLOCKING else at)

    def losses(self, base: Sequence[ProtectedText], now: Sequence[ProtectedText]) -> Iterator[Loss]:
        """`base` and `now` hold the file and its archives."""
        old = {item.identity for protected_text in base for item in _items(protected_text, self.guard)}
        present = [item for protected_text in now for item in _items(protected_text, self.guard)]
        fresh = [item for item in present if item.identity not in old]
        kept = {item.mark for item in present if not item.is_entry or item.identity not in old}
        yield from self._reordered(present)
        for added in self._added.values():
            item = added.item
            if item.mark in kept or item.identity in old:
                continue
            # What stood beside it in some commit is no later edit of it.
            later = (other for other in fresh if self._born.get(other.key, math.inf) >= added.dropped)
            if not any(other.is_edit_of(item) for other in later):
                yield Loss(
                    how="removed",
                    title=item.block.title,
                    topics=item.block.topics,
                    is_entry=item.is_entry,
                    whole=item.is_entry,
                    text=item.rows[0].line.text if item.rows else "",
                    lines=len(item.rows) + item.is_entry,
                    commit=added.commit,
                    original=added.text,
                )


def _items(protected_text: ProtectedText, guard: Guard) -> Iterator[_Item]:
    for block in protected_text.blocks:
        rows = [row for row in block.rows if row.words and not row.mutable and not row.hidden]
        if block.is_entry and block.heading and not block.heading.mutable:
            title = protected_text.entries[block.heading.line.start].string("Title")
            yield _Item(
                block.key, block, rows, _said(rows) | set(spelling.words(title)), protected_text.verdict_of(block)
            )
        elif not block.is_entry and guard not in (Guard.DATED_ENTRIES, Guard.VERDICTS):
            for unit in units(rows):
                if unit[0].line.starts_item or guard is Guard.APPEND_ONLY:
                    yield _Item(" ".join(row.words for row in unit), block, unit, _said(unit), ())


def _said(rows: list[Row]) -> frozenset[str]:
    """Labels are left out, since every entry has the same ones."""
    values = (labels[0].value if (labels := labels_of(row.line)) and labels[0].strong else row.words for row in rows)
    return frozenset(word for value in values for word in spelling.words(value)) - _COMMON_WORDS


def _is_filler(item: _Item, leeway: Leeway) -> bool:
    return bool(item.rows) and all(leeway.words_to_keep(row) == [] for row in item.rows)
