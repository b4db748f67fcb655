"""Disposable notes that save work, kept outside every project so that reading changes nothing there.

A note is read only by the build that wrote it, since another might have come to another result.
"""

import hashlib
import json
import os
import stat
from contextlib import suppress
from typing import Any

from rally_lint.disk.atomic import write_atomically
from rally_lint.disk.build import build_key
from rally_lint.text.keys import key_of

# Notes say what a configuration, a coord file, a channel's log or a command line holds. These have no part in that.
_NO_PART_IN_NOTES = (
    *("hooks", "lsp", "mcp", "site", "report"),
    *("lint", "review", "memory", "authoring", "history"),
)


def private_folder() -> str | None:
    """In the temporary folder, which sandboxes allow. None if someone else could write there."""
    user = os.getuid() if hasattr(os, "getuid") else None
    temporary = os.environ.get("TMPDIR") or os.environ.get("TEMP") or "/tmp"
    folder = os.path.join(temporary, f"rally-lint-{user or 0}")
    try:
        with suppress(FileExistsError):
            os.mkdir(folder, 0o700)
        status = os.lstat(folder)
    except OSError:
        return None
    is_mine = user is None or (status.st_uid == user and not status.st_mode & 0o077)
    return folder if is_mine and stat.S_ISDIR(status.st_mode) else None


def _path(key: str) -> str:
    folder = private_folder()
    if folder is None:
        raise PermissionError("There is no private folder for notes.")
    return os.path.join(folder, key_of(build_key(_NO_PART_IN_NOTES), key))


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()


def recall(key: str) -> Any:
    """None if there is no such note, or it is damaged."""
    try:
        with open(_path(key), "rb") as file:
            checksum, _, data = file.read().partition(b"\n")
    except OSError:
        return None
    return json.loads(data) if checksum == _checksum(data) else None


def remember(key: str, value: Any) -> None:
    data = json.dumps(value).encode()
    with suppress(OSError):
        write_atomically(_path(key), _checksum(data) + b"\n" + data, durable=False)
