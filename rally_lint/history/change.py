"""Judges a change to the protected files as a whole, since one file can permit or receive what another loses."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from itertools import pairwise

from rally_lint import layout
from rally_lint.errors import UnreadableError
from rally_lint.history.append_only import Comparison
from rally_lint.history.branch import Branch, Version
from rally_lint.history.guards import Guard
from rally_lint.history.immutable import first_change
from rally_lint.history.ledger import Ledger
from rally_lint.history.loss import Loss
from rally_lint.history.records import Record, records_in
from rally_lint.history.trimming import only_adds_lines
from rally_lint.kinds.catalog import Catalog
from rally_lint.parse.document import ParsedFile
from rally_lint.patterns import lazy
from rally_lint.source import Source

_REGIONS = lazy(r"rally-lint:\s*mutable.*?(?:rally-lint:\s*end|\Z)", re.DOTALL)


@dataclass(eq=False)
class Change:
    """`before` and `after` hold the guarded files that exist on each side, and `between` the commits' versions."""

    guards: Mapping[str, Guard]
    before: Mapping[str, Source]
    after: Mapping[str, Source]
    catalog: Catalog
    today: date
    between: Callable[[str], Iterable[Version]] | None = None
    _ledgers: dict[tuple[str, str], Ledger] = field(default_factory=dict, init=False)
    _branches: dict[str, Branch] = field(default_factory=dict, init=False)
    _parsed: dict[tuple[str, str], ParsedFile] = field(default_factory=dict, init=False)

    def reuse(self, parsed: ParsedFile) -> None:
        """Saves parsing a file a second time."""
        source = parsed.source
        self._parsed = {(source.path, source.text): parsed} if not parsed.unreadable else {}

    def with_version(self, source: Source, before: Source | None = None) -> "Change":
        """The same change with one file as given. What is known of other texts is kept."""
        earlier = {**self.before, before.path: before} if before else self.before
        other = replace(self, after={**self.after, source.path: source}, before=earlier)
        current = {(one.path, one.text) for side in (other.before, other.after) for one in side.values()}
        other._ledgers = {key: ledger for key, ledger in self._ledgers.items() if key in current}
        other._branches = self._branches
        return other

    def is_changed(self, path: str) -> bool:
        before, after = self.before.get(path), self.after.get(path)
        return (before and before.text) != (after and after.text)

    def losses(self, path: str) -> list[Loss]:
        """What no record permits. Raises `UnreadableError` if a version is past a limit."""
        if self.guards[path] is Guard.SYSTEM:
            changes = list(self._system_changes(path))
            return [] if changes and any(record.amends(path) for record in self.new_records) else changes
        lost = [loss for loss in self._lost_since_base(path) if not self.is_redacted(path, loss)]
        if lost and self.successor(path) is None:
            entries = [loss for loss in lost if loss.is_entry] or lost
            return [replace(entries[0], how="deleted", lines=len(entries))]
        # The branch may have merged in a redaction that the base already has.
        return lost + [loss for loss in self._lost_on_branch(path) if not self.was_ever_redacted(path, loss)]

    def newly_mutable(self, path: str) -> int:
        """How many more entries lie in a mutable region than at the base."""
        versions = (self.before.get(path), self.after.get(path))
        if not self.is_changed(path) or not all(versions) or self.after[path].text.count("mutable") == 0:
            return 0
        if self.guards[path] is Guard.SYSTEM or _REGIONS.findall(self.before[path].text) == _REGIONS.findall(
            self.after[path].text
        ):
            return 0
        free = [
            {
                block.key
                for block in self.ledger(one).blocks
                if block.is_entry and block.heading and block.heading.mutable
            }
            for one in versions
            if one
        ]
        return len((free[1] - free[0]) & self.ledger(self.before[path]).by_key.keys())

    def is_redacted(self, path: str, loss: Loss) -> bool:
        return any(record.redacts(path, loss) for record in self.new_records)

    def was_ever_redacted(self, path: str, loss: Loss) -> bool:
        return any(record.redacts(path, loss) for _, record in self._records)

    def successor(self, path: str) -> Source | None:
        """The file as it is now. Archiving a coord file keeps it."""
        if path in self.after or self.guards[path] is not Guard.VERDICTS:
            return self.after.get(path)
        folder, _, name = path.rpartition("/")
        return self.after.get(f"{folder}/archived/{name}")

    @cached_property
    def new_records(self) -> list[Record]:
        if not self._records:
            return []
        before, after = list(self._memories(self.before)), list(self._memories(self.after))
        gained = Counter(block.key for ledger in after for block in ledger.blocks)
        gained.subtract(block.key for ledger in before for block in ledger.blocks)
        old = {(key, record.verb, record.target) for ledger in before for key, record in records_in(ledger)}
        return [one for key, one in self._records if gained[key] > 0 and (key, one.verb, one.target) not in old]

    @cached_property
    def _records(self) -> list[tuple[str, Record]]:
        sources = {
            path: one for path, one in self.after.items() if "amends" in (text := one.text.lower()) or "redacts" in text
        }
        return [found for ledger in self._memories(sources) for found in records_in(ledger)]

    def _memories(self, sources: Mapping[str, Source]) -> Iterator[Ledger]:
        for path, source in sources.items():
            if self.guards.get(path) in (Guard.MEMORY, Guard.ARCHIVE, Guard.DATED_ENTRIES):
                try:
                    yield self.ledger(source)
                except UnreadableError:
                    continue  # It is reported when that file is checked.

    def ledger(self, source: Source) -> Ledger:
        if (source.path, source.text) not in self._ledgers:
            kind = self.guards.get(source.path, Guard.VERDICTS).kind
            parsed = self._parsed.get((source.path, source.text))
            self._ledgers[source.path, source.text] = Ledger(source, self.catalog, kind, parsed)
        return self._ledgers[source.path, source.text]

    def _now(self, path: str) -> Ledger:
        return self.ledger(self.successor(path) or Source(path, ""))

    def _relatives(self, path: str, sources: Mapping[str, Source]) -> list[Ledger]:
        """Where the file's entries may move: its project's archives, and back from there."""
        guard, project = self.guards[path], layout.project_folder(path)
        wanted = {Guard.ARCHIVE: (Guard.ARCHIVE, Guard.MEMORY), Guard.VERDICTS: ()}.get(guard, (Guard.ARCHIVE,))
        return [
            self.ledger(source)
            for other, source in sources.items()
            if other != path and self.guards.get(other) in wanted
            if layout.project_folder(other) == project
            or (not layout.ai_folder(path) and path.startswith(layout.project_folder(other)))
        ]

    def _system_changes(self, path: str) -> Iterator[Loss]:
        if path not in self.before or not self.is_changed(path):
            return
        if loss := first_change(self.ledger(self.before[path]), self._now(path), self.today):
            yield loss if path in self.after else replace(loss, how="deleted")

    def comparison(self, path: str) -> Comparison:
        entries_only = self.guards[path] in (Guard.DATED_ENTRIES, Guard.VERDICTS)
        old, elsewhere = self.ledger(self.before[path]), self._relatives(path, self.after)
        return Comparison(old, self._now(path), self.today, elsewhere, entries_only=entries_only)

    def _lost_since_base(self, path: str) -> Iterator[Loss]:
        if path not in self.before or not self.is_changed(path):
            return
        is_log = self.guards[path] is Guard.VERDICTS
        if not is_log and path in self.after and only_adds_lines(self.before[path].text, self.after[path].text):
            return
        comparison = self.comparison(path)
        losses = list(comparison.losses())
        if is_log:
            losses += _verdicts_turned(comparison)
        moved = path not in self.after
        yield from (replace(loss, span=Loss(how=loss.how).span) if moved else loss for loss in losses)

    def _lost_on_branch(self, path: str) -> Iterator[Loss]:
        if path not in self._branches:
            self._branches[path] = Branch(path, self.guards[path], self.catalog, self.today)
            for version in self.between(path) if self.between else ():
                self._branches[path].take(version)
        branch = self._branches[path]
        now = self.successor(path)
        if not branch.is_in_doubt(now.text if now else ""):
            return
        base = self._relatives(path, self.before) + ([self.ledger(self.before[path])] if path in self.before else [])
        # A file that the branch itself made may be renamed.
        others = [] if now else [self.ledger(one) for name, one in self.after.items() if name not in self.before]
        homes = [self._now(path), *self._relatives(path, self.after), *others]
        yield from branch.losses(base, homes)


def _verdicts_turned(comparison: Comparison) -> Iterator[Loss]:
    """The last verdict on a step decides, so moving one, or adding a line that overrides it, rewrites the log."""
    by_step: dict[str, list[tuple[int, Loss]]] = {}
    for fate in comparison.fates:
        if fate.new is None or fate.new.heading is None or fate.missing:
            continue
        was, now = comparison.old.verdict_of(fate.old), comparison.new.verdict_of(fate.new)
        loss = Loss(how="changed", title=fate.old.title, is_entry=True, text=" ".join(was), span=fate.new.heading.span)
        if all(was) and was != now:
            yield loss
        by_step.setdefault(was[0] if was else "", []).append((fate.new.first, replace(loss, how="reordered")))
    for entries in by_step.values():
        yield from (later[1] for earlier, later in pairwise(entries) if later[0] < earlier[0])
