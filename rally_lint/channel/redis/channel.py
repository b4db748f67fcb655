"""`Channel`, over a Redis or Valkey server. The interface says what each method promises."""

import hashlib
from collections.abc import Sequence
from contextlib import AbstractContextManager

from rally_lint.channel import data, records
from rally_lint.channel.data import Json
from rally_lint.channel.folder.files import Folder
from rally_lint.channel.lease import LeaseChange, LeaseOutcome, decide
from rally_lint.channel.redis import inbox, log, presence
from rally_lint.channel.redis.health import Health, health_of
from rally_lint.channel.redis.moving import Copier
from rally_lint.channel.redis.script import Inboxes, Script, without_time
from rally_lint.channel.types import (
    Agent,
    ChannelLocation,
    ChannelUnavailable,
    DamagedError,
    Event,
    Lease,
    Marks,
    Receipt,
    SentMessage,
    Sessions,
    Summary,
    Unread,
)

_LEASE_TRIES = 50
# A change of lease that was held up for longer on its way to the server is decided again.
_DECISION_SECONDS = 5


class RedisChannel:
    """`lock_folder` is on this machine, as are the coord files that its lock is for."""

    def __init__(self, location: ChannelLocation, script: Script, lock_folder: str) -> None:
        self.location = location
        self.script = script
        self._lock_folder = Folder(lock_folder, ignores_itself=True)

    def exists(self) -> bool:
        return bool(self.script.read("exists").result)

    def now(self) -> float:
        return self.script.now()

    def post(
        self, agent: Agent, kind: str, payload: Json, *, phase: str | None = None, owns: Sequence[str] | None = None
    ) -> int:
        record = records.new_event(agent, self.location.slug, kind, payload)
        session = presence.said_by(agent, phase, owns)
        revision: int = self.script.write_once((record, session), "post", event=log.to_post(record), session=session)
        log.tidy_after(self.script, record)
        return revision

    def events(self, after: int, wait: float = 0) -> list[Event]:
        return log.events(self.script, after, wait)

    def recent(self, count: int) -> list[Event]:
        return log.recent(self.script, count)

    def summary(self) -> Summary:
        return log.summary(self.script)

    def archive_events(self) -> str | None:
        """The stream drops its oldest events by itself."""
        return None

    def heartbeat(self, agent: Agent, *, phase: str | None = None, owns: Sequence[str] | None = None) -> None:
        self.script.write("heartbeat", session=presence.said_by(agent, phase, owns))

    def sessions(self) -> Sessions:
        return presence.sessions(self.script)

    def last_seen(self, session_id: str) -> Agent | None:
        return presence.last_seen(self.script, session_id)

    def leave(self, agent: Agent) -> None:
        self.script.write("leave", session_id=agent.session_id)

    def lease(self) -> Lease | None:
        reply = self.script.read("lease")
        if reply.result is None or reply.lost_revision:
            return None
        lease = _lease_in(reply.result, reply.now)
        if lease is None:
            raise DamagedError("record on the server is damaged")
        return lease

    def change_lease(self, agent: Agent, change: LeaseChange) -> LeaseOutcome:
        """The server stores the outcome only if the lease is still the one that it was decided on."""
        for _ in range(_LEASE_TRIES):
            reply = self.script.read("lease")
            if reply.lost_revision:
                # Any write reports the loss.
                self.heartbeat(agent)
                continue
            stored = reply.result or b""
            outcome = decide(_lease_in(stored, reply.now), agent, change, reply.now)
            if outcome.payload is None:
                return outcome
            record = records.new_event(agent, self.location.slug, f"lead-{change.operation}", outcome.payload)
            answer = self.script.write(
                "change_lease",
                expected=hashlib.sha1(stored, usedforsecurity=False).hexdigest(),
                decided_until=reply.now + _DECISION_SECONDS,
                lease=data.encoded(outcome.lease.document).decode() if outcome.lease else "",
                event=log.to_post(record),
                session=presence.said_by(agent),
            )
            if answer == b"done":
                return outcome
            if answer == b"lost":
                return LeaseOutcome(None, "records_lost")
        raise ChannelUnavailable(f"The lease at {self.location.address} kept changing. Try again.")

    def send(
        self,
        agent: Agent,
        to: str,
        text: str,
        summary: str,
        *,
        requires_ack: bool = False,
        to_session: str | None = None,
    ) -> Receipt:
        message = records.new_message(agent, to, text, summary, requires_ack, self.now(), to_session)
        notice = records.new_event(agent, self.location.slug, "message", records.message_notice(message))
        revision, message_id = self.script.write_once(
            (agent, to, text, summary, to_session),
            "send",
            Inboxes.to(to),
            message=without_time(message),
            message_id=message["id"],
            to_session=to_session or False,
            event=log.to_post(notice),
            session=presence.said_by(agent),
        )
        return Receipt(message_id.decode(), revision)

    def unread(self, agent: Agent, *, from_start: bool = False) -> Unread:
        return inbox.unread(self.script, agent, from_start=from_start)

    def mark_read(self, agent: Agent, marks: Marks) -> Marks:
        return inbox.mark_read(self.script, agent, marks)

    def messages(self) -> list[SentMessage]:
        return inbox.all_messages(self.script)

    def readers(self) -> list[str]:
        return [reader.tool for reader in inbox.readers(self.script) if not reader.own_name]

    def lock_runs(self) -> AbstractContextManager[None]:
        return self._lock_folder.lock("coord-files.lock")

    # Only a server has these.

    def copier(self) -> Copier:
        return Copier(self.script, self.location.slug)

    def health(self) -> Health:
        return health_of(self.script.connection)


def _lease_in(stored: bytes, now: float) -> Lease | None:
    """None if it is absent or damaged, so that a claim replaces it."""
    document = data.parsed(stored) or {}
    return Lease(document, now) if data.inner(document, "lead") else None
