"""Changes a project's files: one writer at a time, all or nothing."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rally_lint.disk import files
from rally_lint.disk.atomic import make_ignored_folder, write_atomically
from rally_lint.disk.locking import locked
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.own_files import STATE_FOLDER
from rally_lint.text.encoding import decode
from rally_lint.text.source import Source, Span
from rally_lint.text.splice import Edit, spliced_bytes
from rally_lint.text.wording import printable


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
    with locked(state_folder(root) / "edit.lock"):
        yield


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
        self.apply([])

    def _read(self) -> bytes | None:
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
        start = _shared_start(old, text)
        kept_at_end = _shared_start(old[start:][::-1], text[start:][::-1])
        self.apply([Edit(Span(start, len(old) - kept_at_end), text[start : len(text) - kept_at_end])])

    def replace_bytes(self, data: bytes) -> None:
        self.data = data
        self.apply([])

    @property
    def is_changed(self) -> bool:
        return self.data != (self.original or b"")

    def save(self) -> None:
        """Editors and agents do not take our lock, so look once more just before writing."""
        if not self.is_changed:
            return
        if self._read() != self.original:
            raise RallyError(f"{printable(self.path)} changed meanwhile, and was left as it is. Try again.")
        real = files.resolve_inside(self.root, self.path)
        if self.original is not None and not os.access(real, os.W_OK):
            raise RallyError(f"{printable(self.path)} is read-only, and was left as it is.")
        write_atomically(real, self.data)
        self.original = self.data


def _shared_start(one: str, other: str) -> int:
    """How many characters the two texts begin with alike."""
    differences = (at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(differences, min(len(one), len(other)))
