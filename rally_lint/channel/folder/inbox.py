"""One file of messages for each recipient and one for broadcasts, and how far each session has read."""

import time

from rally_lint.channel import data, records
from rally_lint.channel.data import Json
from rally_lint.channel.folder import presence
from rally_lint.channel.folder.files import Folder, lines_of, salvaged, stored_name, unreadable
from rally_lint.channel.types import BOXES, EVERYONE, Agent, Box, Marks, SentMessage, Unread
from rally_lint.hosts.names import agent_key

_LOCK = "inbox/.lock"
_MARKS = "inbox/.acks"
# Those of agents with names of their own, which build-loop does not know.
_NAMED_MARKS = "inbox/.named-acks"


def append(folder: Folder, message: Json) -> None:
    with folder.lock(_LOCK):
        folder.append_line(_file_of(folder, message["to"]), data.encoded(message))


def unread(folder: Folder, agent: Agent, *, from_start: bool) -> Unread:
    boxes = _boxes_of(folder, agent)
    start = dict.fromkeys(BOXES, 0) if from_start else _marks_of(folder, agent, boxes)
    messages = []
    damaged = 0
    for box, lines in boxes.items():
        for position, line in enumerate(lines[start[box] :], start[box] + 1):
            record = _record_in(line)
            if record is None:
                damaged += 1
            elif records.is_for_reader(record, box, agent):
                messages.append(records.message_of(record, box, position))
    end = {box: len(lines) for box, lines in boxes.items()}
    return Unread(tuple(messages), start, end, damaged)


def mark_read(folder: Folder, agent: Agent, marks: Marks) -> Marks:
    with folder.lock(_LOCK):
        before = _marks_of(folder, agent, _boxes_of(folder, agent))
        stored: Json = {
            "schema_version": "1.0",
            "kind": "rally-inbox-ack-cursor",
            "tool": agent.tool,
            "session_id": agent.session_id,
            "acked_at": time.time(),
        }
        for box in BOXES:
            if box != "named" or agent.own_name:
                stored[box] = {"line_count": max(before[box], marks.get(box, 0))}
        if agent.own_name:
            stored["own_name"] = agent.own_name
        folder.write(f"{_marks_folder(agent)}/{presence.file_name_of(agent.session_id)}", data.encoded(stored))
    return before


def readers(folder: Folder) -> list[str]:
    return folder.names(_MARKS)


def all_messages(folder: Folder) -> list[SentMessage]:
    marks = {tool: _stored_marks(folder, f"{_MARKS}/{tool}") for tool in readers(folder)}
    named_readers = _named_readers(folder)
    found = []
    for name in folder.names("inbox"):
        if not name.endswith(".jsonl"):
            continue
        to = name.removesuffix(".jsonl")
        box: Box = "broadcast" if to == EVERYONE else "direct"
        for position, line in enumerate(_lines(folder, to), 1):
            record = _record_in(line)
            if not record:
                continue
            message = records.message_of(record, box, position)
            if box == "broadcast":
                recipients = [tool for tool in marks if tool != stored_name(message.sender)]
            else:
                recipients = [tool for tool in marks if _letters(tool) == _letters(to)]
            have_read = [tool for tool in recipients if _has_read(marks[tool], record, box, position)]
            read_by = tuple(data.text(tool.removeprefix("_")) for tool in have_read)
            found.append(SentMessage(message, (*read_by, *named_readers.get(message.id, ()))))
    return sorted(found, key=lambda sent: sent.message.ts or 0)


def _has_read(marks: dict[str, dict[Box, int]], record: Json, box: Box, position: int) -> bool:
    return any(mark[box] >= position and records.is_for(record, session_id) for session_id, mark in marks.items())


