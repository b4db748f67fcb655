"""An exclusive lock that the system frees when its holder dies.

It is `flock` on a file that is never removed, because that is what build-loop takes. Locking libraries delete or
truncate the file, after which two programs can each hold "the" lock.
"""

import errno
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rally_lint.errors import RallyError

WAIT_SECONDS = 30.0
_BUSY = (errno.EAGAIN, errno.EACCES, errno.EDEADLK)

if sys.platform == "win32":
    import msvcrt

    def _take(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _take(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def locked(path: "os.PathLike[str] | str", wait: float = WAIT_SECONDS) -> Iterator[None]:
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0), 0o644)
    try:
        deadline = time.monotonic() + wait
        while not _try(descriptor):
            if time.monotonic() > deadline:
                raise RallyError(f"Another process has held {os.fspath(path)} for {wait:g} s. Stop it, or try again.")
            time.sleep(0.004)
        yield
    finally:
        os.close(descriptor)


def _try(descriptor: int) -> bool:
    try:
        _take(descriptor)
    except OSError as error:
        if error.errno not in _BUSY:
            raise
        return False
    return True
