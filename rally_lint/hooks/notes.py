"""What hooks remember between calls: small files in the project's state folder."""

import os
import time
import zlib
from contextlib import suppress

from rally_lint.disk.atomic import make_ignored_folder, write_atomically

FOLDER = os.path.join(".rally-lint", "hooks")
_KEPT_SECONDS = 7 * 86400


def root_of(path: str) -> str | None:
    """The checkout that holds a path, or outside git the folder with its `.ai`."""
    folders = [path]
    while (parent := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(parent)
    home = os.path.expanduser("~")
    marked = (one for mark in (".git", ".ai") for one in folders if os.path.exists(os.path.join(one, mark)))
    return next((folder for folder in marked if folder != home or folder == path), None)


def name_for(sort: str, *keys: str) -> str:
    return sort + "".join(f"-{zlib.crc32(ascii(key).encode()):08x}" for key in keys)


def stamp_of(path: str | os.PathLike[str]) -> str:
    status = os.stat(path)
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


class Notes:
    """A folder that cannot be written costs the notes, and never the guard."""

    def __init__(self, root: str | None) -> None:
        is_usable = root is not None and not any(
            os.path.islink(os.path.join(root, part)) for part in (os.path.dirname(FOLDER), FOLDER)
        )
        self.folder = os.path.join(root, FOLDER) if root and is_usable else None

    def _path(self, name: str) -> str:
        if self.folder is None:
            raise FileNotFoundError(name)
        return os.path.join(self.folder, name)

    def _prepared(self, name: str) -> str:
        path = self._path(name)
        make_ignored_folder(os.path.dirname(os.path.dirname(path)))
        os.makedirs(os.path.dirname(path), exist_ok=True)
        return path

    def read(self, name: str) -> str | None:
        with suppress(OSError), open(self._path(name), "rb") as file:
            return file.read().decode(errors="surrogateescape")
        return None

    def write(self, name: str, text: str = "") -> None:
        with suppress(OSError):
            write_atomically(self._prepared(name), text.encode(errors="backslashreplace"), durable=False)

    def is_first(self, name: str) -> bool:
        """True for one caller, until the note is forgotten. False if it cannot be kept."""
        with suppress(OSError), open(self._prepared(name), "x"):
            return True
        return False

    def age(self, name: str) -> float | None:
        with suppress(OSError):
            return time.time() - os.stat(self._path(name)).st_mtime
        return None

    def forget(self, name: str) -> None:
        with suppress(OSError):
            os.unlink(self._path(name))

    def names(self, prefix: str) -> list[str]:
        with suppress(OSError):
            return sorted(name for name in os.listdir(self._path("")) if name.startswith(prefix))
        return []

    def forget_old_sessions(self) -> None:
        for name in self.names("session-"):
            if (self.age(name) or 0) > _KEPT_SECONDS:
                self.forget(name)
