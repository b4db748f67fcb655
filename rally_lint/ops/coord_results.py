"""What the operations on a channel and on a run give."""

from pathlib import Path
from typing import NamedTuple

from rally_lint.channel.lease import Refusal
from rally_lint.channel.types import Event, Lease, PostedVerdict
from rally_lint.coord.packets import Packet


class Refused(NamedTuple):
    """The protocol does not allow it now, and nothing was changed."""

    message: str
    # The rule that it would have broken.
    rule: str | None = None


class Posted(NamedTuple):
    revision: int
    # Whether an agent passed on the user's word.
    is_relayed: bool = False


class Escalations(NamedTuple):
    open: tuple[Event, ...]
    not_checked: tuple[str, ...]
    verdicts: tuple[PostedVerdict, ...] = ()


class Announced(NamedTuple):
    revision: int
    packet: Packet
    notes: tuple[str, ...] = ()


class Lead(NamedTuple):
    # None if nobody leads.
    lease: Lease | None


class LeadRefused(NamedTuple):
    message: str
    reason: Refusal
    lease: Lease | None


class Started(NamedTuple):
    revision: int
    coord_file: Path
    # `bootstrapped` or `joined-existing-coord`, as build-loop says it.
    action: str


class StepChanged(NamedTuple):
    revision: int
    # None if the file is gone, and only the channel was told.
    coord_file: Path | None
    step: str
    # The owner, status or verdict that was written.
    value: str
    notes: tuple[str, ...] = ()
    is_relayed: bool = False


class Closed(NamedTuple):
    revision: int
    # Where the coord file and the log of events went, if there were any.
    archived: Path | None
    rotated: str | None


class CloseRefused(NamedTuple):
    message: str
    state: str
    required_action: str
