"""Reads files without leaving the repository, hanging on a pipe or loading more than the limit."""

import errno
import os
import stat
from pathlib import Path

from rally_lint.errors import UnreadableError
from rally_lint.text import limits

# Device, change time, inode, size and modification time. No program can set the change time.
FileStat = tuple[int, int, int, int, int]
_RELINK = "Point the link at a file in the repository, or replace it with the file."


def resolve_inside(root: Path, path: str) -> str:
    """The real location of a path. Raises `FileNotFoundError` if there is not even a link."""
    full = os.path.join(root, path)
    if _leads_straight_down(os.fspath(root), path):
        return full
    real = os.path.realpath(full)
    if real != os.fspath(root) and not real.startswith(os.path.join(root, "")):
        raise UnreadableError("it is a symbolic link that leads out of the repository", _RELINK)
    return real


def _leads_straight_down(root: str, path: str) -> bool:
    """Whether a path is written plainly and has no link on its way. That is much quicker to see than to resolve it."""
    if os.name != "posix":
        return False
    reached = root
    for name in path.split("/"):
        reached = f"{reached}/{name}"
        if name in ("", ".", "..") or os.path.islink(reached):
            return False
    return True


def read_bytes(root: Path, path: str) -> bytes:
    """Raises `FileNotFoundError` if nothing is there, and `UnreadableError` for any other problem."""
    real = resolve_inside(root, path)
    try:
        status = os.stat(real)
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError("it is not a regular file", "Replace it with a file.")
        if status.st_size > limits.MAX_BYTES:
            raise limits.too_large()
        with open(real, "rb", buffering=0) as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        if os.path.islink(os.path.join(root, path)):
            raise UnreadableError("it is a broken symbolic link", _RELINK) from None
        raise FileNotFoundError(path) from None
    except OSError as error:
        if error.errno == errno.ELOOP:
            raise UnreadableError("it is a symbolic link that loops", _RELINK) from None
        raise UnreadableError(
            f"it cannot be read ({error.strerror})", "Give this user permission to read it."
        ) from None


def is_absent(root: Path, path: str) -> bool:
    """False also where that cannot be told, as in a closed folder."""
    try:
        os.lstat(root / path)
    except (OSError, ValueError) as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


class FileStats:
    """Tells cheaply that a file, or a folder's list of names, is as it was."""

    def __init__(self, root: Path) -> None:
        self._root = os.path.join(root, "")
        self._is_plain = {"": os.name == "posix"}
        self.taken: dict[str, FileStat] = {}

    def _is_plain_folder(self, folder: str) -> bool:
        if folder not in self._is_plain:
            is_link = os.path.islink(self._root + folder)
            self._is_plain[folder] = not is_link and self._is_plain_folder(folder.rpartition("/")[0])
        return self._is_plain[folder]

    def of(self, path: str) -> FileStat | None:
        """None where only the content can tell: behind a link, and on Windows, which gives no change time."""
        try:
            status = os.lstat(self._root + path)
        except (OSError, ValueError):
            return None
        is_plain = stat.S_IFMT(status.st_mode) in (stat.S_IFREG, stat.S_IFDIR)
        if not (is_plain and self._is_plain_folder(path.rpartition("/")[0])):
            return None
        self.taken[path] = status.st_dev, status.st_ctime_ns, status.st_ino, status.st_size, status.st_mtime_ns
        return self.taken[path]
