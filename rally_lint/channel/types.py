"""What a channel takes and gives. Every hook call may load this, so these are named tuples and not dataclasses.

Text that a peer wrote is already safe to show: one line of bounded length, with no control characters.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from rally_lint.errors import RallyError

# The recipient of a broadcast.
EVERYONE = "all"

Box = Literal["direct", "broadcast"]
BOXES: tuple[Box, ...] = ("direct", "broadcast")
# How far a session has read: a position in each box.
Marks = Mapping[Box, int]


class ChannelUnavailable(RallyError):
    """The channel could not be read or written."""


class DamagedError(Exception):
    """Something that the channel holds makes no sense."""


class ChannelLocation(NamedTuple):
    # Safe to print.
    address: str
    why: str
    # The name under which the channel knows the project.
    slug: str
    # Other channels that exist for this project, and are not read.
    others: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


class Agent(NamedTuple):
    """Who is calling."""

    session_id: str
    tool: str
    model: str
    run_id: str


class Event(NamedTuple):
    revision: int
    ts: float | None
    kind: str
    tool: str
    model: str
    run_id: str
    payload: Mapping[str, str | int | bool]

    @property
    def reason(self) -> str:
        """Why an escalation was raised or acknowledged."""
        return str(self.payload.get("reason", ""))


class Summary(NamedTuple):
    """What all the events so far add up to."""

    revision: int = 0
    open_escalations: tuple[Event, ...] = ()
    problems: tuple[str, ...] = ()


class Session(NamedTuple):
    session_id: str
    tool: str
    phase: str
    # The paths and globs that it owns or is about to write.
    paths: tuple[str, ...]
    until: float


class Sessions(NamedTuple):
    live: tuple[Session, ...] = ()
    problems: tuple[str, ...] = ()


class Message(NamedTuple):
    id: str
    kind: str
    sender: str
    to: str
    ts: float | None
    requires_ack: bool
    text: str
    summary: str
    box: Box
    # Its place in the box, counted from 1.
    position: int


class Receipt(NamedTuple):
    message_id: str
    revision: int


class SentMessage(NamedTuple):
    message: Message
    read_by: tuple[str, ...]


class Unread(NamedTuple):
    """The messages between two marks. The reader's own broadcasts and damaged entries are left out."""

    messages: tuple[Message, ...]
    start: Marks
    end: Marks
    damaged: int = 0

    def count_in(self, box: Box) -> int:
        return sum(message.box == box for message in self.messages)

    def marks_after(self, count: int) -> Marks:
        """Where the reader stands once it has read the first `count` messages."""
        marks = dict(self.end)
        for message in self.messages[count:]:
            marks[message.box] = min(marks[message.box], message.position - 1)
        return marks
