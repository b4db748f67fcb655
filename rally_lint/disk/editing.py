"""Changes a project's files: one writer at a time, all or nothing."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from rally_lint.disk import files, in_place
from rally_lint.disk.atomic import create_atomically, make_ignored_folder, write_atomically
from rally_lint.disk.locking import locked
from rally_lint.disk.windows import is_device, when_free
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.own_files import STATE_FOLDER
from rally_lint.text.encoding import decode
from rally_lint.text.paths import is_markdown
from rally_lint.text.source import Source, Span
from rally_lint.text.splice import Edit, shared_start, spliced_bytes
from rally_lint.text.wording import printable

_JOURNAL = ".journal"


class ChangedMeanwhileError(RallyError):
    """Another program changed the file between our reading and our writing."""


def state_folder(root: Path) -> Path:
    """For locks and copies. It is in the working tree because a sandbox may allow nothing else."""
    folder = root / STATE_FOLDER
    if folder.is_symlink():
        raise RallyError(f"{STATE_FOLDER} is a symbolic link. Remove it.")
    make_ignored_folder(folder)
    return folder


def state_name(path: str) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:16]


@contextmanager
def editing(root: Path) -> Iterator[None]:
    folder = state_folder(root)
    with ExitStack() as stack:
        _wait_in_line(stack, folder / "edit.lock")
        for journal in folder.glob(f"*{_JOURNAL}"):
            in_place.finish_interrupted(root, journal)
        yield


def _wait_in_line(stack: ExitStack, lock: Path) -> None:
    """Gives up only if one holder keeps the lock. Each holder touches it, which shows that the line is moving."""
    while True:
        last_taken = _touched_at(lock)
        try:
            stack.enter_context(locked(lock))
        except RallyError:
            if _touched_at(lock) == last_taken:
                raise
        else:
            os.utime(lock)
            return


def _touched_at(lock: Path) -> int | None:
    return lock.stat().st_mtime_ns if lock.exists() else None


class Draft:
    """A file's content with edits applied, not yet written. A file that does not exist starts empty.

    `content` stands in for the disk's.
    """

    def __init__(self, root: Path, path: str, content: bytes | None = None) -> None:
        self.root = root
        self.path = path
        self.original = self._read() if content is None else content
        self.data = self.original or b""
        self.source = Source(path, "")
        self.is_deletion = False
        self.apply([])

    def _read(self) -> bytes | None:
        if any(map(is_device, self.path.split("/"))):
            raise RallyError(f"Windows takes {printable(self.path)} for a device, and not a file. Choose another name.")
        try:
            return files.read_bytes(self.root, self.path)
        except FileNotFoundError:
            return None
        except UnreadableError as error:
            raise self._refusal(error) from None

    def _refusal(self, error: UnreadableError) -> RallyError:
        return RallyError(f"{printable(self.path)} was left as it is, because {error.reason}. {error.remedy}")

    def apply(self, edits: Iterable[Edit]) -> None:
        try:
            edits = list(edits)
            if edits:
                self.data = spliced_bytes(self.data, edits)
            self.source = Source(self.path, decode(self.data))
        except UnreadableError as error:
            raise self._refusal(error) from None

    def replace_text(self, text: str) -> None:
        """The start and the end that stay as they were keep their bytes."""
        old = self.source.text
        start = shared_start(old, text)
        kept_at_end = shared_start(old[start:][::-1], text[start:][::-1])
        self.apply([Edit(Span(start, len(old) - kept_at_end), text[start : len(text) - kept_at_end])])

    def replace_bytes(self, data: bytes) -> None:
        self.data = data
        self.apply([])

    def delete(self) -> None:
        self.replace_bytes(b"")
        self.is_deletion = True

    @property
    def is_changed(self) -> bool:
        return self.data != (self.original or b"")

    def save(self) -> None:
        """Editors and agents do not take our lock. Lines that they have added at the end of a document are kept.

        After any other change it raises `ChangedMeanwhileError`, and writes nothing.
        """
        if not self.is_changed:
            return
        if not self._written():
            raise ChangedMeanwhileError(f"{printable(self.path)} changed meanwhile, and was left as it is. Try again.")
        self.original = self.data

    def _written(self) -> bool:
        on_disk = self._read()
        real = files.resolve_inside(self.root, self.path)
        if self.original is None and on_disk is None:
            return create_atomically(real, self.data)
        if self.original is None or on_disk is None:
            return False
        if not os.access(real, os.W_OK):
            raise RallyError(f"{printable(self.path)} is read-only, and was left as it is.")
        if self.is_deletion and on_disk == self.original:
            when_free(real, lambda: os.unlink(real))
            return True
        if is_markdown(self.path):
            journal = state_folder(self.root) / f"{state_name(self.path)}{_JOURNAL}"
            return in_place.rewrite(self.root, in_place.Rewrite(self.path, self.original, self.data), journal)
        if on_disk == self.original:
            write_atomically(real, self.data)
        return on_disk == self.original
