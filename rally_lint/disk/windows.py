"""Two things that only Windows refuses: changing a file that is open elsewhere, and a file named as a device."""

import errno
import os
import sys
import time
from collections.abc import Callable

# The hook loads this module, and importing `typing` would cost each call a few milliseconds.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    T = TypeVar("T")

IS_WINDOWS = sys.platform == "win32"
WAIT_SECONDS = 3.0
_PAUSE_SECONDS = 0.01
_DEVICES = {"con", "prn", "aux", "nul", "conin$", "conout$"}
_PORTS = {f"{port}{digit}" for port in ("com", "lpt") for digit in "0123456789¹²³"}


class FileInUseError(PermissionError):
    pass


def when_free(path: str | os.PathLike[str], action: "Callable[[], T]") -> "T":
    """Does something to a file, and waits while an editor, a virus scanner or another reader has it open."""
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            return action()
        except PermissionError:
            if not IS_WINDOWS:
                raise
            if time.monotonic() > deadline:
                # Windows gives one error for both causes.
                reason = "Another program keeps this file open, or you may not use it"
                raise FileInUseError(errno.EACCES, reason, os.fspath(path)) from None
        time.sleep(_PAUSE_SECONDS)


def is_device(name: str) -> bool:
    """Whatever its extension, a file named `nul` swallows what is written to it."""
    stem = name.partition(".")[0].rstrip(" ").lower()
    return IS_WINDOWS and (stem in _DEVICES or stem in _PORTS)
