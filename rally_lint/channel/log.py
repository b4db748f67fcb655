"""Reads the change log, in flat and fact.v1 records, across its rotations."""

import hashlib
import os
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

from rally_lint.channel import data
from rally_lint.channel.data import Json
from rally_lint.channel.store import FileStat, Store
from rally_lint.disk import scratch
from rally_lint.text.patterns import lazy

LOG = "changes.jsonl"
_ROTATED = lazy(r"changes\.jsonl\.(\d{4}-\d\d-\d\d)(?:\.(\d{1,9}))?")
_FACT_KEYS = {
    "ts": "created_at",
    "model": "bl_model",
    "run_id": "thread_id",
    "app_slug": "bl_app_slug",
    "revision": "bl_revision",
}
_WORTH_AN_INDEX = 32 * 1024
_PROBE = 4096
_TAIL = 128 * 1024


class Summary(NamedTuple):
    revision: int
    open_escalations: list[Json]
    problems: list[str]


def flat(record: Json | None) -> Json | None:
    """A record in the flat form, or None if it is no record."""
    if record and record.get("schema") == "agent-rally.fact.v1":
        native = {"reason": record.get("summary") or record.get("subject")}
        kind = record.get("bl_kind") or ("escalation" if record.get("kind") == "risk" else record.get("kind"))
        record = {
            **record,
            **{key: record.get(fact) for key, fact in _FACT_KEYS.items()},
            "kind": kind,
            "payload": record.get("bl_payload", native),
        }
    return record if record and isinstance(record.get("kind"), str) else None


def brief(record: Json) -> Json:
    """A record made safe to show: known keys only, with short plain text."""
    payload = {
        data.text(key, 40): data.text(value) if isinstance(value, str) else value
        for key, value in list(data.inner(record, "payload").items())[:24]
        if key not in ("inbox", "cwd", "coord_file")
        and (isinstance(value, str | bool) or data.whole_number(value) is not None)
    }
    about = {key: data.text(record.get(key), 64) for key in ("kind", "tool", "model", "run_id")}
    return {
        "revision": data.whole_number(record.get("revision")) or 0,
        "ts": data.seconds(record.get("ts")),
        **about,
        "payload": payload,
    }


def log_names(store: Store) -> list[str]:
    """Oldest first."""
    rotated = filter(None, map(_ROTATED.fullmatch, store.names("")))
    return [*(found[0] for found in sorted(rotated, key=lambda found: (found[1], int(found[2] or 1)))), LOG]


def counter(store: Store) -> int | None:
    try:
        content = (data.read_small(store, "revision") or b"").strip()
    except data.DamagedError:
        return None
    return int(content) if content.isdigit() and len(content) < 19 else None


def summarise(store: Store) -> Summary:
    while True:
        names = log_names(store)
        summary = _summary(store, names)
        # A rotation in between would have hidden a whole log.
        if log_names(store) == names:
            return summary


def _summary(store: Store, names: list[str]) -> Summary:
    revision, problems = counter(store) or 0, []
    waiting: list[tuple[Json, str]] = []
    for name in names:
        try:
            index = _index(store, name)
        except FileNotFoundError:
            continue
        except OSError as error:
            problems.append(f"{name} cannot be read ({error.strerror})")
            continue
        revision = max(revision, index["revision"])
        waiting = [
            pair for pair in waiting if pair[0]["revision"] not in index["closes"] and pair[1] not in index["closes"]
        ]
        waiting += index["open"]
        if index["damaged"] and name == LOG:
            problems.append(
                f"{name} has {index['damaged']} damaged or foreign lines; `rally-lint check` on the channel shows them"
            )
    return Summary(revision, [record for record, _ in waiting], problems)


def _probe(file: BinaryIO, offset: int) -> str:
    file.seek(0)
    head = file.read(min(offset, _PROBE))
    file.seek(max(0, offset - _PROBE))
    return hashlib.sha256(head + file.read(min(offset, _PROBE))).hexdigest()


def _is_current(index: Any, file: BinaryIO, stamp: FileStat) -> bool:
    """A log only grows, so one that was written without growing was rewritten."""
    if not index or index["stamp"][0] != stamp.identity or stamp.size < index["stamp"][1]:
        return False
    is_untouched = stamp.size > index["stamp"][1] or index["stamp"] == list(stamp)
    return bool(is_untouched and index["probe"] == _probe(file, index["offset"]))


def _index(store: Store, name: str) -> Json:
    """What one log holds. Only what was appended since the last call is read."""
    key = f"log {store.address} {name}"
    file, stamp = store.open(name)
    with file:
        index: Json = (scratch.recall(key) if stamp.size > _WORTH_AN_INDEX else None) or {}
        if not _is_current(index, file, stamp):
            index = {"offset": 0, "revision": 0, "open": [], "closes": [], "damaged": 0}
        start, unfinished = file.seek(index["offset"]), b""
        for line, length in data.lines_of(file):
            if not line.endswith(b"\n"):
                unfinished = line
                break
            _take(index, line)
            index["offset"] += length
        if index["offset"] - start > _WORTH_AN_INDEX:
            scratch.remember(key, index | {"stamp": list(stamp), "probe": _probe(file, index["offset"])})
    _take(index, unfinished)
    return index


def _take(index: Json, line: bytes) -> None:
    if not line.strip():
        return
    record = flat(data.parsed(line))
    revision = data.whole_number(record.get("revision")) if record else None
    index["damaged"] += record is None or (revision is None and "event_id" not in record)
    record = record or flat(data.salvaged(line))
    if record is None:
        return
    index["revision"] = max(index["revision"], data.whole_number(record.get("revision")) or 0)
    payload = data.inner(record, "payload")
    closed: object = None
    if record["kind"] == "retract":
        closed = data.text(payload.get("retracts")) or None
    elif (
        record["kind"] == "escalation"
        and payload.get("acknowledges") in (None, False, "")
        and type(payload.get("acknowledges")) is not int
    ):
        index["open"].append((brief(record), data.text(record.get("event_id"))))
    elif record["kind"] == "escalation":
        closed = data.whole_number(payload["acknowledges"])
    if closed is not None:
        still = [pair for pair in index["open"] if closed not in (pair[0]["revision"], pair[1])]
        index["closes"] += [closed] if len(still) == len(index["open"]) else []
        index["open"] = still


def newest_first(store: Store, name: str, size: int = _TAIL) -> Iterator[Json]:
    """The records in the last `size` bytes of one log."""
    try:
        with store.open(name)[0] as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - size))
            lines = file.read(size).split(b"\n")
    except OSError:
        return
    yield from filter(None, (flat(data.parsed(line)) for line in reversed(lines)))


def recent(store: Store, count: int) -> list[Json]:
    """Oldest first."""
    found: list[Json] = []
    for name in reversed(log_names(store)):
        for record in newest_first(store, name, max(_TAIL, count * 1024)):
            if len(found) >= count:
                return found[::-1]
            found.append(brief(record))
    return found[::-1]
