"""The log of events, across its rotations, and the counter of revisions."""

import os
import time
from datetime import date

from rally_lint.channel import data, records
from rally_lint.channel.data import Json
from rally_lint.channel.folder.files import Folder, unreadable
from rally_lint.channel.folder.log_index import OpenEscalation, index_of, still_open
from rally_lint.channel.types import DamagedError, Event, Summary
from rally_lint.text.patterns import lazy

LOG = "changes.jsonl"
_COUNTER = "revision"
_LOCK = "revision.lock"
_ROTATED = lazy(r"changes\.jsonl\.(\d{4}-\d\d-\d\d)(?:\.(\d{1,9}))?")
_TAIL_BYTES = 128 * 1024
# Other tools append outside the lock, so the highest revision may be in any of the last few lines.
_LINES_OUT_OF_ORDER = 8


def append(folder: Folder, record: Json) -> int:
    """Gives the record's revision, once it is in the log."""
    with folder.lock(_LOCK):
        revision = _last_revision(folder) + 1
        # The record goes first, so that whoever sees the counter move can read it.
        folder.append_line(LOG, data.encoded(records.numbered(record, revision, time.time())))
        folder.write(_COUNTER, str(revision).encode())
    return revision


def rotate(folder: Folder) -> str | None:
    """Gives the log's new name, or None if there is no log."""
    with folder.lock(_LOCK):
        taken = folder.names()
        if LOG not in taken:
            return None
        folder.write(_COUNTER, str(_last_revision(folder)).encode())
        name = f"{LOG}.{date.today()}"
        number = 1
        while name in taken:
            number += 1
            name = f"{LOG}.{date.today()}.{number}"
        folder.rename(LOG, name)
    return name


def summary(folder: Folder) -> Summary:
    while True:
        names = _log_names(folder)
        result = _summary_of(folder, names)
        # A rotation in between would have hidden a whole log.
        if _log_names(folder) == names:
            return result


def recent(folder: Folder, count: int) -> list[Event]:
    found: list[Json] = []
    for name in reversed(_log_names(folder)):
        if len(found) < count:
            lines, _ = _tail(folder, name, max(_TAIL_BYTES, count * 1024))
            found = _last_records(lines, count - len(found)) + found
    return [records.event_of(record) for record in found]


def events_after(folder: Folder, revision: int) -> list[Event]:
    while True:
        names = _log_names(folder)
        found = _records_back_to(folder, names, revision)
        if _log_names(folder) == names:
            return [records.event_of(record) for record in found if records.revision_of(record) > revision]


def _log_names(folder: Folder) -> list[str]:
    """Oldest first."""
    rotated = []
    for name in folder.names():
        if found := _ROTATED.fullmatch(name):
            rotated.append((found[1], int(found[2] or 1), name))
    return [*(name for _, _, name in sorted(rotated)), LOG]


def _counter(folder: Folder) -> int | None:
    try:
        content = (folder.read(_COUNTER) or b"").strip()
    except DamagedError:
        return None
    return int(content) if content.isdigit() and len(content) < 19 else None


def _last_revision(folder: Folder) -> int:
    """The counter lags if a writer died after appending."""
    counted = _counter(folder)
    if counted is None:
        return summary(folder).revision
    lines, _ = _tail(folder, LOG, _TAIL_BYTES)
    latest = _last_records(lines, _LINES_OUT_OF_ORDER)
    return max([counted, *map(records.revision_of, latest)])


def _summary_of(folder: Folder, names: list[str]) -> Summary:
    revision = _counter(folder) or 0
    escalations: list[OpenEscalation] = []
    problems = []
    for name in names:
        try:
            index = index_of(folder, name)
        except FileNotFoundError:
            continue
        except OSError as error:
            problems.append(f"{name} cannot be read ({error.strerror})")
            continue
        revision = max(revision, index.revision)
        escalations = still_open(escalations, index.closes) + index.open
        if index.damaged_lines and name == LOG:
            problems.append(
                f"{name} has {index.damaged_lines} damaged or foreign lines; "
                "`rally-lint check` on the channel shows them"
            )
    if folder.names("log"):
        problems.append("the channel has a native ledger in log/, which is not read")
    return Summary(revision, tuple(event for event, _ in escalations), tuple(problems))


def _records_back_to(folder: Folder, names: list[str], revision: int) -> list[Json]:
    """Reads ever more of the end of the logs, until it is well past a revision."""
    found: list[Json] = []
    for name in reversed(names):
        size = _TAIL_BYTES
        while True:
            lines, is_whole_file = _tail(folder, name, size, must_read=True)
            latest = _last_records(lines, len(lines))
            older = sum(0 < records.revision_of(record) <= revision for record in latest)
            if older >= _LINES_OUT_OF_ORDER:
                return latest + found
            if is_whole_file:
                break
            size *= 4
        found = latest + found
    return found


def _tail(folder: Folder, name: str, size: int, *, must_read: bool = False) -> tuple[list[bytes], bool]:
    """The lines in the last `size` bytes of one log, and whether that is all of it. A cut line does not parse."""
    try:
        with folder.open(name) as file:
            start = file.seek(max(0, file.seek(0, os.SEEK_END) - size))
            return file.read(size).split(b"\n"), start == 0
    except OSError as error:
        if must_read and not isinstance(error, FileNotFoundError):
            raise unreadable(error) from None
        return [], True


def _last_records(lines: list[bytes], count: int) -> list[Json]:
    """Oldest first."""
    found: list[Json] = []
    for line in reversed(lines):
        if len(found) == count:
            break
        if record := records.flat(data.parsed(line)):
            found.append(record)
    return found[::-1]
