"""Checks a change to the protected files as a whole, since one file can permit or receive what another loses."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

from rally_lint.conventions.layout import Layout
from rally_lint.conventions.protection import Guard
from rally_lint.errors import UnreadableError
from rally_lint.history.additions import only_adds_lines
from rally_lint.history.amendments import Amendment, RedactionIndex, amendments_in, may_have_amendments
from rally_lint.history.append_only import Comparison
from rally_lint.history.branch import Branch, Version
from rally_lint.history.guarded_log import GuardedLog, LogLoss, as_losses
from rally_lint.history.immutable import first_change
from rally_lint.history.loss import Loss
from rally_lint.history.protected_text import ProtectedText
from rally_lint.history.redactions import Returned, returned_entries
from rally_lint.history.verdict_log import overturned_verdicts
from rally_lint.kinds.catalog import Catalog
from rally_lint.parse.document import ParsedFile
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Source, Span

# The files whose entries can be amendments.
MEMORIES = (Guard.MEMORY, Guard.ARCHIVE, Guard.DATED_ENTRIES)

_DATED_HEADING = lazy(r"^#{1,6} +(.*\d.*)", re.MULTILINE)
_MUTABLE_REGION = lazy(r"rally-lint:\s*mutable.*?(?:rally-lint:\s*end|\Z)", re.DOTALL)


@dataclass(eq=False)
class Change:
    """The protected files on each side of a change, by path."""

    guards: Mapping[str, Guard]
    before: Mapping[str, Source]
    after: Mapping[str, Source]
    catalog: Catalog
    today: date
    # Gives a file's versions in the commits after the base, oldest first.
    between: Callable[[str], Iterable[Version]] | None = None
    # Gives the texts of the other Markdown files that the change touches, to which a log's entries may have moved.
    other_texts: Callable[[], Mapping[str, str]] = dict
    # Gives the text of all the memories and archives in one of those commits.
    memories_at: Callable[[str], str] | None = None
    # The archives that git ignores. What is only there is in no commit.
    ignored: Collection[str] = ()
    # These two are keyed by path and text.
    _versions: dict[tuple[str, str], ProtectedText] = field(default_factory=dict, init=False)
    _parsed: dict[tuple[str, str], ParsedFile] = field(default_factory=dict, init=False)
    _branches: dict[str, Branch] = field(default_factory=dict, init=False)

    def reuse(self, parsed: ParsedFile) -> None:
        """Saves parsing a file a second time. Only the latest is kept."""
        self._parsed = {}
        if not parsed.unreadable:
            self._parsed[parsed.source.path, parsed.source.text] = parsed

    def with_version(self, source: Source, before: Source | None = None) -> "Change":
        """The same change with one file as given. What is known of other texts is kept."""
        other = replace(self, after={**self.after, source.path: source})
        if before:
            other.before = {**self.before, before.path: before}
        in_use = {(one.path, one.text) for one in (*other.before.values(), *other.after.values())}
        other._versions = {key: version for key, version in self._versions.items() if key in in_use}
        other._branches = self._branches
        return other

    def is_changed(self, path: str) -> bool:
        if path in self.before and path in self.after:
            return self.before[path].text != self.after[path].text
        return path in self.before or path in self.after

    def losses(self, path: str) -> list[Loss]:
        """What no amendment permits. Raises `UnreadableError` if a version is past a limit."""
        if self.guards[path] is Guard.SYSTEM:
            return self._system_changes(path)
        if self.guards[path] is Guard.LOG:
            return self._log_losses(path)
        since_base = [loss for loss in self._lost_since_base(path) if not self.is_redacted(path, loss)]
        if since_base and self.successor(path) is None:
            return [_as_deletion(since_base)]
        on_branch = [loss for loss in self._lost_on_branch(path) if not self._is_redacted_since(path, loss)]
        return since_base + on_branch

    def lost_from_log(self, path: str) -> list[LogLoss]:
        """For another convention's log. A `Redacts` field in the protocol's memory counts for it too."""
        before, after = self.before.get(path), self.after.get(path)
        log = GuardedLog(
            before=before.text if before else None,
            after=after.text if after else None,
            versions=list(self.between(path)) if self.between else [],
            drops=self.catalog.layout.classify(path).traits.get("drops-entries"),
            elsewhere=lambda: self._texts_beside(path),
        )
        return [one for one in log.lost() if not self.redactions.naming(path, one.title)]

    def _texts_beside(self, path: str) -> list[str]:
        texts = {**self.other_texts(), **{other: source.text for other, source in self.after.items()}}
        return [text for other, text in texts.items() if other != path]

    def _log_losses(self, path: str) -> list[Loss]:
        losses = as_losses(self.lost_from_log(path), self.after[path].text if path in self.after else "")
        if losses and path in self.before and path not in self.after:
            return [_as_deletion(losses)]
        return losses

    def returned(self, path: str) -> list[Returned]:
        """The redacted entries that are back."""
        if self.guards[path] not in MEMORIES or not self.is_changed(path) or not self._with_redacted_heading:
            return []
        before = self._those_with_redacted_heading(self.before)
        return list(returned_entries(path, before, self._with_redacted_heading, self.redactions, self.new_amendments))

    @cached_property
    def _with_redacted_heading(self) -> list[ProtectedText]:
        return self._those_with_redacted_heading(self.after)

    def _those_with_redacted_heading(self, sources: Mapping[str, Source]) -> list[ProtectedText]:
        """A look at the headings saves parsing most files."""
        if not self.redactions:
            return []
        likely = {
            path: source
            for path, source in sources.items()
            if any(self.redactions.naming(path, heading) for heading in _DATED_HEADING.findall(source.text))
        }
        return list(self._memories(likely))

    def newly_mutable(self, path: str) -> int:
        """How many of the base's entries have been put in a mutable region."""
        before, after = self.before.get(path), self.after.get(path)
        if before is None or after is None or before.text == after.text or "mutable" not in after.text:
            return 0
        if self.guards[path] is Guard.SYSTEM:
            return 0
        if _MUTABLE_REGION.findall(before.text) == _MUTABLE_REGION.findall(after.text):
            return 0
        old, new = self.protected_text(before), self.protected_text(after)
        freed = _mutable_entries(new) - _mutable_entries(old)
        return len(freed & old.by_key.keys())

    def is_redacted(self, path: str, loss: Loss) -> bool:
        return bool(self._new_redactions.permitting(path, loss))

    def _is_redacted_since(self, path: str, loss: Loss) -> bool:
        """The branch may have merged in a redaction from the base. One that is older than the text permits nothing."""
        if self.is_redacted(path, loss):
            return True
        records = self.redactions.permitting(path, loss)
        if not records or loss.commit is None or self.memories_at is None:
            return False
        memories = self.memories_at(loss.commit)
        return not all(record.is_in(memories) for record in records)

    def successor(self, path: str) -> Source | None:
        """The file as it is now. Archiving a coord file keeps it."""
        if path in self.after or self.guards[path] is not Guard.VERDICTS:
            return self.after.get(path)
        name = path.rpartition("/")[2]
        return self.after.get(f"{self.catalog.layout.archive_folder('coord', path)}/{name}")

    def protected_text(self, source: Source) -> ProtectedText:
        key = (source.path, source.text)
        if key not in self._versions:
            # Only an archived coord file has no guard of its own.
            kind = self.guards.get(source.path, Guard.VERDICTS).kind
            self._versions[key] = ProtectedText(source, self.catalog, kind, self._parsed.get(key))
        return self._versions[key]

    def comparison(self, path: str) -> Comparison:
        entries_only = self.guards[path] in (Guard.DATED_ENTRIES, Guard.VERDICTS)
        old = self.protected_text(self.before[path])
        in_place = Comparison(old, self._now(path), self.today, entries_only=entries_only)
        # There may be thousands of other files, so they are read only if something is missing.
        if not any(match.missing for match in in_place.entry_matches):
            return in_place
        elsewhere = self._destinations(path, self.after)
        if not elsewhere:
            return in_place
        return Comparison(old, self._now(path), self.today, elsewhere, entries_only=entries_only)

    @cached_property
    def new_amendments(self) -> list[Amendment]:
        """Those in entries that this change adds. An old entry, even a copied or edited one, permits nothing new."""
        if not self.amendments:
            return []
        before = list(self._memories({path: one for path, one in self.before.items() if self.is_changed(path)}))
        after = list(self._memories({path: one for path, one in self.after.items() if self.is_changed(path)}))
        gained = Counter(block.key for memory in after for block in memory.blocks)
        gained.subtract(block.key for memory in before for block in memory.blocks)
        old = {amendment.identity for memory in before for amendment in amendments_in(memory)}
        old |= {amendment.identity for amendment in self.amendments if not self.is_changed(amendment.path)}
        return [one for one in self.amendments if gained[one.entry_key] > 0 and one.identity not in old]

    @cached_property
    def redactions(self) -> RedactionIndex:
        """Old ones too."""
        return RedactionIndex(self.amendments)

    @cached_property
    def _new_redactions(self) -> RedactionIndex:
        return RedactionIndex(self.new_amendments)

    @cached_property
    def amendments(self) -> list[Amendment]:
        """Old ones too."""
        sources = {path: source for path, source in self.after.items() if may_have_amendments(source.text)}
        return [amendment for memory in self._memories(sources) for amendment in amendments_in(memory)]

    def _memories(self, sources: Mapping[str, Source]) -> Iterator[ProtectedText]:
        for path, source in sources.items():
            if self.guards.get(path) in MEMORIES:
                try:
                    yield self.protected_text(source)
                except UnreadableError:
                    continue  # It is reported when that file is checked.

    def _now(self, path: str) -> ProtectedText:
        """A file that is gone reads as empty."""
        return self.protected_text(self.successor(path) or Source(path, ""))

    def _destinations(self, path: str, sources: Mapping[str, Source]) -> list[ProtectedText]:
        """Where the file's entries may move: to its project's archives, and from an archive back to the memory."""
        if self.guards[path] is Guard.VERDICTS:
            return []
        wanted = [Guard.ARCHIVE]
        if self.guards[path] is Guard.ARCHIVE:
            wanted.append(Guard.MEMORY)
        return [
            self.protected_text(source)
            for other, source in sources.items()
            if other != path
            and self.guards.get(other) in wanted
            and other not in self.ignored
            and _is_in_project_of(path, other, self.catalog.layout)
        ]

    def _system_changes(self, path: str) -> list[Loss]:
        if path not in self.before or not self.is_changed(path):
            return []
        loss = first_change(self.protected_text(self.before[path]), self._now(path), self.today)
        if loss is None or any(amendment.amends(path) for amendment in self.new_amendments):
            return []
        if path not in self.after:
            return [replace(loss, how="deleted")]
        return [loss]

    def _lost_since_base(self, path: str) -> list[Loss]:
        if path not in self.before or not self.is_changed(path):
            return []
        # In a log of verdicts, even an added line can overturn one.
        is_log = self.guards[path] is Guard.VERDICTS
        if not is_log and path in self.after and only_adds_lines(self.before[path].text, self.after[path].text):
            return []
        if self._is_renamed_archive(path):
            return []
        comparison = self.comparison(path)
        losses = list(comparison.losses())
        if self.guards[path] is Guard.ARCHIVE and not self._now(path).rows:
            # Once its entries have moved, a title is no reason to keep a file.
            losses = [loss for loss in losses if not loss.is_bare_heading]
        if is_log:
            losses += overturned_verdicts(comparison)
        if path not in self.after:
            # The places are in the archived file, and the findings are reported at the old path.
            return [replace(loss, span=Span(0, 0)) for loss in losses]
        return losses

    def _is_renamed_archive(self, path: str) -> bool:
        """Known without parsing, which counts when a whole folder of entries has moved."""
        if path in self.after or self.guards[path] is not Guard.ARCHIVE:
            return False
        twin = self._archives_by_text.get(self.before[path].text)
        return twin is not None and twin not in self.ignored and _is_in_project_of(path, twin, self.catalog.layout)

    @cached_property
    def _archives_by_text(self) -> dict[str, str]:
        return {source.text: path for path, source in self.after.items() if self.guards.get(path) is Guard.ARCHIVE}

    def _lost_on_branch(self, path: str) -> list[Loss]:
        branch = self._branch(path)
        successor = self.successor(path)
        if not branch.may_have_losses(successor.text if successor else ""):
            return []
        at_base = self._destinations(path, self.before)
        if path in self.before:
            at_base.append(self.protected_text(self.before[path]))
        now = [self._now(path), *self._destinations(path, self.after)]
        if successor is None:
            # The branch may have renamed a file that it made, or merged in a rename.
            changed = [other for other in self.after if self.is_changed(other) and other not in self.ignored]
            now += [self.protected_text(self.after[other]) for other in changed]
        return list(branch.losses(at_base, now))

    def _branch(self, path: str) -> Branch:
        if path not in self._branches:
            self._branches[path] = Branch(path, self.guards[path], self.catalog, self.today)
            if self.between:
                for version in self.between(path):
                    self._branches[path].follow(version)
        return self._branches[path]


def _is_in_project_of(path: str, other: str, layout: Layout) -> bool:
    """A memory outside the protocol's folder belongs to each project that lies above it."""
    own, others = layout.classify(path).project, layout.classify(other).project or ""
    return path.startswith(others) if own is None else own == others


def _as_deletion(losses: list[Loss]) -> Loss:
    """One loss in place of all those of a deleted file. It counts the entries, if there were any."""
    counted = [loss for loss in losses if loss.is_entry]
    if not counted:
        counted = losses
    return replace(counted[0], how="deleted", lines=len(counted))


def _mutable_entries(version: ProtectedText) -> set[str]:
    return {block.key for block in version.blocks if block.is_entry and block.is_mutable}
