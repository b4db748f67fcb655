"""Copies records from a folder to a server. Each keeps its time, and is copied once however often this runs."""

from rally_lint.channel import records
from rally_lint.channel.data import Json
from rally_lint.channel.redis import inbox, log
from rally_lint.channel.redis.script import Inboxes, Script, without_time
from rally_lint.channel.types import EVERYONE, Agent, Event, Message, PostedVerdict
from rally_lint.text.keys import key_of


class Copier:
    """Each method gives the copy's revision, or None if it was there already."""

    def __init__(self, script: Script, slug: str) -> None:
        self._script = script
        self._slug = slug

    def escalation(self, event: Event) -> int | None:
        author = Agent("", event.tool, event.model, event.run_id, event.own_name)
        return self._copy(event, event.ts, records.new_event(author, self._slug, event.kind, dict(event.payload)))

    def verdict(self, verdict: PostedVerdict) -> int | None:
        payload = verdict._asdict() | {"verdict": verdict.word, "is_moved": True}
        record = records.new_event(Agent("", verdict.tool, "", ""), self._slug, "feedback", payload)
        return self._copy(verdict, verdict.ts, record)

    def message(self, message: Message, read_by: list[str]) -> int | None:
        stored: Json = {
            "schema_version": "1.0",
            "id": message.id,
            "kind": message.kind,
            "from": message.sender,
            "to": message.to,
            "requires_ack": message.requires_ack,
            "payload": {"message": message.text, "summary": message.summary},
            inbox.ALREADY_READ_BY: read_by,
        }
        if message.to_session:
            stored["to_session_id"] = message.to_session
        notice = records.message_notice(stored | {"session_id": ""})
        return self._copy(
            (message.id, message.ts, message.text),
            message.ts,
            records.new_event(Agent("", message.sender, "", ""), self._slug, "message", notice),
            EVERYONE if message.box == "broadcast" else message.to,
            message=without_time(stored),
            to_session=message.to_session or False,
        )

    def _copy(self, origin: object, ts: float | None, record: Json, to: str = "", **more: object) -> int | None:
        request: Json = {"origin": key_of(origin), "event": log.to_post(record), **more}
        if ts:
            request["written_at"] = f"{ts:.6f}"
        revision, is_new = self._script.write("copy", Inboxes.to(to), **request)
        return int(revision) if is_new else None
