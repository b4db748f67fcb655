"""Disposable notes that save work, kept outside every project so that reading changes nothing there."""

import hashlib
import json
import os
import stat
from contextlib import suppress
from typing import Any

from rally_lint import __version__
from rally_lint.disk.atomic import write_atomically


def private_folder() -> str | None:
    """In the temporary folder, which sandboxes allow. None if someone else could write there."""
    user = os.getuid() if hasattr(os, "getuid") else None
    folder = os.path.join(os.environ.get("TMPDIR") or os.environ.get("TEMP") or "/tmp", f"rally-lint-{user or 0}")
    try:
        with suppress(FileExistsError):
            os.mkdir(folder, 0o700)
        status = os.lstat(folder)
    except OSError:
        return None
    is_mine = user is None or (status.st_uid == user and not status.st_mode & 0o077)
    return folder if is_mine and stat.S_ISDIR(status.st_mode) else None


def _path(key: str) -> str | None:
    folder = private_folder()
    return folder and os.path.join(folder, hashlib.sha256(ascii((__version__, key)).encode()).hexdigest()[:32])


def recall(key: str) -> Any:
    """None if there is no such note, or it is damaged."""
    try:
        with open(_path(key) or "", "rb") as file:
            checksum, _, data = file.read().partition(b"\n")
    except OSError:
        return None
    return json.loads(data) if checksum == hashlib.sha256(data).hexdigest().encode() else None


def remember(key: str, value: Any) -> None:
    data = json.dumps(value).encode()
    if path := _path(key):
        with suppress(OSError):
            write_atomically(path, hashlib.sha256(data).hexdigest().encode() + b"\n" + data, durable=False)
