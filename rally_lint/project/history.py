"""Reads the protected files' past from git."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from rally_lint import layout
from rally_lint.conventions.protection import Guard, guard_of
from rally_lint.disk.git import SUBMODULE_MODE, SYMLINK_MODE, Entry, Git
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.lint.summary import FileSummary, ids_of
from rally_lint.project.base import Base
from rally_lint.project.commits import PARTIAL_CLONE, Commits, text_of
from rally_lint.project.config import load_settings
from rally_lint.project.project import Project
from rally_lint.settings import Settings
from rally_lint.text.encoding import decode
from rally_lint.text.keys import key_of
from rally_lint.text.source import Source
from rally_lint.text.wording import counted, printable

if TYPE_CHECKING:
    from rally_lint.context import FileHistory
    from rally_lint.history.change import Change
    from rally_lint.parse.document import ParsedFile


class History:
    def __init__(self, project: Project, git: Git, base: Base, today: date) -> None:
        self.project = project
        self.git = git
        self.base = base
        self.today = today
        self._parsed: dict[str, ParsedFile] = {}
        self.not_checked: list[str] = [base.caveat] if base.caveat else []
        # Some version of a protected file could not be read.
        self.has_given_up = False

    @cached_property
    def tree(self) -> dict[str, Entry]:
        return self.git.tree(self.base.commit)

    @cached_property
    def commits(self) -> Commits:
        commits = Commits(self.git, self.base.tips, self.base.commit)
        if commits.cut_off:
            self.not_checked.append("the branch's own commits (the clone is shallow; fetch the full history)")
        return commits

    @cached_property
    def own_commits(self) -> Commits:
        """Without those that a force push replaced."""
        heads = self.git.heads()
        return self.commits if tuple(heads) == self.base.tips else Commits(self.git, heads, self.base.commit)

    @cached_property
    def changed(self) -> dict[str, Literal["added", "changed", "deleted"]]:
        now = self.project.entries()
        return {
            path: "added" if path not in self.tree else "changed" if path in now else "deleted"
            for path in now.keys() | self.tree.keys()
            if now.get(path) != self.tree.get(path)
        }

    def is_as_at_base(self, path: str, facts: FileSummary) -> bool:
        """A cheap test that asks git nothing."""
        entry = self.tree.get(path)
        return entry is not None and entry.mode != SYMLINK_MODE and facts.is_blob(entry.object)

    def is_untouched(self, path: str, facts: FileSummary) -> bool:
        """Neither the file nor any commit since the base has changed it, so it has lost nothing."""
        return self.is_as_at_base(path, facts) and path not in self.commits.paths

    def key_of(self, path: str, facts: FileSummary) -> str | None:
        """Stands for all that a protected file's past depends on. None if it must be worked out each time."""
        if self._is_ignored(path):
            return None
        return str(self.guard(path)) if self.is_untouched(path, facts) else self._change_key

    @cached_property
    def _change_key(self) -> str:
        now = [(path, ids_of(source)) for path, source in sorted(self._present.items())]
        return key_of(self.base, self.guards, now, self.commits.all)

    def _is_ignored(self, path: str) -> bool:
        return path in self.project.listing.ignored and path not in self.tree

    def texts_at(self, commit: str, paths: Iterable[str]) -> dict[str, str]:
        blobs = self.git.blobs(f"{commit}:{path}" for path in paths if "\n" not in path)
        return {name.partition(":")[2]: text_of(blob) for name, blob in blobs.items() if blob is not None}

    def parsed_at_base(self, paths: Iterable[str]) -> "list[ParsedFile]":
        paths, catalog = list(paths), self.project.settings.catalog
        for path, blob in self.read_at_base(path for path in paths if path not in self._parsed).items():
            from rally_lint.parse.file import parse

            self._parsed[path] = parse(Source(path, text_of(blob)), catalog)
        return [self._parsed[path] for path in paths if path in self._parsed]

    @cached_property
    def deleted_paths(self) -> list[str]:
        gone = self.tree.keys() - self.project.listing.paths - self.project.listing.sparse
        return sorted(filter(layout.is_candidate, gone))

    @cached_property
    def deleted_documents(self) -> "list[ParsedFile]":
        return self.parsed_at_base(self.deleted_paths)

    def read_at_base(self, paths: Iterable[str]) -> dict[str, bytes]:
        """Links are followed, as they are on disk."""
        names = {path: self._object_name(path) for path in paths}
        blobs = self.git.blobs(filter(None, names.values()))
        if any(":" not in name and blob is None for name, blob in blobs.items()):
            raise RallyError(PARTIAL_CLONE)
        return {path: blob for path, name in names.items() if name and (blob := blobs[name]) is not None}

    def _object_name(self, path: str) -> str | None:
        entry = self.tree.get(path)
        if entry and entry.mode != SYMLINK_MODE:
            return None if entry.mode == SUBMODULE_MODE else entry.object
        parts = path.split("/")
        is_linked = entry or any("/".join(parts[:depth]) in self.tree for depth in range(1, len(parts)))
        return f"{self.base.commit}:{path}" if is_linked and "\n" not in path else None

    @cached_property
    def base_settings(self) -> Settings:
        try:
            return load_settings(lambda path: self.read_at_base([path]).get(path), self.project.cache)
        except RallyError:
            # The change may be the one that mends it. The defaults turn every guard on.
            return Settings()

    @cached_property
    def _paths(self) -> set[str]:
        listing = self.project.listing
        return (self.tree.keys() | listing.paths | self.commits.paths) - listing.sparse

    @cached_property
    def _configurations(self) -> list[Settings]:
        now, before = self.project.settings, self.base_settings
        return [now] if now.origin == before.origin else [now, before]

    def guard(self, path: str) -> Guard | None:
        return guard_of(path, *self._configurations) if path in self._paths else None

    @cached_property
    def guards(self) -> dict[str, Guard]:
        found = ((path, guard_of(path, *self._configurations)) for path in self._paths)
        return dict(sorted((path, guard) for path, guard in found if guard))

    def guarded_under(self, folder: str) -> set[str]:
        if not folder:
            return set(self.guards)
        return {path for path in self._paths if layout.is_under(path, folder) and self.guard(path)}

    @cached_property
    def _present(self) -> dict[str, Source]:
        """The protected files as they are now, and the runs archived since the base."""
        present = {}
        archived_runs = filter(layout.is_archived_run, self.project.listing.paths)
        for path in (*self.guards, *(path for path in archived_runs if path not in self.tree)):
            with suppress(FileNotFoundError, UnreadableError):
                present[path] = self.project.source(path)
        return present

    @cached_property
    def change(self) -> "Change":
        from rally_lint.history.change import Change

        before = {}
        for path, blob in self.read_at_base(self.guards).items():
            try:
                before[path] = Source(path, decode(blob))
            except UnreadableError as error:
                self._give_up(path, error)
        catalog = self.project.settings.catalog
        return Change(self.guards, before, self._present, catalog, self.today, self.commits.versions)

    def past(self, parsed: "ParsedFile", facts: FileSummary, change: "Change | None" = None) -> "FileHistory":
        """`change` stands in for the one on disk."""
        from rally_lint.context import FileHistory
        from rally_lint.history.weakening import Weakening

        path, levels = parsed.source.path, self.base_settings.levels
        guard, losses, records = self.guard(path), [], []
        if guard and change is None and self.is_untouched(path, facts):
            return FileHistory(self.base.commit, guard=guard, text=parsed.source.text, base_levels=levels)
        freed = 0
        if guard and self._is_ignored(path):
            self.not_checked.append(f"the history of {printable(path)} (git ignores it)")
        elif guard:
            try:
                change = change or self.change
                change.reuse(parsed)
                losses = change.losses(path)
                freed = 0 if losses else change.newly_mutable(path)
                records = (
                    [record for record in change.new_amendments if record.path == path]
                    if change.is_changed(path)
                    else []
                )
            except UnreadableError as error:
                self._give_up(path, error)
        return FileHistory(
            base=self.base.commit,
            guard=guard,
            text=change.before[path].text if guard and change and path in change.before else "",
            losses=tuple(losses),
            amendments=tuple(records),
            is_dropped=self.base.is_dropped,
            weakenings=(Weakening(f"makes {counted(freed, 'old entry', 'old entries')} mutable", "mutable"),)
            if freed
            else (),
            base_levels=levels,
        )

    def _give_up(self, path: str, error: UnreadableError) -> None:
        self.has_given_up = True
        self.not_checked.append(f"the history of {printable(path)} (in one version, {error.reason})")
