"""`Channel`, over a folder. The interface says what each method promises."""

import os
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager

from rally_lint.channel import data, records
from rally_lint.channel.data import Json
from rally_lint.channel.folder import inbox, log, presence
from rally_lint.channel.folder.files import Folder
from rally_lint.channel.lease import LeaseChange, LeaseOutcome, decide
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

_LEASE = "rally/lead.json"
_HASH_CHAIN_FILES = {"rally.tail.json", "rally.checkpoint.json", "rally.lock"}
_POLL_SECONDS = 0.05


class FolderChannel:
    """`checkout` is where the caller works, which build-loop wants in each session's file.

    `spare_folder` is out of the reach of `git clean`. What is open is kept there too.
    """

    def __init__(
        self, location: ChannelLocation, checkout: str, *, ignores_itself: bool = False, spare_folder: str | None = None
    ) -> None:
        self.location = location
        self._checkout = checkout
        self._folder = Folder(location.address, ignores_itself=ignores_itself, spare_folder=spare_folder)

    def exists(self) -> bool:
        return os.path.isdir(self._folder.path)

    def now(self) -> float:
        return time.time()

    def post(
        self, agent: Agent, kind: str, payload: Json, *, phase: str | None = None, owns: Sequence[str] | None = None
    ) -> int:
        record = records.new_event(agent, self.location.slug, kind, payload)
        self.heartbeat(agent, phase=phase, owns=owns)
        return log.append(self._folder, record)

    def events(self, after: int, wait: float = 0) -> list[Event]:
        deadline = time.monotonic() + wait
        while True:
            found = log.events_after(self._folder, after)
            if found or time.monotonic() >= deadline:
                return found
            time.sleep(_POLL_SECONDS)

    def recent(self, count: int) -> list[Event]:
        return log.recent(self._folder, count)

    def summary(self) -> Summary:
        return log.summary(self._folder)

    def archive_events(self) -> str | None:
        return log.rotate(self._folder)

    def heartbeat(self, agent: Agent, *, phase: str | None = None, owns: Sequence[str] | None = None) -> None:
        self._check_format()
        changes: Json = {"app_slug": self.location.slug}
        if phase is not None:
            changes["phase"] = phase
        if owns is not None:
            changes |= {"owns": list(owns), "files_in_flight": list(owns), "cwd": self._checkout}
        presence.renew(self._folder, agent, self._checkout, changes)

    def sessions(self) -> Sessions:
        return presence.sessions(self._folder)

    def last_seen(self, session_id: str) -> Agent | None:
        return presence.last_seen(self._folder, session_id)

    def leave(self, agent: Agent) -> None:
        presence.remove(self._folder, agent)

    def lease(self) -> Lease | None:
        document = self._folder.read_object(_LEASE)
        if not data.inner(document, "lead"):
            return None
        return Lease(document, self.now())

    def change_lease(self, agent: Agent, change: LeaseChange) -> LeaseOutcome:
        self._check_format()
        with self._folder.lock("rally/lead.lock"):
            try:
                before = self.lease()
            except DamagedError:
                # So that a claim replaces it.
                before = None
            outcome = decide(before, agent, change, self.now())
            if outcome.payload is None:
                return outcome
            if outcome.lease is None:
                self._folder.delete(_LEASE)
            else:
                self._folder.write(_LEASE, data.encoded(outcome.lease.document))
            self._post_notice(agent, f"lead-{change.operation}", outcome.payload, done="The lease was changed")
        return outcome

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
        self.heartbeat(agent)
        inbox.append(self._folder, message)
        notice = records.message_notice(message)
        return Receipt(message["id"], self._post_notice(agent, "message", notice, done="The message was delivered"))

    def unread(self, agent: Agent, *, from_start: bool = False) -> Unread:
        return inbox.unread(self._folder, agent, from_start=from_start)

    def mark_read(self, agent: Agent, marks: Marks) -> Marks:
        self.heartbeat(agent)
        return inbox.mark_read(self._folder, agent, marks)

    def messages(self) -> list[SentMessage]:
        return inbox.all_messages(self._folder)

    def readers(self) -> list[str]:
        return inbox.readers(self._folder)

    def lock_runs(self) -> AbstractContextManager[None]:
        return self._folder.lock("rally/coord-files.lock")

    def _post_notice(self, agent: Agent, kind: str, payload: Json, *, done: str) -> int:
        """Tells of something that is already stored, which the caller must not be led to do again."""
        try:
            return self.post(agent, kind, payload)
        except ChannelUnavailable as error:
            raise ChannelUnavailable(f"{done}, so do not repeat that. Only its event is missing. {error}") from None

    def _check_format(self) -> None:
        if _HASH_CHAIN_FILES.intersection(self._folder.names()):
            raise ChannelUnavailable(
                f"{self._folder.path} is a hash-chain channel, which a write of ours would break. "
                "Name another with `--channel`."
            )
