"""What a clone remembers of a server, such as the last event that it saw there. That is how it notices a loss."""

import os
from collections.abc import Sequence
from contextlib import suppress

from rally_lint.channel import data
from rally_lint.channel.data import Json
from rally_lint.disk.atomic import write_atomically


class CloneNotes:
    """A note goes to the first of `folders` that can be written, since a sandbox may forbid some."""

    def __init__(self, folders: Sequence[str], prefix: str) -> None:
        self._folders = folders
        self._prefix = prefix

    def read(self, name: str) -> Json:
        """The newest copy. Empty if there is none."""
        copies = []
        for path in self._paths(name):
            with suppress(OSError), open(path, "rb") as file:
                copies.append((os.fstat(file.fileno()).st_mtime_ns, file.read()))
        if not copies:
            return {}
        return data.parsed(max(copies)[1]) or {}

    def write(self, name: str, note: Json) -> None:
        for path in self._paths(name):
            with suppress(OSError):
                write_atomically(path, data.encoded(note), durable=False)
                return

    def forget(self, name: str) -> None:
        for path in self._paths(name):
            with suppress(OSError):
                os.unlink(path)

    def _paths(self, name: str) -> list[str]:
        return [os.path.join(folder, f"{self._prefix}-{name}.json") for folder in self._folders]
