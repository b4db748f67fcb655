"""Entries that a branch's own commits added, and that are gone again. They may be edited, but not lost.

Comparing with the base cannot see these, since the base never had them. So the commits are followed, oldest first,
and each item that one of them adds is noted. At the end, every such item must still be there, or else an item that
appeared when it went, or later, must be like enough to be an edit of it.
"""

import math
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from rally_lint.conventions.protection import Guard
from rally_lint.history.allowed_edits import AllowedEdits
from rally_lint.history.items import Item, ItemIndex, ItemName, items_of
from rally_lint.history.loss import Loss
from rally_lint.history.protected_text import ProtectedText
from rally_lint.history.rows import normalised
from rally_lint.history.trimming import chunks, without_shared_entries
from rally_lint.kinds.catalog import Catalog
from rally_lint.model.run import BLOCKING
from rally_lint.text.source import Source


@dataclass(frozen=True, slots=True)
class Version:
    """A file as one commit left it, and as each of the commit's parents had it."""

    commit: str
    text: str
    parents: tuple[str, ...]
    # A rebase, a squash or a force push has put another commit in its place.
    is_replaced: bool = False


@dataclass(slots=True)
class _Addition:
    """An item that the branch added, as the last commit to touch it had it."""

    item: Item
    commit: str
    text: str
    # The number of the version that dropped it, if one has.
    dropped_in: float = math.inf
    # If its commit has been replaced, the keys of all that the file had there.
    replaced_with_keys: Container[str] | None = None

    def as_loss(self) -> Loss:
        item = self.item
        lines = len(item.rows)
        if item.is_entry:
            lines += 1  # Its heading.
        return Loss(
            how="removed",
            title=item.block.title,
            topics=item.block.topics,
            is_entry=item.is_entry,
            whole=item.is_entry,
            text=item.rows[0].line.text if item.rows else "",
            lines=lines,
            commit=self.commit,
            original=self.text,
        )


class _KeysIn:
    """The keys of a version's items: those that were read, and those of the entries that were trimmed away."""

    def __init__(self, text: str, read: set[str]) -> None:
        self._text = text
        self._read = read

    @cached_property
    def _headings(self) -> set[str]:
        return {normalised(chunk.text.partition("\n")[0].strip("# ")) for chunk in chunks(self._text)}

    def __contains__(self, key: object) -> bool:
        return key in self._read or key in self._headings


class Branch:
    """Follows one file through the commits after the base."""

    def __init__(self, path: str, guard: Guard, catalog: Catalog, today: date) -> None:
        self.path = path
        self.guard = guard
        self.catalog = catalog
        self.today = today
        self._additions: dict[ItemName, _Addition] = {}
        # The number of the version in which each key last appeared anew.
        self._added_in: dict[str, int] = {}
        self._version_number = 0

    def follow(self, version: Version) -> None:
        """Notes what one more commit added and dropped. Call it for the oldest first."""
        self._version_number += 1
        current = self._trimmed(version.text, version.parents)
        parents = [self._trimmed(parent, [version.text]) for parent in version.parents]
        inherited = {item.name for item in self._items_in(parents)}
        items = self._items_in([current])
        dropped = inherited - {item.name for item in items}
        for name in dropped & self._additions.keys():
            self._additions[name].dropped_in = self._version_number
        allowed = AllowedEdits(current, self.today)
        beside = _KeysIn(version.text, {item.key for item in items}) if version.is_replaced else None
        for item in items:
            if item.name in self._additions or (item.name not in inherited and not _is_filler(item, allowed)):
                span = current.own_span(item.block) if item.is_entry else current.lines_of(item.rows)
                text = current.source.slice(span).strip("\n")
                self._additions[item.name] = _Addition(item, version.commit, text, replaced_with_keys=beside)
                if item.name not in inherited:
                    self._added_in[item.key] = self._version_number

    def may_have_losses(self, text_now: str) -> bool:
        """False if every added entry stands in the text untouched, which is known without parsing it."""
        if not self._additions:
            return False
        if self.guard is Guard.VERDICTS:
            return True  # Their order matters too.
        entries = {chunk.text for chunk in chunks(text_now) if chunk.is_entry}
        return any(addition.text not in entries for addition in self._additions.values())

    def losses(self, base: Sequence[ProtectedText], now: Sequence[ProtectedText]) -> Iterator[Loss]:
        """`base` and `now` hold the file and its archives."""
        at_base = {item.exact_text for item in self._items_in(base)}
        present = self._items_in(now)
        new_items = [item for item in present if item.exact_text not in at_base]
        # An entry of the base does not stand in for an added one that has the same heading.
        surviving = {item.name for item in new_items} | {item.name for item in present if not item.is_entry}
        yield from self._reordered(present)
        names = {item.name for item in present}
        index = ItemIndex(new_items)
        for addition in self._additions.values():
            if addition.item.name in surviving or addition.item.exact_text in at_base:
                continue
            # What a replaced commit added may have reached the base, and been edited on the way.
            if addition.replaced_with_keys is not None and addition.item.name in names:
                continue
            if not any(self._replaces(item, addition) for item in index.most_like(addition.item)):
                yield addition.as_loss()

    def _replaces(self, item: Item, addition: _Addition) -> bool:
        """What stood beside the addition in some commit is no later edit of it."""
        if addition.replaced_with_keys is not None and addition.dropped_in == math.inf:
            came_afterwards = item.key not in addition.replaced_with_keys
        else:
            came_afterwards = self._added_in.get(item.key, math.inf) >= addition.dropped_in
        return came_afterwards and item.is_edit_of(addition.item)

    def _reordered(self, present: list[Item]) -> Iterator[Loss]:
        """A blocking verdict that has been moved above an older one which would clear it."""
        positions = {item.name: position for position, item in enumerate(present) if item.verdict}
        # For each step, the position of the lowest verdict so far that does not block it.
        cleared_at: dict[str, int] = {}
        for name in self._additions:
            _, said = name
            if said is None or name not in positions:
                continue
            position = positions[name]
            lowest_clearing = cleared_at.get(said.steps, 0)
            block = present[position].block
            if said.verdict not in BLOCKING:
                cleared_at[said.steps] = max(lowest_clearing, position)
            elif position < lowest_clearing and block.heading:
                yield Loss(how="reordered", title=block.title, is_entry=True, span=block.heading.span)

    def _trimmed(self, text: str, others: Sequence[str]) -> ProtectedText:
        return ProtectedText(Source(self.path, without_shared_entries(text, others)), self.catalog, self.guard.kind)

    def _items_in(self, versions: Sequence[ProtectedText]) -> list[Item]:
        return [item for version in versions for item in items_of(version, self.guard)]


def _is_filler(item: Item, allowed: AllowedEdits) -> bool:
    """Whether it has only placeholders and the like."""
    return bool(item.rows) and all(allowed.may_be_removed(row) for row in item.rows)
