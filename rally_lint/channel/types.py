"""What a channel takes and gives. Every hook call may load this, so these are named tuples and not dataclasses.

Text that a peer wrote is already safe to show: one line of bounded length, with no control characters.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from rally_lint.channel import data
from rally_lint.channel.location import ChannelLocation as ChannelLocation
from rally_lint.errors import RallyError

# The recipient of a broadcast.
EVERYONE = "all"
DEFAULT_LEASE_MINUTES = 15
MAX_LEASE_MINUTES = 365 * 24 * 60
# The `phase` of the event by which the user gives up what earlier events have lost.
DAMAGE_ACCEPTED = "damage-accepted"

Json = data.Json
LeaseOperation = Literal["claim", "renew", "transfer", "relinquish"]
# What was sent to an agent's own name, to its tool, and to everyone.
Box = Literal["named", "direct", "broadcast"]
BOXES: tuple[Box, ...] = ("named", "direct", "broadcast")
# How far a session has read: a position in each box.
Marks = Mapping[Box, int]


class ChannelUnavailable(RallyError):
    """The channel could not be read or written."""


class DamagedError(Exception):
    """Something that the channel holds makes no sense."""


class Agent(NamedTuple):
    """Who is calling."""

    session_id: str
    tool: str
    model: str
    run_id: str
    # The name that the agent goes by, if that is not its tool's.
    own_name: str = ""

    @property
    def name(self) -> str:
        return self.own_name or self.tool


class Event(NamedTuple):
    revision: int
    ts: float | None
    kind: str
    tool: str
    model: str
    run_id: str
    payload: Mapping[str, str | int | bool]
    # The name that the agent goes by, if that is not its tool's.
    own_name: str = ""

    @property
    def name(self) -> str:
        return self.own_name or self.tool

    @property
    def reason(self) -> str:
        """Why an escalation was raised or acknowledged."""
        return str(self.payload.get("reason", ""))


class PostedVerdict(NamedTuple):
    revision: int
    ts: float
    tool: str
    # The coord file's path in its checkout. An older record gives only the file's name, and build-loop's nothing.
    run: str
    step: str
    word: str
    requested_action: str
    # What tells its entry in the coord file, and the keys of the step's owners. Empty where the record does not say.
    entry: str
    owners: str
    # The time of a lift that was in the file already and is dated after `ts`, as one in local time may be.
    after: float = 0
    # The words that name a part of the step, such as `security` in `P2-security`.
    part: str = ""
    # Whether `coord move` copied it from a folder.
    is_moved: bool = False


class Summary(NamedTuple):
    """What all the events so far add up to."""

    revision: int = 0
    open_escalations: tuple[Event, ...] = ()
    # Each may hide an escalation or a verdict.
    problems: tuple[str, ...] = ()
    # Of the runs that are not closed, oldest first.
    verdicts: tuple[PostedVerdict, ...] = ()


class Session(NamedTuple):
    session_id: str
    tool: str
    phase: str
    # The paths and globs that it owns or is about to write.
    paths: tuple[str, ...]
    until: float
    # Where it works on this machine, if it says. build-loop's relative paths begin there.
    folder: str = ""
    # The name that the agent goes by, if that is not its tool's.
    own_name: str = ""

    @property
    def name(self) -> str:
        return self.own_name or self.tool


class Sessions(NamedTuple):
    live: tuple[Session, ...] = ()
    problems: tuple[str, ...] = ()


class Lease(NamedTuple):
    # In build-loop's form, with any keys that another tool added.
    document: Json
    # The channel's time when it was read.
    read_at: float

    @property
    def holder(self) -> Json:
        return data.inner(self.document, "lead")

    @property
    def session_id(self) -> str:
        return data.text(self.holder.get("session_id"), data.MAX_NAME)

    @property
    def tool(self) -> str:
        return data.text(self.holder.get("tool"), data.MAX_NAME)

    @property
    def name(self) -> str:
        return data.text(self.holder.get("own_name"), data.MAX_NAME) or self.tool

    @property
    def until(self) -> float:
        return data.seconds(self.holder.get("lease_until")) or 0

    @property
    def minutes(self) -> int:
        return min(
            data.whole_number(self.holder.get("renew_every_minutes")) or DEFAULT_LEASE_MINUTES, MAX_LEASE_MINUTES
        )

    @property
    def is_valid(self) -> bool:
        return self.read_at < self.until

    def is_held_by(self, agent: Agent) -> bool:
        return self.holder.get("session_id") == agent.session_id

    @property
    def shown(self) -> Json:
        """The document's known keys, made safe to show."""
        keys = ("session_id", "tool", "model", "lease_until")
        holder = {key: data.text(self.holder.get(key), data.MAX_NAME) for key in keys}
        return {
            "schema_version": "1.0",
            "run_id": data.text(self.document.get("run_id")),
            "lead": holder | {"renew_every_minutes": self.minutes},
        }

    def __str__(self) -> str:
        state = "until" if self.is_valid else "expired at"
        when = data.iso(self.until)[:19].replace("T", " ")
        return f"{self.name} ({self.session_id}), {state} {when} UTC"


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
    # The one session that it is for, if any.
    to_session: str = ""


class Receipt(NamedTuple):
    message_id: str
    revision: int


class SentMessage(NamedTuple):
    message: Message
    read_by: tuple[str, ...]


class Unread(NamedTuple):
    """The messages between two marks. What the reader itself sent and damaged entries are left out."""

    messages: tuple[Message, ...]
    start: Marks
    end: Marks
    damaged: int = 0

    def count_in(self, box: Box) -> int:
        """Those to an agent's own name count as direct."""
        boxes = ("named", "direct") if box == "direct" else (box,)
        return sum(message.box in boxes for message in self.messages)

    def marks_after(self, count: int) -> Marks:
        """Where the reader stands once it has read the first `count` messages."""
        marks = dict(self.end)
        for message in self.messages[count:]:
            marks[message.box] = min(marks[message.box], message.position - 1)
        return marks
