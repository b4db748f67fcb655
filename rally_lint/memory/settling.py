"""Tells what has become of a past loss, and settles one that is still open without taking anything away."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import cache, cached_property
from itertools import pairwise

from rally_lint.conventions.protection import Guard
from rally_lint.disk.editing import Draft
from rally_lint.errors import UnreadableError
from rally_lint.history.amendments import Amendment, Extent
from rally_lint.history.append_only import Comparison
from rally_lint.history.blocks import Block
from rally_lint.history.change import MEMORIES, Change
from rally_lint.history.entry_match import EntryMatch
from rally_lint.history.protected_text import ProtectedText
from rally_lint.history.rows import Row
from rally_lint.history.survival import missing_rows, movable_units
from rally_lint.memory import restoring, restoring_lines
from rally_lint.memory.audit import AUDITED, Audit, OldLoss
from rally_lint.memory.files import present_layout
from rally_lint.project.clock import utc_today
from rally_lint.project.commits import Commit
from rally_lint.text.source import Source


class Outcome(Enum):
    MISSING = auto()
    BACK = auto()
    # An entry of the memory says that it is meant.
    RECORDED = auto()


class Present:
    """The protected files as they are now."""

    def __init__(self, audit: Audit) -> None:
        self._audit = audit
        project = audit.project
        layout = present_layout(project)
        guards = {path: guard for path, guard in layout.protected().items() if guard in AUDITED}
        guards |= dict.fromkeys(layout.archives_of("coord"), Guard.VERDICTS)
        sources = {}
        for path in guards.keys() - project.listing.ignored:
            with suppress(FileNotFoundError, UnreadableError):
                sources[path] = project.tree.source(path)
        self._take(guards, sources)
        self._memories_at = cache(self._read_memories)

    def _take(self, guards: Mapping[str, Guard], sources: Mapping[str, Source]) -> None:
        self._files = Change(guards, {}, sources, self._audit.project.settings.catalog, utc_today())
        # Every entry and topic, by its key.
        self._blocks: dict[str, list[tuple[ProtectedText, Block]]] = {}
        for source in sources.values():
            with suppress(UnreadableError):
                text = self._files.protected_text(source)
                for block in text.blocks:
                    self._blocks.setdefault(block.key, []).append((text, block))

    def outcome(self, found: OldLoss) -> Outcome:
        if self._is_back(found):
            return Outcome.BACK
        if any(self._is_later(record, found) for record in self._records_of(found)):
            return Outcome.RECORDED
        return Outcome.MISSING

    def _is_back(self, found: OldLoss) -> bool:
        if self._audit.guards[found.path] is Guard.SYSTEM:
            path = self._audit.present_path(found.path)
            before = {path: Source(path, self._audit.texts_at(found.parent, [found.path])[found.path])}
            after = {path: self._files.after.get(path, Source(path, ""))}
            return not replace(self._files, guards={path: Guard.SYSTEM}, before=before, after=after).losses(path)
        return bool(found.rows) and not self.missing_rows(found)

    def missing_rows(self, found: OldLoss) -> list[Row]:
        """Those that are not under their heading, in the file or wherever its text may move."""
        path = self._audit.present_path(found.path)
        rows = [row for row in found.rows if row.words != found.key]
        places = [(text, block) for text, block in self._blocks.get(found.key, ()) if self._may_hold(text, path, found)]
        if not places:
            return list(found.rows)
        return [
            row
            for unit in movable_units(rows)
            for row in min((missing_rows(unit, text, block.first, block.end) for text, block in places), key=len)
        ]

    def _may_hold(self, text: ProtectedText, path: str, found: OldLoss) -> bool:
        other = text.source.path
        if other == path or found.loss.is_entry:
            return True
        return self._files.guards[other] in MEMORIES and self._audit.guards[found.path] in MEMORIES

    def _records_of(self, found: OldLoss) -> list[Amendment]:
        path = self._audit.present_path(found.path)
        if self._audit.guards[found.path] is Guard.SYSTEM:
            return [record for record in self._files.amendments if record.amends(path)]
        return self._files.redactions.permitting(path, found.loss)

    def _is_later(self, record: Amendment, found: OldLoss) -> bool:
        """An old record permits nothing. But one written by hand may come a commit before the change."""
        if record.extent is Extent.ENTRY:
            return True
        earlier = {found.parent, self._audit.forks[found.commit]} - {found.commit}
        previous = self._previous_commits.get(found.commit)
        if previous and record.extent is Extent.UNKNOWN:
            is_system = self._audit.guards[found.path] is Guard.SYSTEM
            if not (is_system and found.path in previous.changes):
                earlier.update(previous.parents[:1])
        return not all(record.is_in(self._memories_at(commit)) for commit in earlier)

    @cached_property
    def _previous_commits(self) -> dict[str, Commit]:
        return {commit.id: previous for previous, commit in pairwise(self._audit.commits)}

    def _read_memories(self, commit: str) -> str:
        paths = [path for path, guard in self._audit.guards.items() if guard in MEMORIES]
        return "\n".join(self._audit.texts_at(commit, paths).values())

    def add_back(self, draft: Draft, losses: Sequence[OldLoss]) -> None:
        """Adds what these losses of one file in one commit took. The draft loses nothing by it."""
        audit, first = self._audit, losses[0]
        guard, catalog = audit.guards[first.path], audit.project.settings.catalog
        old = ProtectedText(
            Source(draft.path, audit.texts_at(first.parent, [first.path])[first.path]), catalog, guard.kind
        )
        wanted: dict[str, set[str]] = {}
        for one in losses:
            is_renamed = one.loss.how == "changed" and one.key not in self._blocks
            if not is_renamed:
                wanted.setdefault(one.key, set()).update(row.words for row in self.missing_rows(one))
        is_new_file = not draft.source.text.strip()
        for step in (restoring_lines.add_lines, restoring.restore_blocks):
            now, data = ProtectedText(draft.source, catalog, guard.kind), draft.data
            comparison = Comparison(old, now, utc_today(), entries_only=guard in (Guard.DATED_ENTRIES, Guard.VERDICTS))
            damaged = [_narrowed(match, wanted, is_new_file=is_new_file) for match in comparison.entry_matches]
            draft.apply(step(comparison, [match for match in damaged if match.missing]))
            if any(Comparison(now, ProtectedText(draft.source, catalog, guard.kind), utc_today()).losses()):
                draft.replace_bytes(data)
        guards, sources = {**self._files.guards, draft.path: guard}, {**self._files.after, draft.path: draft.source}
        self._take(guards, sources)


def _narrowed(match: EntryMatch, wanted: dict[str, set[str]], *, is_new_file: bool) -> EntryMatch:
    """Only the wanted rows. A file that is made again needs its bare headings too."""
    if is_new_file and not match.old.rows:
        return match
    words = wanted.get(match.old.key, set())
    return replace(match, missing=[row for row in match.missing if row.words in words])
