"""All that a rule knows beyond the file itself. It is plain data, so every front end gets the same findings."""

from collections.abc import Mapping
from datetime import date
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from rally_lint.conventions.protection import Guard
from rally_lint.evidence import Evidence
from rally_lint.model.threads import Turn
from rally_lint.parse.node import Claim
from rally_lint.settings import Level

# A run that has no history to compare does not pay for loading the code that compares it.
if TYPE_CHECKING:
    from rally_lint.history.amendments import Amendment
    from rally_lint.history.loss import Loss
    from rally_lint.history.redactions import Returned
    from rally_lint.history.weakening import Weakening


class FalseClaim(NamedTuple):
    """A path that a document claims, but which is missing or else unchanged. `nearest` is a similar path."""

    claim: Claim
    is_missing: bool
    nearest: str | None


class FileHistory(NamedTuple):
    """What history says of one file."""

    # The commit that the file is compared with.
    base: str
    # A force push removed the base from the branch.
    is_dropped: bool = False
    guard: Guard | None = None
    # The guarded file's text at the base.
    text: str = ""
    losses: "tuple[Loss, ...]" = ()
    amendments: "tuple[Amendment, ...]" = ()
    returned: "tuple[Returned, ...]" = ()
    false_claims: tuple[FalseClaim, ...] = ()
    weakenings: "tuple[Weakening, ...]" = ()
    # The rule levels in the base's configuration, which a change cannot lower for itself.
    base_levels: Mapping[str, Level] = MappingProxyType({})


class Neighbours(NamedTuple):
    """What the files beside a record say of it."""

    # Its id, if other files have it too, and their paths.
    id: str = ""
    same_id: tuple[str, ...] = ()
    # Its status in its convention's status file.
    listed_status: str = ""
    # Whether a task that it led to is ticked.
    has_work_begun: bool = False
    # Whether the finished tasks around it mostly have no tick at all.
    is_seldom_ticked: bool = False
    # Whether a report beside it tells how the work ended.
    has_report: bool = False


class Context(NamedTuple):
    """A field that is None was not looked up."""

    today: date
    # The names of the agents that the file's project defines.
    agents: frozenset[str] | None = None
    # The file's whole thread, in order, when other files are part of it.
    thread: tuple[Turn, ...] | None = None
    history: FileHistory | None = None
    neighbours: Neighbours = Neighbours()
    # What the repository's files and history show against the things that the file mentions.
    evidence: tuple[Evidence, ...] = ()
    # The file is gone, or excluded, so only history has anything to say.
    history_only: bool = False
    # Another convention's record, which the change leaves alone, in a run that is no audit.
    is_old_record: bool = False
    # The validation keys of documents that their schemas passed. It only saves time, and rules add to it.
    valid: set[str] | None = None
