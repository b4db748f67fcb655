"""Where the last good copies are.

They are in git's own folder, which `git clean` and a reset leave alone. Where a sandbox forbids writing there, or there
is no git, they are in the project's state folder. Each branch has its own, so that switching branches is no loss.
"""

import os
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from rally_lint.disk.atomic import write_atomically
from rally_lint.disk.editing import state_folder, state_name
from rally_lint.disk.git import Git
from rally_lint.own_files import STATE_FOLDER
from rally_lint.project.project import Project

_IN_GIT = "rally-lint"
_FOLDER = "last-good"
_SUFFIX = ".copy"
# It stands for the branch where a file is the same on all: git ignores it, or there is no git.
_NO_BRANCH = ""
_RENAMED = re.compile(r"^Branch: renamed (\S+) to \S+$", re.MULTILINE)


class CopyFiles:
    def __init__(self, project: Project) -> None:
        self._root = project.root
        self._git = project.git
        self._places = [project.root / STATE_FOLDER / _FOLDER]
        if project.git:
            self._places.insert(0, project.git.folder / _IN_GIT / _FOLDER)

    @cached_property
    def _branch(self) -> str:
        return _branch_of(self._git, "HEAD") if self._git else _NO_BRANCH

    @cached_property
    def _former_names(self) -> list[str]:
        """What the branch was called before, unless another has that name now."""
        git = self._git
        if git is None:
            return []
        log = git.answer(
            "log", "-g", "--no-show-signature", "--format=%gs", "--grep-reflog=^Branch: renamed", "@{0}", "--"
        )
        return [name for name in _RENAMED.findall(log or "") if git.commit(name) is None]

    @cached_property
    def _just_left(self) -> list[str]:
        """A branch that has just been made goes on from the copy of the one that it left."""
        git = self._git
        if git is None:
            return []
        left = git.commit("@{-1}")
        return [_branch_of(git, "@{-1}")] if left and left == git.commit("HEAD") else []

    def _present(self, path: str, branches: list[str]) -> list[Path]:
        files = (place / state_name(branch) / f"{path}{_SUFFIX}" for branch in branches for place in self._places)
        return [file for file in dict.fromkeys(files) if file.is_file()]

    def _own(self, path: str) -> list[Path]:
        files = self._present(path, [self._branch, _NO_BRANCH])
        if not files:
            files = self._present(path, self._former_names)
        return files

    def of(self, path: str) -> list[Path]:
        """The copies of a file that hold for this branch."""
        files = self._own(path)
        if not files:
            files = self._present(path, self._just_left)
        return files

    def paths(self) -> list[str]:
        """The files that have one."""
        branches = [self._branch, _NO_BRANCH, *self._former_names, *self._just_left]
        folders = [place / state_name(branch) for branch in branches for place in self._places]
        return sorted({path for folder in folders for path, _ in _copies_in(folder)})

    def on_any_branch(self) -> list[tuple[str, Path]]:
        """Each copy, with the path that it is a copy of."""
        return [copy for place in self._places for folder in place.glob("*") for copy in _copies_in(folder)]

    def write(self, path: str, data: bytes) -> None:
        """It takes the place of the branch's other copies of the file, so it must have all that they have."""
        is_ignored = self._git is not None and bool(self._git.ignores([path]))
        name = f"{state_name(_NO_BRANCH if is_ignored else self._branch)}/{path}{_SUFFIX}"
        outdated = self._own(path)
        state_folder(self._root)
        written = self._places[0] / name
        try:
            write_atomically(written, data, durable=False)
        except OSError:
            written = self._places[-1] / name
            write_atomically(written, data, durable=False)
        for file in outdated:
            if file != written:
                with suppress(OSError):
                    file.unlink()

    def folders_in_every_worktree(self) -> list[Path]:
        """All the folders in which rally-lint keeps anything for this repository."""
        folders = [self._root / STATE_FOLDER]
        git = self._git
        if git:
            common = self._root / (git.answer("rev-parse", "--git-common-dir") or "")
            listed = os.fsdecode(git.output("worktree", "list", "--porcelain")).split("\n")
            roots = [Path(line.removeprefix("worktree ")) for line in listed if line.startswith("worktree ")]
            folders += [
                common / _IN_GIT,
                *common.glob(f"worktrees/*/{_IN_GIT}"),
                *(one / STATE_FOLDER for one in roots),
            ]
        return list(
            dict.fromkeys(folder.resolve() for folder in folders if folder.is_dir() and not folder.is_symlink())
        )

    @property
    def folder_in_git(self) -> Path | None:
        return self._git.folder / _IN_GIT if self._git else None


def _branch_of(git: Git, head: str) -> str:
    """Its full name, or the commit where there is no branch."""
    name = git.answer("symbolic-ref", "-q", head)
    if name is None:
        name = git.answer("rev-parse", "--symbolic-full-name", head)
    if name == "HEAD":
        name = git.commit(head)
    return name or _NO_BRANCH


def stored_copies(folder: Path) -> dict[Path, str]:
    """In one of `folders_in_every_worktree`, each copy with the path that it is a copy of."""
    return {file: path for branch in (folder / _FOLDER).glob("*") for path, file in _copies_in(branch)}


def _copies_in(folder: Path) -> list[tuple[str, Path]]:
    files = folder.rglob(f"*{_SUFFIX}")
    return [(file.relative_to(folder).as_posix().removesuffix(_SUFFIX), file) for file in files]
