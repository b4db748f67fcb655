"""What the hook remembers between calls: small files in the project's state folder. It imports only light modules."""

import os
import time
import zlib
from contextlib import suppress

from rally_lint.disk.atomic import make_ignored_folder, write_atomically
from rally_lint.own_files import STATE_FOLDER
from rally_lint.text.secrets import masked

FOLDER = f"{STATE_FOLDER}/hooks"
# The hook's latest failure, for `doctor`. Released versions wrote it under this name.
LAST_ERROR = "trouble"
# Notes whose names begin with this are forgotten after a week.
SESSION = "session"
# News of lost entries, while there is any.
LOSS_NEWS = "loss-news"
# How often the hook asks a shared channel's server.
ASK_EVERY_SECONDS = 5
_KEPT_SECONDS = 7 * 86400


def name_for(prefix: str, *keys: str) -> str:
    return prefix + "".join(f"-{zlib.crc32(ascii(key).encode()):08x}" for key in keys)


def firing_note(host_id: str, *, is_guard: bool) -> str:
    """Its age tells `doctor` when the host last called the hook: before a tool, or for another event."""
    return f"guarded-{host_id}" if is_guard else f"fired-{host_id}"


def file_stat(path: str) -> str:
    """It changes whenever the file does. Empty if there is no such file."""
    try:
        stat = os.stat(path)
    except OSError:
        return ""
    return f"{stat.st_ino} {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"


class Notes:
    """A folder that cannot be written costs the notes, and never the guard."""

    def __init__(self, root: str | None) -> None:
        self.folder: str | None = None
        if root and not any(os.path.islink(os.path.join(root, part)) for part in (STATE_FOLDER, FOLDER)):
            self.folder = os.path.join(root, FOLDER)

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

    def lines(self, name: str) -> list[str]:
        text = self.read(name) or ""
        return [line for line in text.split("\n") if line]

    def write(self, name: str, text: str = "", *, mode: int = 0o666) -> None:
        content = masked(text).encode(errors="backslashreplace")
        with suppress(OSError):
            write_atomically(self._prepared(name), content, durable=False, mode=mode)

    def add_lines(self, name: str, *lines: str) -> None:
        """Each line is kept once."""
        if lines:
            self.write(name, "\n".join(dict.fromkeys([*self.lines(name), *lines])))

    def is_first(self, name: str) -> bool:
        """True for one caller, until the note is forgotten. False if it cannot be kept."""
        with suppress(OSError), open(self._prepared(name), "x"):
            return True
        return False

    def age(self, name: str) -> float | None:
        with suppress(OSError):
            return time.time() - os.stat(self._path(name)).st_mtime
        return None

    def is_younger(self, name: str, seconds: float) -> bool:
        age = self.age(name)
        # The file system's clock may be a little ahead of ours. Further ahead, ours has been set back.
        return age is not None and -1 < age < seconds

    def forget(self, name: str) -> None:
        with suppress(OSError):
            os.unlink(self._path(name))

    def names(self, prefix: str) -> list[str]:
        with suppress(OSError):
            return sorted(name for name in os.listdir(self._path("")) if name.startswith(prefix))
        return []

    def forget_old_sessions(self) -> None:
        for name in self.names(f"{SESSION}-"):
            age = self.age(name)
            if age is not None and age > _KEPT_SECONDS:
                self.forget(name)