def _named_readers(folder: Folder) -> dict[str, dict[str, None]]:
    """For each message's id, the agents with names of their own that have read it."""
    found: dict[str, dict[str, None]] = {}
    for reader in folder.names(_NAMED_MARKS):
        for name in folder.names(f"{_NAMED_MARKS}/{reader}"):
            stored = folder.read_object_if_whole(f"{_NAMED_MARKS}/{reader}/{name}")
            session_id, tool, own_name = (data.text(stored.get(key)) for key in ("session_id", "tool", "own_name"))
            agent = Agent(session_id, tool, "", "", own_name)
            marks = _marks_in(stored)
            for message in unread(folder, agent, from_start=True).messages:
                if message.position <= marks[message.box]:
                    found.setdefault(message.id, {})[agent.name] = None
    return found


def _marks_folder(agent: Agent) -> str:
    if not agent.own_name:
        return f"{_MARKS}/{stored_name(agent.tool)}"
    # A file's name keeps only ASCII, so other letters are written as numbers.
    key = agent_key(agent.own_name).encode("ascii", "backslashreplace").decode()
    return f"{_NAMED_MARKS}/{stored_name(key)}"


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name)).lower()


def _file_of(folder: Folder, to: str) -> str:
    """The first message to a name makes its inbox, which then serves every spelling of the name."""
    exact = f"{stored_name(to)}.jsonl"
    alike = [name for name in folder.names("inbox") if _letters(name) == _letters(exact)]
    if alike and exact not in alike:
        return f"inbox/{alike[0]}"
    return f"inbox/{exact}"


def _record_in(line: bytes) -> Json | None:
    return data.parsed(line) or salvaged(line)


def _lines(folder: Folder, to: str) -> list[bytes]:
    try:
        with folder.open(_file_of(folder, to)) as file:
            lines = [line for line, _ in lines_of(file) if line.strip()]
    except FileNotFoundError:
        return []
    except OSError as error:
        raise unreadable(error) from None
    if lines and not lines[-1].endswith(b"\n") and not data.parsed(lines[-1]):
        # The rest of it may still be on its way.
        lines.pop()
    return lines


def _boxes_of(folder: Folder, agent: Agent) -> dict[Box, list[bytes]]:
    direct = [] if agent.tool == EVERYONE else _lines(folder, agent.tool)
    named = _lines(folder, agent.own_name) if agent.own_name else []
    return {"named": named, "direct": direct, "broadcast": _lines(folder, EVERYONE)}


def _marks_of(folder: Folder, agent: Agent, boxes: dict[Box, list[bytes]]) -> dict[Box, int]:
    stored = _stored_marks(folder, _marks_folder(agent))
    marks = stored.pop(agent.session_id, None)
    if marks is None:
        # A new session goes on from where its name's ended ones stopped.
        if stored:
            for session in presence.sessions(folder).live:
                stored.pop(session.session_id, None)
        marks = _furthest(list(stored.values()))
        # They passed over any message that names this session.
        own_box: Box = "named" if agent.own_name else "direct"
        for index, line in enumerate(boxes[own_box][: marks[own_box]]):
            if (_record_in(line) or {}).get("to_session_id") == agent.session_id:
                marks[own_box] = index
                break
    for box in BOXES:
        if marks[box] > len(boxes[box]):
            # The file was replaced with a shorter one.
            marks[box] = 0
    return marks


def _stored_marks(folder: Folder, inner_folder: str) -> dict[str, dict[Box, int]]:
    """By session id."""
    found = {}
    for name in folder.names(inner_folder):
        stored = folder.read_object_if_whole(f"{inner_folder}/{name}")
        found[str(stored.get("session_id"))] = _marks_in(stored)
    return found


def _marks_in(stored: Json) -> dict[Box, int]:
    return {box: data.whole_number(data.inner(stored, box).get("line_count")) or 0 for box in BOXES}


def _furthest(all_marks: list[dict[Box, int]]) -> dict[Box, int]:
    return {box: max((marks[box] for marks in all_marks), default=0) for box in BOXES}
