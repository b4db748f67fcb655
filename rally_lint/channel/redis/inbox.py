"""One stream of messages for each recipient and one for broadcasts, and how far each session has read."""

from typing import Any

from rally_lint.channel import data, records
from rally_lint.channel.data import Json
from rally_lint.channel.redis import presence
from rally_lint.channel.redis.script import Inboxes, Script, records_in
from rally_lint.channel.types import BOXES, EVERYONE, Agent, Box, Marks, SentMessage, Unread
from rally_lint.hosts.names import agent_key

# A message that was moved from a folder lists those who had read it there.
ALREADY_READ_BY = "already_read_by"


def unread(script: Script, agent: Agent, *, from_start: bool) -> Unread:
    reply = script.read("unread", Inboxes.of(agent), session_id=agent.session_id, from_start=from_start)
    start: dict[Box, int] = {}
    end: dict[Box, int] = {}
    messages = []
    damaged = 0
    for box, (mark, entries) in zip(BOXES, reply.result, strict=True):
        start[box] = end[box] = mark
        for position, record in records_in(entries):
            if mark and position > end[box] + 1:
                # The stream was trimmed past this reader.
                damaged += 1
            end[box] = position
            if record is None:
                damaged += 1
            elif records.is_for_reader(record, box, agent) and (from_start or not _was_read_in_folder(record, agent)):
                messages.append(records.message_of(record, box, position))
    return Unread(tuple(messages), start, end, damaged)


def mark_read(script: Script, agent: Agent, marks: Marks) -> Marks:
    reader = data.encoded({"tool": agent.tool, "own_name": agent.own_name}).decode()
    session = presence.said_by(agent)
    before = script.write("mark_read", Inboxes.of(agent), marks=dict(marks), reader=reader, session=session)
    return dict(zip(BOXES, before, strict=True))


def readers(script: Script) -> list[Agent]:
    """They have only their names."""
    stored = filter(None, map(data.parsed, script.read("readers").result))
    names = ([data.text(one.get(key), data.MAX_NAME) for key in ("tool", "own_name")] for one in stored)
    return sorted(Agent("", tool, "", "", own_name) for tool, own_name in names)


def all_messages(script: Script) -> list[SentMessage]:
    marks = {reader: _marks_by_session(script.read("marks", Inboxes.of(reader)).result) for reader in readers(script)}
    found = []
    for name in script.read("inboxes").result:
        inbox = name.decode(errors="replace")
        boxes = {reader: box for reader in marks if (box := _box_of(inbox, reader))}
        for position, record in records_in(script.read("inbox", Inboxes(direct=inbox)).result):
            if record is None:
                continue
            message = records.message_of(record, "broadcast" if inbox == EVERYONE else "direct", position)
            read_by = [data.text(name) for name in data.strings(record.get(ALREADY_READ_BY))]
            for reader, box in boxes.items():
                is_own_broadcast = box == "broadcast" and reader.name == message.sender
                if not is_own_broadcast and _has_read(reader, marks[reader], record, box, position):
                    read_by.append(reader.name)
            found.append(SentMessage(message, tuple(dict.fromkeys(read_by))))
    return sorted(found, key=lambda sent: sent.message.ts or 0)


def _box_of(inbox: str, reader: Agent) -> Box | None:
    """What an inbox is to a reader."""
    own = Inboxes.of(reader)
    boxes: dict[str, Box] = {own.named: "named", own.direct: "direct", EVERYONE: "broadcast"}
    return boxes.get(inbox)


def _was_read_in_folder(record: Json, agent: Agent) -> bool:
    return agent_key(agent.name) in map(agent_key, data.strings(record.get(ALREADY_READ_BY)))


def _marks_by_session(names_and_values: list[Any]) -> dict[str, Marks]:
    found: dict[str, Marks] = {}
    for name, value in zip(names_and_values[::2], names_and_values[1::2], strict=True):
        stored = data.parsed(value) or {}
        found[name.decode(errors="replace")] = {box: data.whole_number(stored.get(box)) or 0 for box in BOXES}
    return found


def _has_read(reader: Agent, marks: dict[str, Marks], record: Json, box: Box, position: int) -> bool:
    sessions = (reader._replace(session_id=session_id) for session_id, mark in marks.items() if mark[box] >= position)
    return any(records.is_for_reader(record, box, session) for session in sessions)
