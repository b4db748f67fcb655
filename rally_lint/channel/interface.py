"""What agents do through a channel, whatever stores it."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from rally_lint.channel.data import Json
from rally_lint.channel.lease import LeaseChange, LeaseOutcome
from rally_lint.channel.types import (
    Agent,
    ChannelLocation,
    Event,
    Lease,
    Marks,
    Receipt,
    SentMessage,
    Sessions,
    Summary,
    Unread,
)


class Channel(Protocol):
    """Each method is atomic, and may raise `ChannelUnavailable`.

    Reading changes nothing. A write on an agent's behalf also counts as its heartbeat.
    """

    location: ChannelLocation

    def exists(self) -> bool:
        """False until the first write."""

    def now(self) -> float:
        """The channel's own clock, in seconds since the epoch. Presence and the lease run on it."""

    # Events

    def post(
        self, agent: Agent, kind: str, payload: Json, *, phase: str | None = None, owns: Sequence[str] | None = None
    ) -> int:
        """Adds an event, and gives its revision. `phase` and `owns` are as for `heartbeat`."""

    def events(self, after: int, wait: float = 0) -> list[Event]:
        """The events past a revision, oldest first. If there are none, it waits up to `wait` seconds for one."""

    def recent(self, count: int) -> list[Event]:
        """The latest events, oldest first."""

    def summary(self) -> Summary:
        """As `tally.Tally` adds the events up. Its cost does not grow with the number of ordinary events."""

    def archive_events(self) -> str | None:
        """Sets the events so far aside, and says where. Revisions go on, and what is open stays open."""

    # Presence

    def heartbeat(self, agent: Agent, *, phase: str | None = None, owns: Sequence[str] | None = None) -> None:
        """Keeps a session live. What is not given stays as the session last said it."""

    def sessions(self) -> Sessions:
        """Those that are live."""

    def last_seen(self, session_id: str) -> Agent | None:
        """Who a session last said that it was, even if it is no longer live. What it did not say is empty."""

    def leave(self, agent: Agent) -> None:
        """Ends a session now."""

    # The lead

    def lease(self) -> Lease | None:
        """Also one that has expired. Raises `DamagedError` if it cannot be understood."""

    def change_lease(self, agent: Agent, change: LeaseChange) -> LeaseOutcome:
        """Applies `lease.decide` to the present lease, and posts the change if it is allowed."""

    # Messages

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
        """`to` is a tool or an agent's own name in any spelling, or `EVERYONE`. It posts an event too.

        With `to_session`, only that session of the tool gets the message, or can make it count as read.
        """

    def unread(self, agent: Agent, *, from_start: bool = False) -> Unread:
        """Messages to the agent's own name, then those to its tool, then broadcasts.

        Each live session of a tool gets every message. A new one goes on from where its name's ended ones stopped.
        """

    def mark_read(self, agent: Agent, marks: Marks) -> Marks:
        """Moves a session's marks forward, and gives them as they were, so that two callers can tell who was first."""

    def messages(self) -> list[SentMessage]:
        """Everyone's, oldest first."""

    def readers(self) -> list[str]:
        """The tools that have ever read a message."""

    # Coord files

    def lock_runs(self) -> AbstractContextManager[None]:
        """Lets one agent at a time change coord files. The lock is here because all worktrees share the channel."""
