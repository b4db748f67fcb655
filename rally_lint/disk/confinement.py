"""Keeps the writes of one thread inside some folders, whichever code makes them and wherever links lead.

Python announces each write to its audit hooks before it happens, so this one check also covers locks, caches and
temporary files. It does not see what a child process writes, or a link that is swapped in after the check.
"""

import errno
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

_WRITING_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# For each event, the positions of the paths that it changes.
_CHANGED_PATHS = {
    "open": (0,),
    "os.chmod": (0,),
    "os.link": (0, 1),
    "os.mkdir": (0,),
    "os.remove": (0,),
    "os.rename": (0, 1),
    "os.rmdir": (0,),
    "os.symlink": (1,),
    "os.truncate": (0,),
    "os.utime": (0,),
}
_may_write: ContextVar[Callable[[Path], bool] | None] = ContextVar("may_write", default=None)


class OutsideError(PermissionError):
    """An `OSError`, so that a cache which cannot be kept costs only time, as it does on a read-only disk."""


@contextmanager
def writing_only_where(may_write: Callable[[Path], bool]) -> Iterator[None]:
    """`may_write` is asked about each real path."""
    _listen()
    token = _may_write.set(may_write)
    try:
        yield
    finally:
        _may_write.reset(token)


@cache
def _listen() -> None:
    """Once, since an audit hook cannot be removed."""
    sys.addaudithook(_check)


def _check(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _CHANGED_PATHS:
        return
    may_write = _may_write.get()
    if may_write is None or (event == "open" and not arguments[2] & _WRITING_FLAGS):
        return
    for position in _CHANGED_PATHS[event]:
        # A descriptor was checked when it was opened.
        if isinstance(arguments[position], int):
            continue
        path = os.fsdecode(arguments[position])
        if path != os.devnull and not may_write(Path(os.path.realpath(path))):
            raise OutsideError(errno.EACCES, "it leads out of the project and its channel", path)
