"""Keeps the guard at work in a repository that git can read only in part, where a loss is hardest to undo."""

from functools import cached_property
from pathlib import Path

from rally_lint.disk.git import Entry, Git
from rally_lint.disk.git_process import GitError
from rally_lint.project.discovery import walk
from rally_lint.project.project import Project
from rally_lint.project.tree import Listing
from rally_lint.results import Part


class _GitWithoutIndex(Git):
    """Takes every file for untracked. The commits can still be read."""

    def start_listing(self) -> None:
        """There is nothing to ask git."""

    def visible_files(self) -> dict[str, bool]:
        return dict.fromkeys(walk(self.root, "", Listing()), False)

    def ignored(self) -> list[str]:
        return []

    def index(self, *, allow_unmerged: bool = False) -> dict[str, Entry]:
        return {}

    def unstaged_changes(self) -> dict[str, Entry | None]:
        return {}


class _DamagedProject(Project):
    def __init__(self, root: Path, stand_in: Git | None, error: GitError) -> None:
        super().__init__(root)
        self._stand_in = stand_in
        self._error = error
        self._note(Part.REPOSITORY, error)

    @cached_property
    def git(self) -> Git | None:
        return self._stand_in

    def afresh(self) -> Project:
        return _DamagedProject(self.root, self._stand_in, self._error)


def despite_damaged_index(project: Project) -> Project:
    """The same project, or one that does without git's index and lists that among its problems."""
    try:
        _ = project.listing
    except GitError as error:
        return _DamagedProject(project.root, _GitWithoutIndex(project.root), error)
    return project


def without_history(project: Project, error: GitError) -> Project:
    return _DamagedProject(project.root, None, error)
