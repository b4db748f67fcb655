"""Writes a file so that a reader sees all of the old content or all of the new."""

import os
import stat
from contextlib import suppress

from rally_lint.disk.windows import when_free

StrPath = str | os.PathLike[str]


def write_atomically(path: StrPath, data: bytes, *, durable: bool = True, mode: int = 0o666) -> None:
    """`mode` is for a new file; an old one keeps its own. `durable` waits for the disk, which a cache need not do."""
    temporary = _written_beside(path, data, durable, mode)
    try:
        with suppress(FileNotFoundError):
            os.chmod(temporary, stat.S_IMODE(os.stat(path).st_mode))
        when_free(path, lambda: os.replace(temporary, path))
    except BaseException:
        with suppress(OSError):
            os.unlink(temporary)
        raise


def create_atomically(path: StrPath, data: bytes) -> bool:
    """False if the file exists. Of several callers at once, one wins."""
    temporary = _written_beside(path, data, True)
    try:
        os.link(temporary, path)
    except OSError:
        # Some file systems have no hard links.
        if os.path.lexists(path):
            return False
        os.rename(temporary, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)
    return True


def _written_beside(path: StrPath, data: bytes, durable: bool, mode: int = 0o666) -> str:
    folder, name = os.path.split(os.path.abspath(path))
    os.makedirs(folder, exist_ok=True)
    temporary = os.path.join(folder, f".{name[:100]}.tmp.{os.getpid()}.{os.urandom(4).hex()}")
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            if durable:
                os.fsync(file.fileno())
    except BaseException as error:
        with suppress(OSError):
            os.unlink(temporary)
        if isinstance(error, OSError):
            error.filename = os.fspath(path)
        raise
    return temporary


def make_ignored_folder(folder: StrPath) -> None:
    """A folder that git ignores through a `.gitignore` of its own."""
    marker = os.path.join(folder, ".gitignore")
    if not os.path.exists(marker):
        write_atomically(marker, b"*\n", durable=False)
