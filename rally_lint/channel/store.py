"""Where a channel's files are kept. All else in `coord` reaches them through `Store`."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import BinaryIO, NamedTuple, Protocol

from rally_lint.disk.atomic import make_ignored_folder, write_atomically
from rally_lint.disk.locking import locked
from rally_lint.errors import RallyError
from rally_lint.text.wording import printable


class FileStat(NamedTuple):
    """`identity` changes when the file is replaced, and `version` when it is written."""

    identity: int
    size: int
    version: int


class Store(Protocol):
    """Names are relative, with `/`. Reading raises `OSError`, and writing `RallyError`."""

    address: str

    def open(self, name: str) -> tuple[BinaryIO, FileStat]: ...
    def names(self, folder: str) -> list[str]: ...
    def write(self, name: str, data: bytes) -> None: ...
    def append_line(self, name: str, line: bytes) -> None: ...
    def rename(self, name: str, new_name: str) -> None: ...
    def delete(self, name: str) -> None: ...
    def lock(self, name: str) -> AbstractContextManager[None]: ...


class FolderStore:
    def __init__(self, folder: str, *, ignores_itself: bool = False) -> None:
        self.address = folder
        self.ignores_itself = ignores_itself

    def open(self, name: str) -> tuple[BinaryIO, FileStat]:
        descriptor = os.open(
            os.path.join(self.address, name), os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
        )
        status = os.fstat(descriptor)
        return os.fdopen(descriptor, "rb"), FileStat(
            status.st_ino, status.st_size, max(status.st_mtime_ns, status.st_ctime_ns)
        )

    def names(self, folder: str) -> list[str]:
        try:
            return sorted(name for name in os.listdir(os.path.join(self.address, folder)) if not name.startswith("."))
        except FileNotFoundError:
            return []

    @contextmanager
    def _writing(self, name: str) -> Iterator[str]:
        path = os.path.join(self.address, name)
        try:
            if self.ignores_itself:
                make_ignored_folder(self.address)
            os.makedirs(os.path.dirname(path), exist_ok=True)
            yield path
        except OSError as error:
            raise RallyError(
                f"The channel could not be written ({error.strerror}). Allow writing to {printable(self.address)}, "
                "and make sure that its disk has room. Every worktree must use this one folder."
            ) from None

    def write(self, name: str, data: bytes) -> None:
        with self._writing(name) as path:
            write_atomically(path, data, durable=False)

    def append_line(self, name: str, line: bytes) -> None:
        with self._writing(name) as path, open(path, "a+b", buffering=0) as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(size - 1, 0))
            # A writer that died mid-line must not swallow this record.
            data = b"\n" * (size > 0 and file.read(1) != b"\n") + line + b"\n"
            written = file.write(data)
            if written != len(data):
                if os.fstat(file.fileno()).st_size == size + written:
                    file.truncate(size)
                raise OSError(0, "only part of a record fitted")

    def rename(self, name: str, new_name: str) -> None:
        with self._writing(name) as path:
            os.rename(path, os.path.join(self.address, new_name))

    def delete(self, name: str) -> None:
        with self._writing(name) as path, suppress(FileNotFoundError):
            os.unlink(path)

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        with ExitStack() as stack:
            with self._writing(name) as path:
                stack.enter_context(locked(path))
            yield
