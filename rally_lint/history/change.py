"""Judges a change to the protected files as a whole, since one file can permit or receive what another loses."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from itertools import pairwise

from rally_lint import layout
from rally_lint.conventions.protection import Guard
from rally_lint.errors import UnreadableError
from rally_lint.history.additions import only_adds_lines
from rally_lint.history.amendments import Amendment, amendments_in
from rally_lint.history.append_only import Comparison
from rally_lint.history.branch import Branch, Version
from rally_lint.history.immutable import first_change
from rally_lint.history.loss import Loss
from rally_lint.history.protected_text import ProtectedText
from rally_lint.kinds.catalog import Catalog
from rally_lint.parse.document import ParsedFile
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Source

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
    _protected_texts: dict[tuple[str, str], ProtectedText] = field(default_factory=dict, init=False)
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
        other._protected_texts = {
            key: protected_text for key, protected_text in self._protected_texts.items() if key in current
        }
        other._branches = self._branches
        return other

    def is_changed(self, path: str) -> bool:
        before, after = self.before.get(path), self.after.get(path)
        return (before and before.text) != (after and after.text)

    def losses(self, path: str) -> list[Loss]:
        """What no record permits. Raises `UnreadableError` if a version is past a limit."""
        if self.guards[path] is Guard.SYSTEM:
            changes = list(self._system_changes(path))
            return [] if changes and any(record.amends(path) for record in self.new_amendments) else changes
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
                for block in self.protected_text(one).blocks
                if block.is_entry and block.heading and block.heading.mutable
            }
            for one in versions
            if one
        ]
        return len((free[1] - free[0]) & self.protected_text(self.before[path]).by_key.keys())

    def is_redacted(self, path: str, loss: Loss) -> bool:
        return any(record.redacts(path, loss) for record in self.new_amendments)

    def was_ever_redacted(self, path: str, loss: Loss) -> bool:
        return any(record.redacts(path, loss) for _, record in self._records)

    def successor(self, path: str) -> Source | None:
        """The file as it is now. Archiving a coord file keeps it."""
        if path in self.after or self.guards[path] is not Guard.VERDICTS:
            return self.after.get(path)
        folder, _, name = path.rpartition("/")
        return self.after.get(f"{folder}/archived/{name}")

    @cached_property
    def new_amendments(self) -> list[Amendment]:
        if not self._records:
            return []
        before, after = list(self._memories(self.before)), list(self._memories(self.after))
        gained = Counter(block.key for protected_text in after for block in protected_text.blocks)
        gained.subtract(block.key for protected_text in before for block in protected_text.blocks)
        old = {
            (key, record.verb, record.target)
            for protected_text in before
            for key, record in amendments_in(protected_text)
        }
        return [one for key, one in self._records if gained[key] > 0 and (key, one.verb, one.target) not in old]

    @cached_property
    def _records(self) -> list[tuple[str, Amendment]]:
        sources = {
            path: one for path, one in self.after.items() if "amends" in (text := one.text.lower()) or "redacts" in text
        }
        return [found for protected_text in self._memories(sources) for found in amendments_in(protected_text)]

    def _memories(self, sources: Mapping[str, Source]) -> Iterator[ProtectedText]:
        for path, source in sources.items():
            if self.guards.get(path) in (Guard.MEMORY, Guard.ARCHIVE, Guard.DATED_ENTRIES):
                try:
                    yield self.protected_text(source)
                except UnreadableError:
                    continue  # It is reported when that file is checked.

    def protected_text(self, source: Source) -> ProtectedText:
        if (source.path, source.text) not in self._protected_texts:
            kind = self.guards.get(source.path, Guard.VERDICTS).kind
            parsed = self._parsed.get((source.path, source.text))
            self._protected_texts[source.path, source.text] = ProtectedText(source, self.catalog, kind, parsed)
        return self._protected_texts[source.path, source.text]

    def _now(self, path: str) -> ProtectedText:
        return self.protected_text(self.successor(path) or Source(path, ""))

    def _relatives(self, path: str, sources: Mapping[str, Source]) -> list[ProtectedText]:
        """Where the file's entries may move: its project's archives, and back from there."""
        guard, project = self.guards[path], layout.project_folder(path)
        wanted = {Guard.ARCHIVE: (Guard.ARCHIVE, Guard.MEMORY), Guard.VERDICTS: ()}.get(guard, (Guard.ARCHIVE,))
        return [
            self.protected_text(source)
            for other, source in sources.items()
            if other != path and self.guards.get(other) in wanted
            if layout.project_folder(other) == project
            or (not layout.ai_folder(path) and path.startswith(layout.project_folder(other)))
        ]

    def _system_changes(self, path: str) -> Iterator[Loss]:
        if path not in self.before or not self.is_changed(path):
            return
        if loss := first_change(self.protected_text(self.before[path]), self._now(path), self.today):
            yield loss if path in self.after else replace(loss, how="deleted")

    def comparison(self, path: str) -> Comparison:
        entries_only = self.guards[path] in (Guard.DATED_ENTRIES, Guard.VERDICTS)
        old, elsewhere = self.protected_text(self.before[path]), self._relatives(path, self.after)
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
        base = self._relatives(path, self.before) + (
            [self.protected_text(self.before[path])] if path in self.before else []
        )
        # A file that the branch itself made may be renamed.
        others = (
            [] if now else [self.protected_text(one) for name, one in self.after.items() if name not in self.before]
        )
        homes = [self._now(path), *self._relatives(path, self.after), *others]
        yield from branch.losses(base, homes)


def _verdicts_turned(comparison: Comparison) -> Iterator[Loss]:
    """The last verdict on a step decides, so moving one, or adding a line that overrides it, rewrites the log."""
    by_step: dict[str, list[tuple[int, Loss]]] = {}
    for entry_match in comparison.entry_matches:
        if entry_match.new is None or entry_match.new.heading is None or entry_match.missing:
            continue
        was, now = comparison.old.verdict_of(entry_match.old), comparison.new.verdict_of(entry_match.new)
        loss = Loss(
            how="changed",
            title=entry_match.old.title,
            is_entry=True,
            text=" ".join(was),
            span=entry_match.new.heading.span,
        )
        if all(was) and was != now:
            yield loss
        by_step.setdefault(was[0] if was else "", []).append((entry_match.new.first, replace(loss, how="reordered")))
    for entries in by_step.values():
        yield from (later[1] for earlier, later in pairwise(entries) if later[0] < earlier[0])
