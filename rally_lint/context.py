"""All that a rule knows beyond the file itself. It is plain data, so every front end gets the same findings."""

from collections.abc import Mapping
from datetime import date
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from rally_lint.conventions.protection import Guard
from rally_lint.model.threads import Turn
from rally_lint.parse.node import Claim
from rally_lint.results import FileReview
from rally_lint.settings import Level
from rally_lint.text.source import Span

if TYPE_CHECKING:
    from rally_lint.history.amendments import Amendment
    from rally_lint.history.loss import Loss
    from rally_lint.history.weakening import Weakening


class FalseClaim(NamedTuple):
    """A claim of a path that is missing, or else unchanged."""

    claim: Claim
    is_missing: bool
    nearest: str | None


class FileHistory(NamedTuple):
    """What history says of one file."""

    base: str
    # A force push removed the base from the branch.
    is_dropped: bool = False
    guard: Guard | None = None
    # The guarded file's text at the base.
    text: str = ""
    losses: "tuple[Loss, ...]" = ()
    records: "tuple[Amendment, ...]" = ()
    false_claims: tuple[FalseClaim, ...] = ()
    weakenings: "tuple[Weakening, ...]" = ()
    # The rule levels in the base's configuration, which a change cannot lower for itself.
    base_levels: Mapping[str, Level] = MappingProxyType({})


class Context(NamedTuple):
    """None means that it was not looked up."""

    today: date
    # The names of the agents that the file's project defines.
    agents: frozenset[str] | None = None
    # The file's whole thread, in order, when other files are part of it.
    thread: tuple[Turn, ...] | None = None
    history: FileHistory | None = None
    # The file is gone, or excluded, so only history has anything to say.
    history_only: bool = False
    # The likenesses of documents that their schemas passed. It only saves time, and rules add to it.
    valid: set[str] | None = None
    is_gate: bool = False
    review: FileReview | None = None
    # For the baseline's own file: each entry that matched nothing, with its path and rule.
    stale_entries: tuple[tuple[Span, str, str], ...] = ()
    # For a record of a channel: what is wrong with it.
    damage: str | None = None
    # The revision, tool and reason of each open escalation.
    escalations: tuple[tuple[int, str, str], ...] = ()
