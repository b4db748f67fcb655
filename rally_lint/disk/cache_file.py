"""The files in which a project's results are kept between runs. Every problem here only costs time."""

import hashlib
import marshal
import os
import stat
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from rally_lint.disk.atomic import write_atomically
from rally_lint.disk.build import build_key
from rally_lint.disk.files import FileStat
from rally_lint.own_files import CACHE_FOLDER

MARKER = f"{CACHE_FOLDER}/.gitignore"
RESULTS = f"{CACHE_FOLDER}/results"
LAST_RUN = f"{CACHE_FOLDER}/last-run"
PAST = f"{CACHE_FOLDER}/past"
FILES = (MARKER, RESULTS, LAST_RUN, PAST)
# No code in these folders decides what is stored here.
_NO_PART_IN_RESULTS = ("hooks", "lsp", "mcp", "site", "coord", "authoring", "installing", "redis", "dialects")
_MAX_BYTES = 512 * 1024 * 1024
_CHECKSUM_BYTES = 32
# A write that is under way has already set the file's times, and some file systems count in whole seconds.
_SETTLING_NS = 2_000_000_000


class CacheFile:
    def __init__(self, root: Path) -> None:
        self.root = root

    def _read(self, path: str) -> tuple[bytes, os.stat_result]:
        """Follows no link, and waits on no pipe."""
        status = os.lstat(self.root / path)
        if os.path.islink(self.root / CACHE_FOLDER) or not stat.S_ISREG(status.st_mode):
            raise OSError
        with open(self.root / path, "rb") as file:
            return file.read(min(status.st_size, _MAX_BYTES)), status

    def _checksum(self, data: bytes | memoryview) -> bytes:
        """Covers the marker's inode and change time, which no commit or archive can set. So a copy is never trusted.

        Raises `OSError` if the folder is not ours.
        """
        marker, status = self._read(MARKER)
        if not marker.endswith(b"\n*\n"):
            raise OSError
        user = os.getuid() if hasattr(os, "getuid") else 0
        owner = ascii((os.fspath(self.root), user, build_key(_NO_PART_IN_RESULTS))).encode()
        # The data only has to be told from damaged data, and a CRC does that in a third of the time.
        content = b"%d %d" % (len(data), zlib.crc32(data))
        return hashlib.sha256(b"%b %d %d %b %b" % (marker, status.st_ino, status.st_ctime_ns, owner, content)).digest()

    def load(self, path: str) -> Any:
        """None if there is nothing to trust."""
        with suppress(OSError):
            content = memoryview(self._read(path)[0])
            checksum, data = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
            if checksum == self._checksum(data):
                return marshal.loads(data)
        return None

    def prepare(self) -> None:
        """Raises `OSError` if the cache cannot be written."""
        if os.path.islink(self.root / CACHE_FOLDER):
            raise OSError
        try:
            self._checksum(b"")
        except OSError:
            marker = f"# The cache of rally-lint, which is safe to delete. {os.urandom(16).hex()}\n*\n"
            write_atomically(self.root / MARKER, marker.encode(), durable=False)

    def settled(self, stats: set[FileStat], started: float) -> set[FileStat]:
        """The stats, taken since the monotonic time `started`, that any later edit is sure to change."""
        folder = self.root / CACHE_FOLDER
        # Only a folder of our own may be touched.
        self._checksum(b"")
        # This reads the file system's own clock. One that keeps no change time, such as FAT, answers with the past.
        os.utime(folder, (0, 0))
        now = os.stat(folder)
        os.utime(folder)
        horizon = now.st_ctime_ns - int((time.monotonic() - started) * 1e9) - _SETTLING_NS
        return {one for one in stats if one[0] == now.st_dev and one[1] < horizon}

    def save(self, path: str, value: Any) -> None:
        data = marshal.dumps(value)
        # It quotes files that others may not be allowed to read.
        write_atomically(self.root / path, self._checksum(data) + data, durable=False, mode=0o600)
