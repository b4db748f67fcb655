"""Rewrites a file to which other programs may be appending at that moment, and keeps what they write.

Renaming a new file over it would lose all that they write to the old one, which they have open. So it is changed in
place. To make it longer, blank room is first appended, as they append; whatever lies before the end of that room is
then ours to overwrite, and whatever they add goes after it.

One call writes the new bytes, but a kill or a power cut can stop even that halfway. A journal holds both versions
until the write is done, and the next writer finishes the job.
"""

import errno
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path
from typing import NamedTuple

from rally_lint.disk import files
from rally_lint.disk.locking import locked
from rally_lint.disk.windows import when_free
from rally_lint.errors import UnreadableError
from rally_lint.text.encoding import SavedText
from rally_lint.text.paths import is_markdown
from rally_lint.text.splice import shared_start

if sys.platform == "linux":
    import fcntl

_LEASE_WAIT_SECONDS = 0.25


class Rewrite(NamedTuple):
    # From the project's root.
    path: str
    old: bytes
    new: bytes

    def packed(self) -> bytes:
        return b"%d %d %b\0%b%b" % (len(self.old), len(self.new), os.fsencode(self.path), self.old, self.new)


def _unpacked(journal: bytes) -> Rewrite | None:
    """None if it is incomplete. Then the file itself was not yet touched."""
    header, _, content = journal.partition(b"\0")
    with suppress(ValueError):
        old_size, new_size, path = header.split(b" ", 2)
        if len(content) == int(old_size) + int(new_size):
            return Rewrite(os.fsdecode(path), content[: int(old_size)], content[int(old_size) :])
    return None


def rewrite(root: Path, change: Rewrite, journal: Path) -> bool:
    """False, with nothing written, if the file no longer starts with the old bytes."""
    real = files.resolve_inside(root, change.path)
    with locked(journal.with_name("write.lock")):
        _finish(root, journal)
        try:
            _write_journal(journal, change)
            with when_free(real, lambda: FileIO(real, "r+")) as file:
                with _others_held_off(file):
                    is_written = _replace_start(file, real, change)
                os.fsync(file.fileno())
        except OSError as error:
            error.filename = real
            _finish(root, journal)
            raise
        when_free(journal, journal.unlink)
    return is_written


def _write_journal(journal: Path, change: Rewrite) -> None:
    with open(journal, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(change.packed())
        file.flush()
        os.fsync(file.fileno())


def _replace_start(file: FileIO, real: str, change: Rewrite) -> bool:
    old, new = change.old, change.new
    content = file.readall()
    is_replaced = not os.path.samestat(os.fstat(file.fileno()), os.stat(real))
    if is_replaced or not content.startswith(old):
        return False
    if len(new) > len(old):
        room_at = _append(file, real, _blank(len(new) - len(old), like=new))
        file.seek(len(old))
        appended = file.read(max(room_at - len(old), 0))
        _overwrite(file, new + appended, content)
        return True
    # What is left over is blanked first, so that the file is whole even if it is never cut.
    kept = new + content[len(old) :]
    _overwrite(file, kept + _blank(len(content) - len(kept), like=old), content)
    has_grown = os.fstat(file.fileno()).st_size != len(content)
    if not has_grown:
        file.truncate(len(kept))
    return True


def _blank(size: int, like: bytes) -> bytes:
    """An empty line of this many bytes, in the encoding of `like`."""
    saved = SavedText(like[:4])
    space, newline = saved.encode(" "), saved.encode("\n")
    if size < len(newline):
        return b""
    return space * (size // len(space) - 1) + newline


def _append(file: FileIO, real: str, data: bytes) -> int:
    """Gives the offset at which the data landed."""
    with _appending(file, real) as end:
        written = end.write(data)
        start = end.tell() - written
        if written < len(data):
            try:
                # Only a second try tells the reason, such as a full disk.
                end.write(data[written:])
            finally:
                file.truncate(start)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    return start


@contextmanager
def _appending(file: FileIO, real: str) -> Iterator[FileIO]:
    if sys.platform != "linux":
        with FileIO(real, "a") as second:
            yield second
        return
    # Opening the file again would wait for our own lease.
    flags = fcntl.fcntl(file, fcntl.F_GETFL)
    fcntl.fcntl(file, fcntl.F_SETFL, flags | os.O_APPEND)
    try:
        yield file
    finally:
        fcntl.fcntl(file, fcntl.F_SETFL, flags)


def _overwrite(file: FileIO, data: bytes, present: bytes) -> None:
    """Writes from the first byte that differs, so that an entry at the end costs only itself."""
    position = shared_start(data, present)
    file.seek(position)
    while position < len(data):
        position += file.write(data[position:])


@contextmanager
def _others_held_off(file: FileIO) -> Iterator[None]:
    """On Linux, a lease makes every other program wait to open the file. There is none while one has it open."""
    if sys.platform != "linux":
        yield
        return
    is_leased = False
    deadline = time.monotonic() + _LEASE_WAIT_SECONDS
    while not is_leased and time.monotonic() < deadline:
        try:
            # The usual signal that someone is waiting would end this process. This one is ignored.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
            is_leased = True
        except BlockingIOError:
            time.sleep(0.001)
        except OSError:
            break  # The file is another user's, or the file system has no leases.
    try:
        yield
    finally:
        if is_leased:
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_UNLCK)


def finish_interrupted(root: Path, journal: Path) -> None:
    with locked(journal.with_name("write.lock")):
        _finish(root, journal)


def _finish(root: Path, journal: Path) -> None:
    """Completes a write that stopped halfway, and removes its journal. A file in any other state is left alone."""
    with suppress(FileNotFoundError, UnreadableError):
        change = _unpacked(journal.read_bytes())
        if change:
            _complete(root, change)
    journal.unlink(missing_ok=True)


def _complete(root: Path, change: Rewrite) -> None:
    real = files.resolve_inside(root, change.path)
    content = files.read_bytes(root, change.path)
    if is_markdown(real) and _is_torn(content, change):
        whole = change.new + _blank(len(change.old) - len(change.new), like=change.old)
        with FileIO(real, "r+") as file:
            _overwrite(file, whole, content)


def _is_torn(content: bytes, change: Rewrite) -> bool:
    """Whether it has the new bytes up to some point, and from there on what was there before."""
    old, new = change.old, change.new
    if content.startswith((old, new)):
        return False
    before = old + _blank(len(new) - len(old), like=new)
    stopped_at = shared_start(content, new)
    return content[stopped_at : len(before)] == before[stopped_at:]
