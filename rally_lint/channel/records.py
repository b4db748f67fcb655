"""The stored form of events and messages, which is the same on every channel."""

import os

from rally_lint import __version__
from rally_lint.channel import data
from rally_lint.channel.data import Json
from rally_lint.channel.types import Agent, Box, Event, Message, PostedVerdict
from rally_lint.hosts.names import agent_key

PRODUCER = "rally-lint"
_MAX_PAYLOAD_KEYS = 24
_MAX_PATH = 4096
# Paths on the writer's machine, which mean nothing to a reader.
_HIDDEN_KEYS = ("inbox", "cwd", "coord_file")
# Each key of a flat record, with the key that holds the same in a fact.v1 record.
_FACT_KEYS = {
    "ts": "created_at",
    "model": "bl_model",
    "run_id": "thread_id",
    "app_slug": "bl_app_slug",
    "revision": "bl_revision",
}


def new_event(agent: Agent, slug: str, kind: str, payload: Json) -> Json:
    """An event that has no revision yet. Raises `RallyError` if it is too large."""
    record = {
        "kind": kind,
        "tool": agent.tool,
        "model": agent.model,
        "run_id": agent.run_id,
        "app_slug": slug,
        "payload": payload,
    }
    if agent.own_name:
        record["own_name"] = agent.own_name
    data.check_size(record)
    return record


def numbered(record: Json, revision: int, now: float) -> Json:
    return {
        "ts": now,
        **record,
        "revision": revision,
        "producer_name": PRODUCER,
        "producer_version": __version__,
        "producer_protocol_version": "1.0",
    }


def flat(record: Json | None) -> Json | None:
    """An event's record in the flat form, or None if it is no such record."""
    if record is None:
        return None
    if record.get("schema") == "agent-rally.fact.v1":
        record = _from_fact(record)
    return record if isinstance(record.get("kind"), str) else None


def _from_fact(fact: Json) -> Json:
    own_kind = "escalation" if fact.get("kind") == "risk" else fact.get("kind")
    own_payload = {"reason": fact.get("summary") or fact.get("subject")}
    return {
        **fact,
        **{key: fact.get(fact_key) for key, fact_key in _FACT_KEYS.items()},
        "kind": fact.get("bl_kind") or own_kind,
        "payload": fact.get("bl_payload", own_payload),
    }


def revision_of(record: Json) -> int:
    return data.whole_number(record.get("revision")) or 0


def event_of(record: Json) -> Event:
    """From a flat record. Its payload keeps only short text, whole numbers and booleans."""
    payload: dict[str, str | int | bool] = {}
    for key, value in list(data.inner(record, "payload").items())[:_MAX_PAYLOAD_KEYS]:
        if key in _HIDDEN_KEYS:
            continue
        if isinstance(value, str):
            payload[data.text(key, 40)] = data.text(value)
        elif isinstance(value, bool) or data.whole_number(value) is not None:
            payload[data.text(key, 40)] = value
    kind, tool, model, run_id = (data.text(record.get(key), 64) for key in ("kind", "tool", "model", "run_id"))
    own_name = data.text(record.get("own_name"), data.MAX_NAME)
    return Event(revision_of(record), data.seconds(record.get("ts")), kind, tool, model, run_id, payload, own_name)


def verdict_of(record: Json) -> PostedVerdict:
    """From a flat record of the kind `feedback`."""
    payload = data.inner(record, "payload")
    return PostedVerdict(
        revision=revision_of(record),
        ts=data.seconds(record.get("ts")) or 0,
        tool=data.text(record.get("own_name") or record.get("tool"), data.MAX_NAME),
        run=data.text(payload.get("run"), _MAX_PATH) or file_name_in(payload.get("coord_file")),
        step=data.text(payload.get("step")),
        word=data.text(payload.get("verdict"), 64).upper(),
        requested_action=data.text(payload.get("requested_action")),
        entry=data.text(payload.get("entry")),
        owners=data.text(payload.get("owners")),
        after=data.seconds(payload.get("after")) or 0,
        part=data.text(payload.get("part")),
        is_moved=payload.get("is_moved") is True,
    )


def file_name_in(path: object) -> str:
    return data.text(path, _MAX_PATH).replace("\\", "/").rpartition("/")[2]


def new_message(
    agent: Agent, to: str, text: str, summary: str, requires_ack: bool, now: float, to_session: str | None = None
) -> Json:
    """Raises `RallyError` if it is too large."""
    record = {
        "schema_version": "1.0",
        "id": f"{agent.tool}-{int(now * 1000)}-{os.urandom(2).hex()}",
        "kind": "message",
        "from": agent.name,
        "to": to,
        "requires_ack": requires_ack,
        "session_id": agent.session_id,
        "ts": now,
        "payload": {"message": text, "summary": summary},
    }
    if to_session:
        record["to_session_id"] = to_session
    data.check_size(record)
    return record


def message_notice(message: Json) -> Json:
    """The payload of the event that tells of a message. It has the summary, and not the text."""
    envelope = {key: message[key] for key in ("from", "to", "requires_ack", "session_id")}
    return envelope | {"message_id": message["id"], "payload": {"summary": message["payload"]["summary"]}}


def message_of(record: Json, box: Box, position: int) -> Message:
    payload = data.inner(record, "payload")
    text = payload.get("message") or payload.get("text") or record.get("text")
    if not text:
        text = data.encoded(payload).decode() if payload else ""
    return Message(
        id=data.text(record.get("id"), data.MAX_NAME),
        kind=data.text(record.get("kind"), data.MAX_NAME),
        sender=data.text(record.get("from"), data.MAX_NAME),
        to=data.text(record.get("to"), data.MAX_NAME),
        ts=data.seconds(record.get("ts")),
        requires_ack=record.get("requires_ack") is True,
        text=data.text(text, data.MAX_POST_BYTES),
        summary=data.text(payload.get("summary")),
        box=box,
        position=position,
        to_session=data.text(record.get("to_session_id"), data.MAX_NAME),
    )


def is_for(message: Json, session_id: str) -> bool:
    """A message in a tool's inbox is for all of its sessions, unless it names one."""
    return message.get("to_session_id") in (None, session_id)


def is_sent_by(message: Json, agent: Agent) -> bool:
    """An own name is one agent's, in whichever session. build-loop's messages name only the tool."""
    if agent.own_name and agent_key(str(message.get("from"))) == agent_key(agent.own_name):
        return True
    if "session_id" in message:
        return bool(message["session_id"] == agent.session_id)
    return message.get("from") == agent.name


def is_for_reader(message: Json, box: Box, agent: Agent) -> bool:
    """What goes to a tool or to everyone is not for its sender, unless the sender's only name is the tool's."""
    if not is_for(message, agent.session_id):
        return False
    if box == "named":
        # Names with letters beyond ASCII may share an inbox.
        return agent_key(str(message.get("to"))) == agent_key(agent.own_name)
    if box == "direct" and not agent.own_name:
        return True
    return not is_sent_by(message, agent)
