"""A copy of the memory with everything that it has held, for entries that are lost before any commit.

Callers hold the lock.
"""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache, cached_property, partial
from pathlib import Path

from rally_lint.conventions.protection import Guard
from rally_lint.disk.editing import Draft
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.history.additions import only_adds_lines
from rally_lint.history.amendments import Extent
from rally_lint.history.change import MEMORIES, Change
from rally_lint.history.loss import Loss
from rally_lint.memory.copy_files import CopyFiles
from rally_lint.memory.files import present_layout
from rally_lint.memory.renames import renamed_to
from rally_lint.memory.restore import restore_under
from rally_lint.parse.file import CONFLICT_MARKER
from rally_lint.project.change import possible_archives
from rally_lint.project.clock import utc_today
from rally_lint.project.commits import text_of
from rally_lint.project.project import Project
from rally_lint.text.encoding import decode
from rally_lint.text.saved_lines import saved_like
from rally_lint.text.secrets import redacted
from rally_lint.text.source import Source
from rally_lint.text.wording import printable

_COPIED = (*MEMORIES, Guard.APPEND_ONLY, Guard.LOG)


def keep(project: Project, path: str) -> list[Loss]:
    """Adds what is new in the file to its copy. Gives what the copy has and the file lacks."""
    return LastGood(project).keep(path)


def has_more_than_the_files(project: Project) -> bool:
    """On any branch."""
    copies = LastGood(project)
    found = [(path, file) for path, file in copies.files.on_any_branch() if copies.guard_of(path)]
    return any(copies.put_back(Draft(project.root, path), file) for path, file in found)


class LastGood:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.files = CopyFiles(project)

    def guard_of(self, path: str) -> Guard | None:
        """None for a file that gets no copy."""
        guard = self._project.settings.layout.classify(path).protection
        return guard if guard in _COPIED else None

    def keep(self, path: str) -> list[Loss]:
        if self.guard_of(path) is None:
            return []
        draft = Draft(self._project.root, path)
        if CONFLICT_MARKER.search(draft.source.text):
            return []
        if draft.source.has_token:
            draft.replace_text(redacted(draft.source.text))
        losses = [loss for file in self._copies_of(path) for loss in self.put_back(draft, file)]
        self.files.write(path, draft.data)
        return losses

    def _copies_of(self, path: str) -> list[Path]:
        files = self.files.of(path)
        if not files:
            files = self.by_present_path.get(path, [])
        return files

    @cached_property
    def by_present_path(self) -> dict[str, list[Path]]:
        """This branch's copies. Those of a file whose folder has been renamed go with it."""
        found = {path: self.files.of(path) for path in self.files.paths() if self.guard_of(path)}
        gone = [path for path in found if not self._project.tree.exists(path)]
        if not gone:
            return found
        # A file that has a copy of its own is known under its own name.
        without_copy = {path: source.text for path, source in self._memories.items() if path not in found}
        for path in gone:
            new_path = renamed_to(path, text_of(found[path][0].read_bytes()), without_copy)
            if new_path:
                found[new_path] = found.pop(path)
            elif self._is_under_new_name(path, found[path]):
                del found[path]
        return found

    def _is_under_new_name(self, path: str, copies: list[Path]) -> bool:
        """After a rename, the new name gets a copy that has all of the old one."""
        guard = self.guard_of(path)
        alike = {other: one.text for other, one in self._memories.items() if self.guard_of(other) is guard}
        is_memory = guard is not Guard.ARCHIVE
        return is_memory and renamed_to(path, text_of(copies[0].read_bytes()), alike) is not None

    @cached_property
    def _memories(self) -> dict[str, Source]:
        """The files between which entries move."""
        sources = {}
        for path, guard in present_layout(self._project).protected().items():
            if guard in MEMORIES:
                with suppress(FileNotFoundError, UnreadableError):
                    sources[path] = self._project.tree.source(path)
        return sources

    def restore(self, draft: Draft, others: Mapping[str, Source]) -> list[Loss]:
        """`others` are files that have just been restored, and are not yet written."""
        if CONFLICT_MARKER.search(draft.source.text):
            raise RallyError(f"{printable(draft.path)} has a merge conflict. Resolve it first.")
        self._memories.update(others)
        return [loss for file in self.by_present_path[draft.path] for loss in self.put_back(draft, file)]

    def put_back(self, draft: Draft, file: Path) -> list[Loss]:
        """Only what is gone comes back: rewording a line before its commit is its writer's right."""
        path = draft.path
        try:
            saved = file.read_bytes()
            copy = Source(path, decode(saved))
        except (OSError, UnreadableError):
            return []
        # The copy holds no token.
        now = Source(path, redacted(draft.source.text))
        if copy.text == now.text or only_adds_lines(copy.text, now.text):
            return []
        after = self._memories | {path: now}
        guards = self._project.settings.layout.protected(after)
        change = Change(guards, self._memories | {path: copy}, after, self._project.settings.catalog, utc_today())
        change.other_texts = cache(partial(possible_archives, self._project))
        losses = change.losses(path)
        if guards[path] is not Guard.LOG:
            gone = [loss for loss in losses if loss.whole or loss.how == "removed"]
            losses = [loss for loss in gone if not self._is_redacted(change, path, loss)]
        if losses:
            before = draft.data
            restore_under(draft, change, path, {loss.title for loss in losses})
            draft.replace_bytes(saved_like(draft.source.text, [before, saved]))
        return losses

    def _is_redacted(self, change: Change, path: str, loss: Loss) -> bool:
        """The copy may have the record already, since one written by hand comes before the removal."""
        records = change.redactions.permitting(path, loss)
        if loss.is_entry and any(record.extent is not Extent.PART for record in records):
            return True
        return any(not record.is_in(self._memories_at_base) for record in records if record.extent is Extent.UNKNOWN)

    @cached_property
    def _memories_at_base(self) -> str:
        history = self._project.history
        if history is None:
            return ""
        return "\n".join(history.texts_at(history.base.commit, self._memories).values())
