"""What one log file adds up to. It is saved between calls, so that only what was appended since is read."""

import os
from typing import BinaryIO

from rally_lint.channel import data, records
from rally_lint.channel.data import Json
from rally_lint.channel.folder.files import Folder, lines_of, salvaged
from rally_lint.channel.tally import Tally
from rally_lint.channel.types import DAMAGE_ACCEPTED
from rally_lint.text.digests import digest_of

_WORTH_SAVING_BYTES = 32 * 1024
_SAMPLE_BYTES = 4096
# In a record of ours: the revision before it, if the log did not have that one then.
MISSING_BEFORE = "missing_revision"


class LogIndex:
    def __init__(self) -> None:
        # How many bytes of the log have been read.
        self.offset = 0
        self.tally = Tally()
        # Once the user has accepted the damage so far, the next two start afresh, and earlier logs' do not count.
        self.accepts_damage = False
        self.damaged_lines = 0
        self.missing_revisions: list[int] = []

    def add(self, line: bytes) -> None:
        if not line.strip():
            return
        record = records.flat(data.parsed(line))
        if record is None:
            self.damaged_lines += 1
            record = records.flat(salvaged(line))
        elif data.whole_number(record.get("revision")) is None and "event_id" not in record:
            self.damaged_lines += 1
        if record is not None:
            self._note_losses(record)
            self.tally.add(record)

    def _note_losses(self, record: Json) -> None:
        if MISSING_BEFORE in record or self.missing_revisions:
            # Another tool takes its revision first and appends later, so a missing record may yet arrive.
            self.missing_revisions = [one for one in self.missing_revisions if one != records.revision_of(record)]
            missing = data.whole_number(record.get(MISSING_BEFORE)) or 0
            if missing > self.tally.revision:
                self.missing_revisions.append(missing)
        if record["kind"] == "phase" and data.inner(record, "payload").get("phase") == DAMAGE_ACCEPTED:
            self.accepts_damage, self.damaged_lines, self.missing_revisions = True, 0, []


def index_of(folder: Folder, name: str) -> LogIndex:
    """Raises `OSError`."""
    key = f"log index {folder.path} {name}"
    with folder.open(name) as file:
        file_stat = _file_stat(file)
        index = LogIndex()
        if file_stat["size"] > _WORTH_SAVING_BYTES:
            # Most hook calls load this module, and few read a long log.
            from rally_lint.disk import scratch

            index = _restored(scratch.recall(key), file, file_stat)
        start = file.seek(index.offset)
        unfinished = b""
        for line, length in lines_of(file):
            if not line.endswith(b"\n"):
                unfinished = line
                break
            index.add(line)
            index.offset += length
        if index.offset - start > _WORTH_SAVING_BYTES:
            from rally_lint.disk import scratch

            state = vars(index) | {"tally": vars(index.tally)}
            scratch.remember(key, {"index": state, "stat": file_stat, "checksum": _checksum(file, index.offset)})
    # This comes after the saving, because the rest of the line may still be on its way.
    index.add(unfinished)
    return index


def _restored(saved: Json | None, file: BinaryIO, file_stat: dict[str, int]) -> LogIndex:
    """An empty index, unless the log has only grown since this one was saved."""
    index = LogIndex()
    if not saved:
        return index
    has_grown = file_stat["inode"] == saved["stat"]["inode"] and file_stat["size"] > saved["stat"]["size"]
    is_untouched = file_stat == saved["stat"]
    if (has_grown or is_untouched) and saved["checksum"] == _checksum(file, saved["index"]["offset"]):
        vars(index).update(saved["index"])
        index.tally = Tally.restored(saved["index"]["tally"])
    return index


def _file_stat(file: BinaryIO) -> dict[str, int]:
    status = os.fstat(file.fileno())
    return {"inode": status.st_ino, "size": status.st_size, "changed": max(status.st_mtime_ns, status.st_ctime_ns)}


def _checksum(file: BinaryIO, offset: int) -> str:
    """Of both ends of the part that was read."""
    size = min(offset, _SAMPLE_BYTES)
    file.seek(0)
    head = file.read(size)
    file.seek(offset - size)
    return digest_of(head + file.read(size))
