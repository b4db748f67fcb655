"""What one log file adds up to. It is saved between calls, so that only what was appended since is read."""

import hashlib
import os
from typing import BinaryIO

from rally_lint.channel import data, records
from rally_lint.channel.data import Json
from rally_lint.channel.folder.files import Folder, lines_of, salvaged
from rally_lint.channel.types import Event
from rally_lint.disk import scratch

_WORTH_SAVING_BYTES = 32 * 1024
_SAMPLE_BYTES = 4096

# An escalation with its fact.v1 id, which is empty for a flat record.
OpenEscalation = tuple[Event, str]


class LogIndex:
    def __init__(self) -> None:
        # How many bytes of the log have been read.
        self.offset = 0
        self.revision = 0
        self.damaged_lines = 0
        self.open: list[OpenEscalation] = []
        # The revisions and ids that this log closes and did not open. They may be open in an earlier log.
        self.closes: list[int | str] = []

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
            self._add_record(record)

    def _add_record(self, record: Json) -> None:
        self.revision = max(self.revision, records.revision_of(record))
        payload = data.inner(record, "payload")
        if record["kind"] == "retract":
            self._close(data.text(payload.get("retracts")) or None)
        elif record["kind"] == "escalation":
            acknowledged = payload.get("acknowledges")
            if acknowledged is None or acknowledged is False or acknowledged == "":
                self.open.append((records.event_of(record), data.text(record.get("event_id"))))
            else:
                self._close(data.whole_number(acknowledged))

    def _close(self, name: int | str | None) -> None:
        if name is None:
            return
        left = still_open(self.open, [name])
        if len(left) == len(self.open):
            self.closes.append(name)
        self.open = left


def still_open(escalations: list[OpenEscalation], closed: list[int | str]) -> list[OpenEscalation]:
    return [
        (event, fact_id) for event, fact_id in escalations if event.revision not in closed and fact_id not in closed
    ]


def index_of(folder: Folder, name: str) -> LogIndex:
    """Raises `OSError`."""
    key = f"log index {folder.path} {name}"
    with folder.open(name) as file:
        file_stat = _file_stat(file)
        index = LogIndex()
        if file_stat["size"] > _WORTH_SAVING_BYTES:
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
            scratch.remember(key, {"index": vars(index), "stat": file_stat, "checksum": _checksum(file, index.offset)})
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
        index.open = [(Event(*event), fact_id) for event, fact_id in saved["index"]["open"]]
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
    return hashlib.sha256(head + file.read(size)).hexdigest()
