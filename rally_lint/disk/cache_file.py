"""The files in which a project's results are kept between runs. Every fault here only costs time."""

import hashlib
import marshal
import os
import stat
import sys
import time
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from rally_lint import layout, resources
from rally_lint.disk.atomic import write_atomically
from rally_lint.disk.files import FileStat

MARKER = f"{layout.CACHE_FOLDER}/.gitignore"
RESULTS = f"{layout.CACHE_FOLDER}/results"
LAST_RUN = f"{layout.CACHE_FOLDER}/last-run"
FILES = (MARKER, RESULTS, LAST_RUN)
_LIBRARIES = ("markdown_it", "jsonschema", "referencing", "yaml")
_MAX_BYTES = 512 * 1024 * 1024
_SEAL_BYTES = 32
# A write that is under way has already set the file's times, and some file systems count in whole seconds.
_SETTLING_NS = 2_000_000_000


@cache
def _program() -> list[object]:
    """Tells one build from another, which a version number does not when it is installed from git."""
    found: list[object] = [sys.version]
    tops = (os.path.dirname(resources.__file__), resources.SCHEMAS, resources.TEMPLATES)
    paths = [spec.origin for name in _LIBRARIES if (spec := PathFinder.find_spec(name)) and spec.origin]
    waiting = [os.fspath(top) for top in tops]
    while waiting:
        for entry in os.scandir(waiting.pop()):
            if entry.name not in ("__pycache__", "_data"):
                (waiting if entry.is_dir() else paths).append(entry.path)
    for path in sorted(paths):
        status = os.stat(path)
        found.append((path, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return found


class CacheFile:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._owner = b""
        with suppress(OSError):
            self._owner = ascii((os.fspath(root), getattr(os, "getuid", int)(), _program())).encode()

    def _read(self, path: str) -> tuple[bytes, os.stat_result]:
        """Follows no link, and waits on no pipe."""
        status = os.lstat(self.root / path)
        if os.path.islink(self.root / layout.CACHE_FOLDER) or not stat.S_ISREG(status.st_mode):
            raise OSError
        with open(self.root / path, "rb") as file:
            return file.read(min(status.st_size, _MAX_BYTES)), status

    def _seal(self, data: bytes | memoryview) -> bytes:
        """Covers the marker's inode and change time, which no commit or archive can set. So a copy is never trusted."""
        marker, status = self._read(MARKER)
        if not (self._owner and marker.endswith(b"\n*\n")):
            raise OSError
        seal = hashlib.sha256(b"%b %d %d %b" % (marker, status.st_ino, status.st_ctime_ns, self._owner))
        seal.update(data)
        return seal.digest()

    def load(self, path: str) -> Any:
        """None if there is nothing to trust."""
        with suppress(OSError):
            content = memoryview(self._read(path)[0])
            if content[:_SEAL_BYTES] == self._seal(content[_SEAL_BYTES:]):
                return marshal.loads(content[_SEAL_BYTES:])
        return None

    def prepare(self) -> None:
        """Raises `OSError` if the cache cannot be written."""
        if os.path.islink(self.root / layout.CACHE_FOLDER):
            raise OSError
        try:
            self._seal(b"")
        except OSError:
            marker = f"# The cache of rally-lint, which is safe to delete. {os.urandom(16).hex()}\n*\n"
            write_atomically(self.root / MARKER, marker.encode(), durable=False)

    def settled(self, stamps: set[FileStat], started: float) -> set[FileStat]:
        """The stamps, taken since the monotonic time `started`, that any later edit is sure to change."""
        folder = self.root / layout.CACHE_FOLDER
        # Only a folder of our own may be touched.
        self._seal(b"")
        # This reads the file system's own clock. One that keeps no change time, such as FAT, answers with the past.
        os.utime(folder, (0, 0))
        probe = os.stat(folder)
        os.utime(folder)
        horizon = probe.st_ctime_ns - int((time.monotonic() - started) * 1e9) - _SETTLING_NS
        return {stamp for stamp in stamps if stamp[0] == probe.st_dev and stamp[1] < horizon}

    def save(self, path: str, value: Any) -> None:
        data = marshal.dumps(value)
        # It quotes files that others may not be allowed to read.
        write_atomically(self.root / path, self._seal(data) + data, durable=False, mode=0o600)
