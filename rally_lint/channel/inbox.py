"""Direct and broadcast messages, and how far each session has read."""

import os
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from rally_lint.channel import data, presence
from rally_lint.channel.channel import Channel, check_size
from rally_lint.channel.data import Json
from rally_lint.channel.store import Store
from rally_lint.coord.identity import Identity

ALL = "all"
BOXES = ("direct", "broadcast")
_MAX_BODY = 64 * 1024


class Letter(NamedTuple):
    box: str
    # Its place among the file's lines, counted from 1.
    number: int
    record: Json | None

    @property
    def shown(self) -> Json:
        record = self.record or {}
        payload = data.inner(record, "payload")
        body = (
            payload.get("message")
            or payload.get("text")
            or record.get("text")
            or (data.encoded(payload).decode() if payload else "")
        )
        about = {key: data.text(record.get(key), 128) for key in ("id", "kind", "from", "to")}
        text = {"message": data.text(body, _MAX_BODY), "summary": data.text(payload.get("summary"))}
        return about | {
            "ts": data.seconds(record.get("ts")),
            "requires_ack": record.get("requires_ack") is True,
            "payload": text,
        }


def letters(store: Store, tool: str, box: str, after: int = 0) -> list[Letter]:
    try:
        with store.open(f"inbox/{data.file_name(tool)}.jsonl")[0] as file:
            lines = [line for line, _ in data.lines_of(file) if line.strip()]
    except FileNotFoundError:
        return []
    # An unfinished line may still be on its way, and a file shorter than the mark was replaced.
    lines = lines[:-1] if lines and not lines[-1].endswith(b"\n") and not data.parsed(lines[-1]) else lines
    start = after if after <= len(lines) else 0
    return [
        Letter(box, number, data.parsed(line) or data.salvaged(line))
        for number, line in enumerate(lines[start:], start + 1)
    ]


def _marks(store: Store, tool: str) -> Iterator[tuple[str, dict[str, int]]]:
    """Each session of a tool, with how many lines of each box it has read."""
    folder = f"inbox/.acks/{data.file_name(tool)}"
    for name in store.names(folder):
        with suppress(data.DamagedError):
            mark = data.read_object(store, f"{folder}/{name}") or {}
            yield (
                str(mark.get("session_id")),
                {box: data.whole_number(data.inner(mark, box).get("line_count")) or 0 for box in BOXES},
            )


def read_counts(store: Store, me: Identity, live: Collection[str]) -> dict[str, int]:
    """A new session goes on from where its tool's earlier ones stopped. Live ones each get every message."""
    marks = dict(_marks(store, me.tool))
    ended = [counts for session, counts in marks.items() if session not in live]
    return marks.get(me.session_id) or {box: max((counts[box] for counts in ended), default=0) for box in BOXES}


def waiting(store: Store, me: Identity, read: dict[str, int]) -> list[Letter]:
    direct = letters(store, me.tool, "direct", read["direct"]) if me.tool != ALL else []
    return direct + letters(store, ALL, "broadcast", read["broadcast"])


def is_for(letter: Letter, me: Identity) -> bool:
    """Not a damaged line, nor one's own broadcast."""
    record = letter.record
    if record is None or letter.box == "direct":
        return record is not None
    return record.get("session_id") != me.session_id if "session_id" in record else record.get("from") != me.tool


def mark_read(channel: Channel, read: dict[str, int], taken: list[Letter]) -> None:
    me = channel.me
    counts = {
        box: {"line_count": max((one.number for one in taken if one.box == box), default=read[box])} for box in BOXES
    }
    mark = {
        "schema_version": "1.0",
        "kind": "rally-inbox-ack-cursor",
        "tool": me.tool,
        "session_id": me.session_id,
        "acked_at": time.time(),
    }
    channel.be_present()
    name = presence.file_of(me.session_id).removeprefix("sessions/")
    channel.store.write(f"inbox/.acks/{data.file_name(me.tool)}/{name}", data.encoded(mark | counts))


def send(channel: Channel, to: str, message: str, summary: str, *, requires_ack: bool = False) -> tuple[str, int]:
    """Gives the message's id and the revision of its record."""
    me, now = channel.me, time.time()
    name, identity = f"inbox/{data.file_name(to)}.jsonl", f"{me.tool}-{int(now * 1000)}-{os.urandom(2).hex()}"
    about = {"from": me.tool, "to": to, "requires_ack": requires_ack, "session_id": me.session_id}
    line = {
        "schema_version": "1.0",
        "id": identity,
        "kind": "message",
        **about,
        "ts": now,
        "payload": {"message": message, "summary": summary},
    }
    check_size(line)
    channel.be_present()
    with channel.store.lock("inbox/.lock"):
        channel.store.append_line(name, data.encoded(line))
    return identity, channel.post("message", about | {"message_id": identity, "payload": {"summary": summary}})


def sent_by(store: Store, me: Identity) -> list[Json]:
    """What this tool sent, each with the tools that have read it."""
    readers = {tool: [counts for _, counts in _marks(store, tool)] for tool in store.names("inbox/.acks")}
    found = []
    for to in (name.removesuffix(".jsonl") for name in store.names("inbox") if name.endswith(".jsonl")):
        for letter in letters(store, to, "broadcast" if to == ALL else "direct"):
            if letter.record and letter.record.get("from") == me.tool:
                others = [tool for tool in readers if tool == to or (to == ALL and tool != data.file_name(me.tool))]
                read_by = [
                    data.text(tool)
                    for tool in others
                    if any(counts[letter.box] >= letter.number for counts in readers[tool])
                ]
                found.append(letter.shown | {"read_by": read_by})
    return sorted(found, key=lambda one: one["ts"] or 0)
