"""Reads the protected files' past from git."""

from collections.abc import Iterable
from datetime import date
from functools import cached_property

from rally_lint import layout
from rally_lint.context import Past
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.history.change import Change
from rally_lint.history.guards import Guard, guard_of
from rally_lint.parse.document import ParsedFile
from rally_lint.settings import Settings
from rally_lint.source import Source, decode
from rally_lint.wording import printable
from rally_lint.workspace.base import Base
from rally_lint.workspace.config import load_settings
from rally_lint.workspace.git import SUBMODULE_MODE, SYMLINK_MODE, Entry, Git
from rally_lint.workspace.project import Project


class History:
    def __init__(self, project: Project, git: Git, base: Base, today: date) -> None:
        self.project = project
        self.git = git
        self.base = base
        self.today = today
        self.not_checked: list[str] = []

    @cached_property
    def tree(self) -> dict[str, Entry]:
        return {path: entry for path, entry in self.git.tree(self.base.commit).items() if entry.mode != SUBMODULE_MODE}

    def read_at_base(self, paths: Iterable[str]) -> dict[str, bytes]:
        """Links are followed, as they are on disk."""
        names = {path: self._object_name(path) for path in paths}
        blobs = self.git.blobs(filter(None, names.values()))
        for path, name in names.items():
            if name and ":" not in name and blobs[name] is None:
                raise RallyError(
                    f"The base's {printable(path)} is not in this clone. Run `git fetch --refetch`, or clone "
                    "with no `--filter`."
                )
        return {path: blob for path, name in names.items() if name and (blob := blobs[name]) is not None}

    def _object_name(self, path: str) -> str | None:
        entry = self.tree.get(path)
        if entry and entry.mode != SYMLINK_MODE:
            return entry.object
        parts = path.split("/")
        is_linked = entry or any("/".join(parts[:depth]) in self.tree for depth in range(1, len(parts)))
        return f"{self.base.commit}:{path}" if is_linked and "\n" not in path else None

    @cached_property
    def base_settings(self) -> Settings:
        try:
            return load_settings(lambda path: self.read_at_base([path]).get(path))
        except RallyError:
            # The change may be the one that mends it. The defaults turn every guard on.
            return Settings()

    @cached_property
    def guards(self) -> dict[str, Guard]:
        listing = self.project.listing
        paths = (self.tree.keys() | listing.paths) - listing.sparse
        guards = ((path, guard_of(path, self.project.settings, self.base_settings)) for path in sorted(paths))
        return {path: guard for path, guard in guards if guard}

    @cached_property
    def change(self) -> Change:
        before = {}
        for path, blob in self.read_at_base(self.guards).items():
            try:
                before[path] = Source(path, decode(blob))
            except UnreadableError as error:
                self._give_up(path, error)
        after = {}
        archived_runs = filter(layout.is_archived_run, self.project.listing.paths)
        for path in (*self.guards, *(path for path in archived_runs if path not in self.tree)):
            try:
                after[path] = self.project.source(path)
            except (FileNotFoundError, UnreadableError):
                continue
        return Change(self.guards, before, after, self.project.settings.catalog, self.today)

    def past(self, parsed: ParsedFile) -> Past:
        path = parsed.source.path
        guard, losses = self.guards.get(path), []
        if guard:
            try:
                self.change.reuse(parsed)
                losses = self.change.losses(path)
            except UnreadableError as error:
                self._give_up(path, error)
        return Past(base=self.base.commit, guard=guard, losses=tuple(losses), base_levels=self.base_settings.levels)

    def _give_up(self, path: str, error: UnreadableError) -> None:
        self.not_checked.append(f"the history of {printable(path)} (in one version, {error.reason})")
