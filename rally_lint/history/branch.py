"""Entries that a branch's own commits added, and that are gone again. They may be edited, but not lost."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from rally_lint import spelling
from rally_lint.history.guards import Guard
from rally_lint.history.ledger import Block, Ledger, Row
from rally_lint.history.leeway import Leeway
from rally_lint.history.loss import Loss
from rally_lint.history.survival import units
from rally_lint.history.trimming import without_shared_entries
from rally_lint.kinds.catalog import Catalog
from rally_lint.parse.labels import labels_of
from rally_lint.source import Source

# The share of their words that two texts must have in common for one to be an edit of the other.
_EDIT_OF_ENTRY = 0.5
_EDIT_OF_NOTE = 0.3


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

    def is_edit_of(self, other: "_Item") -> bool:
        if self.is_entry != other.is_entry or self.verdict != other.verdict:
            return False
        if self.key == other.key or (self.is_entry and self.rows and self.block.content == other.block.content):
            return True
        return len(self.said & other.said) >= (_EDIT_OF_ENTRY if self.is_entry else _EDIT_OF_NOTE) * len(
            self.said | other.said
        )


def lost_on_branch(
    path: str,
    guard: Guard,
    versions: Sequence[Version],
    base: Sequence[Ledger],
    now: Sequence[Ledger],
    catalog: Catalog,
    today: date,
) -> Iterator[Loss]:
    """`versions` are oldest first. `base` and `now` hold the file and its archives."""
    added: dict[tuple[str, tuple[str, ...]], tuple[_Item, Version]] = {}
    born: dict[str, str] = {}
    for version in versions:
        ledger = _trimmed(path, version.text, version.parents, guard, catalog)
        parents = [_trimmed(path, parent, [version.text], guard, catalog) for parent in version.parents]
        known = {(item.key, item.verdict) for parent in parents for item in _items(parent, guard)}
        leeway = Leeway(ledger, today)
        for item in _items(ledger, guard):
            if (item.key, item.verdict) in added or (
                (item.key, item.verdict) not in known and not _is_filler(item, leeway)
            ):
                added[item.key, item.verdict] = (item, version)
                born.setdefault(item.key, ledger.joined + version.text)
    old = {(item.key, item.block.content if item.is_entry else ()) for ledger in base for item in _items(ledger, guard)}
    present = [item for ledger in now for item in _items(ledger, guard)]
    fresh = [item for item in present if (item.key, item.block.content if item.is_entry else ()) not in old]
    kept = {(item.key, item.verdict) for item in fresh}
    contents = {item.key for item in present if not item.is_entry}
    for mark, (item, version) in added.items():
        if mark in kept or item.key in contents or (item.key, item.block.content) in old:
            continue
        first = item.block.title if item.is_entry else item.rows[0].line.text
        # What stood beside the lost item in some commit is no later edit of it.
        if not any(first not in born.get(other.key, "") and other.is_edit_of(item) for other in fresh):
            yield Loss(
                how="removed",
                title=item.block.title,
                topics=item.block.topics,
                is_entry=item.is_entry,
                whole=item.is_entry,
                text=item.rows[0].line.text if item.rows else "",
                lines=len(item.rows) + item.is_entry,
                commit=version.commit,
            )


def _trimmed(path: str, text: str, others: Sequence[str], guard: Guard, catalog: Catalog) -> Ledger:
    return Ledger(Source(path, without_shared_entries(text, others)), catalog, guard.kind)


def _items(ledger: Ledger, guard: Guard) -> Iterator[_Item]:
    for block in ledger.blocks:
        rows = [row for row in block.rows if row.words and not row.mutable and not row.hidden]
        if block.is_entry and block.heading and not block.heading.mutable:
            title = ledger.entries[block.heading.line.start].string("Title")
            yield _Item(block.key, block, rows, _said(rows) | set(spelling.words(title)), ledger.verdict_of(block))
        elif not block.is_entry and guard not in (Guard.DATED_ENTRIES, Guard.VERDICTS):
            for unit in units(rows):
                if unit[0].line.starts_item or guard is Guard.APPEND_ONLY:
                    yield _Item(" ".join(row.words for row in unit), block, unit, _said(unit), ())


def _said(rows: list[Row]) -> frozenset[str]:
    """Labels are left out, since every entry has the same ones."""
    values = (labels[0].value if (labels := labels_of(row.line)) and labels[0].strong else row.words for row in rows)
    return frozenset(word for value in values for word in spelling.words(value))


def _is_filler(item: _Item, leeway: Leeway) -> bool:
    return bool(item.rows) and all(leeway.words_to_keep(row) == [] for row in item.rows)
