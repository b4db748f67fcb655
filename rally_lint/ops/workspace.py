"""The project of a server that runs outside its agent's sandbox, and the bounds that it keeps to."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rally_lint.coord.checkouts import Checkouts, checkouts_of, git_folders
from rally_lint.coord.location import LOCAL_CHANNEL, given_address, is_shared, locate_folder
from rally_lint.disk.confinement import writing_only_where
from rally_lint.errors import RallyError
from rally_lint.project.root import find_marked_root, find_root
from rally_lint.text.wording import quote

_OUR_GIT_FOLDER = "rally-lint"


class Workspace:
    """A checkout, with the other worktrees of its repository."""

    def __init__(self, start: Path) -> None:
        root = find_marked_root(start)
        if root is None:
            raise RallyError(
                f"The server was started in {quote(str(start), 200)}, which is in no project. "
                "Start the agent in a repository, or register the server as `rally-lint mcp --project FOLDER`."
            )
        self.start = start.resolve()
        self.root = Path(root)

    def folder(self, given: str | None) -> Path:
        """The folder that a call works in. A repository inside this one is another project."""
        if given is None:
            return self.start
        folder = Path(os.path.realpath(self.start / given))
        if not folder.is_dir() or Path(find_root(folder)) not in _worktrees(checkouts_of(self.root)):
            raise RallyError(
                f"{quote(given, 200)} is no folder of {quote(str(self.root), 200)} or of its worktrees. "
                "Correct `workdir`, or leave it out."
            )
        return folder

    def file(self, given: str, folder: Path) -> Path:
        """A path in the checkout of `folder`. Results give paths from the root, so those are understood too."""
        root = Path(find_root(folder))
        path = Path(os.path.normpath(folder / given))
        if not os.path.lexists(path) and os.path.lexists(root / given):
            path = Path(os.path.normpath(root / given))
        if not Path(os.path.realpath(path)).is_relative_to(root):
            raise RallyError(
                f"{quote(given, 200)} leads out of {quote(str(root), 200)}. "
                "Give a path inside it, or name another worktree with `workdir`."
            )
        return path

    def pattern(self, given: str, folder: Path) -> str:
        """A path or a glob that need not exist yet. It begins at the root if only the root has its first part."""
        root, first = Path(find_root(folder)), given.partition("/")[0]
        if not os.path.lexists(folder / first) and os.path.lexists(root / first):
            return f"{os.path.relpath(root, folder)}/{given}"
        return given

    @contextmanager
    def confined(self) -> Iterator[None]:
        """Any write but to a worktree or the channel fails. Git's own files are out too, since git runs some."""
        checkouts = checkouts_of(self.root)
        worktrees = _worktrees(checkouts)
        others = _channel_folders(checkouts)
        if checkouts.git_folder:
            others.append(checkouts.git_folder / _OUR_GIT_FOLDER)

        def may_write(path: Path) -> bool:
            # Making a folder may mean making its parents.
            if any(path.is_relative_to(folder) or _is_missing_parent(path, folder) for folder in others):
                return True
            inside = [path.relative_to(folder) for folder in worktrees if path.is_relative_to(folder)]
            return any(".git" not in map(str.lower, one.parts) for one in inside)

        with writing_only_where(may_write):
            if checkouts.git_folder:
                _keep_notes_in(checkouts.git_folder / _OUR_GIT_FOLDER)
            yield


def _worktrees(checkouts: Checkouts) -> list[Path]:
    """A bare repository's own folder is none."""
    if checkouts.git_folder is None:
        return [checkouts.root]
    return [one for one in checkouts.all if git_folders(one)[1] == checkouts.git_folder]


def _channel_folders(checkouts: Checkouts) -> list[Path]:
    """The usual one is not followed if it is a link, which a commit or a sandboxed agent could have made."""
    given = given_address(checkouts)
    if is_shared(checkouts, given):
        return []
    folder = Path(locate_folder(checkouts, given).address)
    if given is None and folder == checkouts.main / LOCAL_CHANNEL:
        return [folder]
    return [Path(os.path.realpath(folder))]


def _is_missing_parent(path: Path, folder: Path) -> bool:
    return folder.is_relative_to(path) and not path.exists()


def _keep_notes_in(folder: Path) -> None:
    """The notes that save work usually go to the temporary folder, which is out of bounds."""
    with suppress(OSError):
        folder.mkdir(exist_ok=True)
        os.environ["TMPDIR"] = str(folder)
