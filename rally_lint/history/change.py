"""Judges a change to the protected files as a whole, since one file can permit or receive what another loses."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from itertools import pairwise

from rally_lint import layout
from rally_lint.errors import UnreadableError
from rally_lint.history.append_only import Comparison
from rally_lint.history.branch import Version, lost_on_branch
from rally_lint.history.guards import Guard
from rally_lint.history.immutable import first_change
from rally_lint.history.ledger import Ledger
from rally_lint.history.loss import Loss
from rally_lint.history.records import Record, records_in
from rally_lint.kinds.catalog import Catalog
from rally_lint.parse.document import ParsedFile
from rally_lint.source import Source


@dataclass(eq=False)
class Change:
    """`before` and `after` hold the guarded files that exist on each side, and `between` the commits' versions."""

    guards: Mapping[str, Guard]
    before: Mapping[str, Source]
    after: Mapping[str, Source]
    catalog: Catalog
    today: date
    between: Mapping[str, Sequence[Version]] = field(default_factory=dict)
    _ledgers: dict[tuple[str, str], Ledger] = field(default_factory=dict, init=False)

    def reuse(self, parsed: ParsedFile) -> None:
        """Saves parsing a changed file a second time."""
        source = parsed.source
        if source.path in self.guards and self.is_changed(source.path) and not parsed.unreadable:
            self._ledger(source, parsed)

    def is_changed(self, path: str) -> bool:
        before, after = self.before.get(path), self.after.get(path)
        return (before and before.text) != (after and after.text)

    def losses(self, path: str) -> list[Loss]:
        """What no record permits. Raises `UnreadableError` if a version is past a limit."""
        if self.guards[path] is Guard.SYSTEM:
            changes = list(self._system_changes(path))
            return [] if changes and any(record.amends(path) for record in self.new_records) else changes
        lost = [
            loss for loss in self._lost_since_base(path) if not any(one.redacts(path, loss) for one in self.new_records)
        ]
        if lost and self.successor(path) is None:
            entries = [loss for loss in lost if loss.is_entry] or lost
            return [replace(entries[0], how="deleted", lines=len(entries))]
        # The branch may have merged in a redaction that the base already has.
        return lost + [
            loss for loss in self._lost_on_branch(path) if not any(one.redacts(path, loss) for _, one in self._records)
        ]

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
        old = {key for ledger in self._memories(self.before) for key in ledger.by_key}
        return [record for key, record in self._records if key not in old]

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
                    yield self._ledger(source)
                except UnreadableError:
                    continue  # It is reported when that file is checked.

    def _ledger(self, source: Source, parsed: ParsedFile | None = None) -> Ledger:
        if (source.path, source.text) not in self._ledgers:
            kind = self.guards.get(source.path, Guard.VERDICTS).kind
            self._ledgers[source.path, source.text] = Ledger(source, self.catalog, kind, parsed)
        return self._ledgers[source.path, source.text]

    def _now(self, path: str) -> Ledger:
        return self._ledger(self.successor(path) or Source(path, ""))

    def _relatives(self, path: str, sources: Mapping[str, Source]) -> list[Ledger]:
        """Where the file's entries may move: its project's archives, and back from there."""
        guard, project = self.guards[path], layout.project_folder(path)
        wanted = {Guard.ARCHIVE: (Guard.ARCHIVE, Guard.MEMORY), Guard.VERDICTS: ()}.get(guard, (Guard.ARCHIVE,))
        return [
            self._ledger(source)
            for other, source in sources.items()
            if other != path and self.guards.get(other) in wanted
            if layout.project_folder(other) == project
            or (not layout.ai_folder(path) and path.startswith(layout.project_folder(other)))
        ]

    def _system_changes(self, path: str) -> Iterator[Loss]:
        if path not in self.before or not self.is_changed(path):
            return
        if loss := first_change(self._ledger(self.before[path]), self._now(path), self.today):
            yield loss if path in self.after else replace(loss, how="deleted")

    def comparison(self, path: str) -> Comparison:
        entries_only = self.guards[path] in (Guard.DATED_ENTRIES, Guard.VERDICTS)
        old, elsewhere = self._ledger(self.before[path]), self._relatives(path, self.after)
        return Comparison(old, self._now(path), self.today, elsewhere, entries_only=entries_only)

    def _lost_since_base(self, path: str) -> Iterator[Loss]:
        if path not in self.before or not self.is_changed(path):
            return
        comparison = self.comparison(path)
        losses = list(comparison.losses())
        if self.guards[path] is Guard.VERDICTS:
            losses += _verdicts_turned(comparison)
        moved = path not in self.after
        yield from (replace(loss, span=Loss(how=loss.how).span) if moved else loss for loss in losses)

    def _lost_on_branch(self, path: str) -> Iterator[Loss]:
        versions = self.between.get(path, ())
        now = self.successor(path)
        if not versions or (now and all(version.text == now.text for version in versions)):
            return
        base = self._relatives(path, self.before) + ([self._ledger(self.before[path])] if path in self.before else [])
        # A file that the branch itself made may be renamed.
        others = [] if now else [self._ledger(one) for name, one in self.after.items() if name not in self.before]
        homes = [self._now(path), *self._relatives(path, self.after), *others]
        yield from lost_on_branch(path, self.guards[path], versions, base, homes, self.catalog, self.today)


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
