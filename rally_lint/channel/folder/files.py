"""Reads and writes the files of a channel's folder, which other programs use at the same time."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO

from rally_lint.channel import data
from rally_lint.channel.data import Json
from rally_lint.channel.types import ChannelUnavailable, DamagedError
from rally_lint.disk.atomic import make_ignored_folder, write_atomically
from rally_lint.disk.locking import locked
from rally_lint.disk.windows import FileInUseError, is_device, when_free
from rally_lint.text.wording import printable

MAX_RECORD_BYTES = 1024 * 1024
_MAX_SALVAGE_TRIES = 50
# Without O_NONBLOCK, a named pipe in a file's place would hang the reader.
_READ_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class Folder:
    """Names are relative to it, with `/`. With `ignores_itself`, the first write hides it from git."""

    def __init__(self, path: str, *, ignores_itself: bool = False, spare_folder: str | None = None) -> None:
        self.path = path
        self.spare_folder = spare_folder
        self.ignores_itself = ignores_itself

    def open(self, name: str) -> BinaryIO:
        """Raises `OSError`, which is `FileNotFoundError` only if there is not even a link."""
        with self._reading(name) as path:
            return when_free(path, lambda: open(path, "rb", opener=_open_regular_file))

    def names(self, inner_folder: str = "") -> list[str]:
        try:
            with self._reading(inner_folder) as path:
                names = os.listdir(path)
        except FileNotFoundError:
            return []
        except OSError as error:
            raise unreadable(error) from None
        return sorted(name for name in names if not name.startswith("."))

    def read(self, name: str) -> bytes | None:
        """A small file, or None if it is absent. Raises `DamagedError`."""
        try:
            with self.open(name) as file:
                return file.read(MAX_RECORD_BYTES)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise DamagedError(f"{name} cannot be read ({error.strerror})") from None

    def read_object(self, name: str) -> Json:
        """Empty if the file is absent. Raises `DamagedError`."""
        content = self.read(name)
        if content is None:
            return {}
        value = data.parsed(content)
        if value is None:
            raise DamagedError(f"{data.text(name)} is damaged")
        return value

    def read_object_if_whole(self, name: str) -> Json:
        """Empty if the file is absent or damaged."""
        try:
            return self.read_object(name)
        except DamagedError:
            return {}

    def write(self, name: str, content: bytes) -> None:
        with self._writing(name) as path:
            write_atomically(path, content, durable=False)

    def append_line(self, name: str, line: bytes) -> None:
        with self._writing(name) as path, when_free(path, lambda: open(path, "a+b", buffering=0)) as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(size - 1, 0))
            content = line + b"\n"
            if size > 0 and file.read(1) != b"\n":
                # A writer died mid-line, and its torn line must not swallow this one.
                content = b"\n" + content
            written = file.write(content)
            if written != len(content):
                if os.fstat(file.fileno()).st_size == size + written:
                    file.truncate(size)
                raise OSError(0, "only part of a record fitted")

    def rename(self, name: str, new_name: str) -> None:
        with self._writing(name) as path:
            when_free(path, lambda: os.rename(path, os.path.join(self.path, new_name)))

    def delete(self, name: str) -> None:
        with self._writing(name) as path, suppress(FileNotFoundError):
            when_free(path, lambda: os.unlink(path))

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        with ExitStack() as stack:
            with self._writing(name) as path:
                stack.enter_context(locked(path))
            yield

    @contextmanager
    def _reading(self, name: str) -> Iterator[str]:
        path = os.path.join(self.path, name).rstrip(os.sep)
        try:
            yield path
        except FileNotFoundError:
            if os.path.islink(path):
                raise OSError(0, "it is a broken symbolic link", path) from None
            raise

    @contextmanager
    def _writing(self, name: str) -> Iterator[str]:
        path = os.path.join(self.path, name)
        try:
            if self.ignores_itself:
                make_ignored_folder(self.path)
            os.makedirs(os.path.dirname(path), exist_ok=True)
            yield path
        except FileInUseError as error:
            raise ChannelUnavailable(f"{error.strerror}: {printable(path)}. Close it there, and try again.") from None
        except OSError as error:
            raise ChannelUnavailable(
                f"The channel could not be written ({error.strerror}). Allow writing to {printable(self.path)}, "
                "and make sure that its disk has room. Every worktree must use this one folder."
            ) from None


def stored_name(name: str) -> str:
    """The name of a tool's or a session's file. No cleaned name starts with `_`, so that sets a device's name apart."""
    cleaned = data.file_name(name)
    return f"_{cleaned}" if is_device(cleaned) else cleaned


def _open_regular_file(path: str, _flags: int) -> int:
    """A pipe or a device would read as an empty file."""
    descriptor = os.open(path, _READ_FLAGS)
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise OSError(0, "it is not a regular file", path)
    return descriptor


def unreadable(error: OSError) -> ChannelUnavailable:
    return ChannelUnavailable(f"{error.filename} cannot be read ({error.strerror})")


def lines_of(file: BinaryIO) -> Iterator[tuple[bytes, int]]:
    """Each line with its true length. One that is too long comes cut, and so does not parse."""
    while line := file.readline(MAX_RECORD_BYTES):
        length = len(line)
        part = line
        while len(part) == MAX_RECORD_BYTES and not part.endswith(b"\n"):
            part = file.readline(MAX_RECORD_BYTES)
            length += len(part)
        if length > len(line):
            line = line[:100] + b"\n"
        yield line, length


def salvaged(line: bytes) -> Json | None:
    """The whole record that another tool appended to a torn line."""
    starts = [found.start() for found in re.finditer(rb'\{"', line) if found.start() > 0]
    for start in starts[:_MAX_SALVAGE_TRIES]:
        record = data.parsed(line[start:])
        if record:
            return record
    return None
