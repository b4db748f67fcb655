"""The files as they are in the working folder."""

import os
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path

from rally_lint.conventions.layout import Layout
from rally_lint.disk import files
from rally_lint.disk.git import SUBMODULE_MODE, SYMLINK_MODE, Entry, Git
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.project.discovery import list_files
from rally_lint.project.tree import Listing, Tree


class WorkingTree(Tree):
    """It notes every path that it is asked about, so that a later run can tell that none has changed."""

    def __init__(self, root: Path, git: Callable[[], Git | None]) -> None:
        self.root = root
        # Reading a file needs no git, so it is found only when it is needed.
        self._git = git
        self.stats = files.FileStats(root)
        self.asked_about: set[str] = set()
        self.has_failed_to_read = False

    def list_paths(self, layout: Layout) -> Listing:
        return list_files(self.root, self._git(), layout)

    def read(self, path: str) -> bytes:
        self.asked_about.add(path)
        try:
            return files.read_bytes(self.root, path)
        except UnreadableError:
            self.has_failed_to_read = True
            raise

    def exists(self, path: str) -> bool:
        self.asked_about.add(path)
        return os.path.lexists(self.root / path)

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(self.root / path)

    def is_link(self, path: str) -> bool:
        self.asked_about.add(path)
        return os.path.islink(os.path.join(self.root, path))

    def file_stat(self, path: str) -> files.FileStat | None:
        return self.stats.of(path)

    def entries(self) -> Mapping[str, Entry]:
        return self._entries

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        """What `git add --all` would stage, worked out with no write to the repository."""
        git = self._git()
        if git is None:
            raise RallyError("This needs git, and this is not a git repository.")
        entries = git.index(allow_unmerged=True)
        modes = {path: self._mode(path) for path in git.visible_files() if path not in entries}
        for path, now in git.unstaged_changes().items():
            entries.pop(path, None)
            modes[path] = now.mode if now else self._mode(path)
        return entries | self._hashed(git, {path: mode for path, mode in modes.items() if mode})

    def _mode(self, path: str) -> str | None:
        self.asked_about.add(path)
        file = self.root / path
        if file.is_symlink():
            return SYMLINK_MODE
        if not file.is_file():
            return None
        is_executable = os.name == "posix" and file.stat().st_mode & 0o100
        return "100755" if is_executable else "100644"

    def _hashed(self, git: Git, modes: dict[str, str]) -> dict[str, Entry]:
        ids = git.ids_of_files([path for path, mode in modes.items() if mode not in (SYMLINK_MODE, SUBMODULE_MODE)])
        for path, mode in modes.items():
            if mode == SUBMODULE_MODE:
                ids[path] = git.submodule_head(path)
            elif mode == SYMLINK_MODE:
                ids[path] = git.id_of_content(self._link_target(path))
        return {path: Entry(mode, ids[path]) for path, mode in modes.items()}

    def _link_target(self, path: str) -> bytes:
        """Where links cannot be made, git writes the target into a plain file."""
        self.asked_about.add(path)
        link = self.root / path
        return os.fsencode(os.readlink(link)) if link.is_symlink() else link.read_bytes()
