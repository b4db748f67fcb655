"""Chooses the folders in which a change can matter to a project."""

import os
import posixpath
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from rally_lint.conventions import loader
from rally_lint.errors import RallyError
from rally_lint.project.discovery import NEVER_ENTERED, SIGNS_OF_ANOTHER_PROJECT
from rally_lint.project.project import Project
from rally_lint.text.paths import is_under

# The folders in git's own that hold refs, and its list of ignored files.
_GIT_SUBFOLDERS = ("refs", "reftable", "info")


class WatchedFolders(NamedTuple):
    """Absolute paths."""

    files: frozenset[str]
    git: frozenset[str]
    channel: frozenset[str]

    @property
    def all(self) -> frozenset[str]:
        return self.files | self.git | self.channel


def watched_folders(project: Project, channel: str | None) -> WatchedFolders:
    channel_folders = _usable(_tree(channel)) if channel else frozenset[str]()
    return WatchedFolders(_usable(_file_folders(project)), _usable(_git_folders(project)), channel_folders)


def _usable(folders: Iterator[str]) -> frozenset[str]:
    return frozenset(folder for folder in map(os.path.normpath, folders) if _can_be_watched(folder))


def _can_be_watched(folder: str) -> bool:
    try:
        folder.encode()
    except UnicodeEncodeError:
        return False
    return os.path.isdir(folder) and os.access(folder, os.R_OK | os.X_OK)


def _tree(top: str, left_out: Collection[str] = ()) -> Iterator[str]:
    for folder, inner, files in os.walk(top):
        is_another_project = any(sign in inner or sign in files for sign in SIGNS_OF_ANOTHER_PROJECT)
        if is_another_project and folder != top:
            inner.clear()
            continue
        yield folder
        inner[:] = [name for name in inner if name not in NEVER_ENTERED and os.path.join(folder, name) not in left_out]


def _file_folders(project: Project) -> Iterator[str]:
    """Also the empty ones, where a file may appear. The channel is left out, since no rule reads it."""
    root, channel = project.root, loader.channel_folder()
    left_out = {str(root / channel)}
    read: set[str] = set()
    # If git fails, the check says so. The folders are watched all the same.
    with suppress(RallyError):
        left_out.update(str(root / folder) for folder in _ignored_folders(project))
        read = project.listing.consulted | {posixpath.dirname(path) for path in project.listing.paths}
    yield from _tree(str(root), left_out)
    # Some files are read although git ignores their folder, or a link leads to it.
    yield from (str(root / folder) for folder in read if not is_under(folder, channel))


def _ignored_folders(project: Project) -> set[str]:
    if project.git is None:
        return set()
    # Git also lists a folder that only happens to hold nothing but ignored files.
    return project.git.ignores([path for path in project.git.ignored() if path.endswith("/")])


def _git_folders(project: Project) -> Iterator[str]:
    if project.git is None:
        # `git init` may be under way.
        yield str(project.root / ".git")
        return
    # A linked worktree has its own HEAD and index, and shares the refs.
    for option in ("--git-dir", "--git-common-dir"):
        folder = project.root / (project.git.answer("rev-parse", option) or ".git")
        yield str(folder)
        for name in _GIT_SUBFOLDERS:
            yield from (inner for inner, _, _ in os.walk(folder / name))
