"""The log of events, across its rotations, and the counter of revisions.

`git clean -x` deletes a channel that is inside a checkout, so what the log adds up to has a spare copy elsewhere.
"""

import os
import time
import zlib
from contextlib import suppress
from datetime import date

from rally_lint.channel import data, records
from rally_lint.channel.data import Json
from rally_lint.channel.folder.files import Folder, unreadable
from rally_lint.channel.folder.log_index import MISSING_BEFORE, index_of
from rally_lint.channel.tally import Tally, matters
from rally_lint.channel.types import DAMAGE_ACCEPTED, ChannelUnavailable, DamagedError, Event, Summary
from rally_lint.disk.atomic import write_atomically
from rally_lint.text.patterns import lazy

LOG = "changes.jsonl"
_COUNTER = "revision"
_LOCK = "revision.lock"
_ROTATED = lazy(r"changes\.jsonl\.(\d{4}-\d\d-\d\d)(?:\.(\d{1,9}))?")
_TAIL_BYTES = 128 * 1024
# Other tools append outside the lock, so the highest revision may be in any of the last few lines.
_LINES_OUT_OF_ORDER = 8
_WAY_OUT = "Restore it, or let the user accept the loss with `coord ack --damage`"


def append(folder: Folder, record: Json) -> int:
    """Gives the record's revision, once it is in the log."""
    with folder.lock(_LOCK):
        counted, logged = _given_out(folder), _last_logged(folder)
        revision = max(counted, logged) + 1
        record = records.numbered(record, revision, time.time())
        if counted > logged:
            # Or this record would make the log look whole again.
            record[MISSING_BEFORE] = counted
        # The record goes first, so that whoever sees the counter move can read it.
        folder.append_line(LOG, data.encoded(record))
        # The post is made now, and would be made twice if it were said to have failed. The next one moves the counter.
        with suppress(ChannelUnavailable):
            folder.write(_COUNTER, str(revision).encode())
        accepts_damage = record["payload"].get("phase") == DAMAGE_ACCEPTED
        if matters(record) or accepts_damage:
            _keep_spare(folder, replace_damaged=accepts_damage)
    return revision


def rotate(folder: Folder) -> str | None:
    """Gives the log's new name, or None if there is no log."""
    with folder.lock(_LOCK):
        taken = folder.names()
        if LOG not in taken:
            return None
        folder.write(_COUNTER, str(max(_counter(folder) or 0, _last_logged(folder))).encode())
        name = f"{LOG}.{date.today()}"
        number = 1
        while name in taken:
            number += 1
            name = f"{LOG}.{date.today()}.{number}"
        folder.rename(LOG, name)
    return name


def summary(folder: Folder) -> Summary:
    # The counter is read first, because a post moves it last.
    counted = _given_out(folder)
    tally, problems = _add_up(folder)
    if counted > tally.revision:
        problems.append(_lacks(counted))
        tally.revision = counted
    if folder.names("log"):
        problems.append("the channel has a native ledger in log/, which is not read")
    return tally.summary(tuple(problems))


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
        if not name.startswith(f"{LOG}."):
            continue
        if found := _ROTATED.fullmatch(name):
            rotated.append((found[1], int(found[2] or 1), name))
    return [*(name for _, _, name in sorted(rotated)), LOG]


def _counter(folder: Folder) -> int | None:
    try:
        content = (folder.read(_COUNTER) or b"").strip()
    except DamagedError:
        return None
    return int(content) if content.isdigit() and len(content) < 19 else None


def _given_out(folder: Folder) -> int:
    """Without the counter, the spare copy's verdicts still count: a new one must get a higher revision than they."""
    counted = _counter(folder)
    if counted is not None:
        return counted
    try:
        return max((verdict.revision for verdict in _spare(folder).verdicts.values()), default=0)
    except DamagedError:
        return 0


def _last_logged(folder: Folder) -> int:
    """It is past the counter if a writer died after appending, and short of it if records were lost."""
    lines, _ = _tail(folder, LOG, _TAIL_BYTES)
    logged = max(map(records.revision_of, _last_records(lines, _LINES_OUT_OF_ORDER)), default=0)
    if logged == _counter(folder):
        return logged
    return _add_up(folder)[0].revision


def _add_up(folder: Folder) -> tuple[Tally, list[str]]:
    """With what could not be read."""
    while True:
        names = _log_names(folder)
        result = _add_up_logs(folder, names)
        # A rotation in between would have hidden a whole log.
        if _log_names(folder) == names:
            return result


def _add_up_logs(folder: Folder, names: list[str]) -> tuple[Tally, list[str]]:
    unread = []
    damage: list[str] = []
    try:
        tally = _spare(folder)
    except DamagedError as error:
        unread.append(f"{error}. {_WAY_OUT}")
        tally = Tally()
    for name in names:
        try:
            index = index_of(folder, name)
        except FileNotFoundError:
            continue
        except OSError as error:
            unread.append(f"{name} cannot be read ({error.strerror})")
            continue
        tally.extend(index.tally)
        if index.accepts_damage:
            damage = []
        if index.damaged_lines:
            damage.append(
                f"{name} has {index.damaged_lines} damaged or foreign lines; "
                f"`rally-lint check` on the channel shows them. {_WAY_OUT}"
            )
        damage += map(_lacks, index.missing_revisions)
    return tally, unread + damage


def _lacks(revision: int) -> str:
    return f"revision {revision} was given out, and {LOG} does not have it. {_WAY_OUT}"


def _spare_file(folder: Folder) -> str | None:
    if folder.spare_folder is None:
        return None
    # By the way from one to the other, which stays the same when the project is moved.
    way = os.path.relpath(folder.path, folder.spare_folder)
    return os.path.join(folder.spare_folder, f"channel-{zlib.crc32(os.fsencode(way)):08x}.json")


def _spare(folder: Folder) -> Tally:
    """Empty if there is none. Raises `DamagedError`."""
    file = _spare_file(folder)
    if file is None or not os.path.lexists(file):
        return Tally()
    try:
        with folder.open(file) as stream:
            checksum, _, content = stream.read().partition(b"\n")
    except OSError as error:
        raise DamagedError(f"{file} cannot be read ({error.strerror})") from None
    saved = data.parsed(content)
    if saved is None or checksum != b"%d" % zlib.crc32(content):
        raise DamagedError(f"{file}, the spare copy of what is open, is damaged")
    return Tally.restored(saved)


def _keep_spare(folder: Folder, *, replace_damaged: bool) -> None:
    """A sandbox may forbid it, which must not fail the post."""
    file = _spare_file(folder)
    if file is None:
        return
    with suppress(OSError, DamagedError):
        if not replace_damaged:
            _spare(folder)
        tally, problems = _add_up(folder)
        if problems and not replace_damaged:
            # It cannot answer for every revision, so the counter must still show it if the log is lost.
            tally.revision = max((event.revision for event, _ in tally.escalations), default=0)
        content = data.encoded(vars(tally))
        write_atomically(file, b"%d\n%b" % (zlib.crc32(content), content), durable=False)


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
