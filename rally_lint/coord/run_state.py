"""What a coord file says about its run, in a form that is saved and read back without the parser."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple, Self

ARCHIVE_FOLDER = "archived"


class LoggedVerdict(NamedTuple):
    stamp: str
    actor: str
    label: str
    step: str
    verdict: str
    requested_action: str


class Piece(NamedTuple):
    id: str
    # The `agent_key` of each of its owners.
    owner_keys: tuple[str, ...]
    owns: tuple[str, ...]


class RunState(NamedTuple):
    open_verdicts: tuple[LoggedVerdict, ...] = ()
    # The last verdict on each step.
    latest_verdicts: tuple[LoggedVerdict, ...] = ()
    # A hash of each verdict, in order.
    log: tuple[str, ...] = ()
    unfinished_pieces: tuple[Piece, ...] = ()
    # Why the file could not be read in full.
    problem: str | None = None

    @classmethod
    def from_json(cls, saved: list[Any]) -> Self:
        open_verdicts, latest_verdicts, log, pieces, problem = saved
        return cls(
            tuple(LoggedVerdict(*verdict) for verdict in open_verdicts),
            tuple(LoggedVerdict(*verdict) for verdict in latest_verdicts),
            tuple(log),
            tuple(Piece(piece_id, tuple(keys), tuple(owns)) for piece_id, keys, owns in pieces),
            problem,
        )


class RunCopy(NamedTuple):
    """One worktree's copy of a coord file."""

    file: Path
    # Its path in its checkout, which all the copies share.
    path: str
    state: RunState


def archived(file: Path) -> Path:
    """Where `coord close` moves a coord file."""
    return file.parent / ARCHIVE_FOLDER / file.name


def is_behind(copy: RunState, other: RunState, *, is_other_archived: bool) -> bool:
    """A copy that is merely behind has the start of the other's log."""
    if copy.problem or other.problem or other.log[: len(copy.log)] != copy.log:
        return False
    if len(other.log) > len(copy.log):
        return True
    return is_other_archived and not copy.open_verdicts


def furthest_on(copies: Iterable[RunCopy]) -> RunCopy | None:
    """The copy to write to, so that worktrees do not fork the log."""

    def progress(copy: RunCopy) -> tuple[bool, int, int]:
        return bool(copy.state.open_verdicts), len(copy.state.log), len(copy.state.unfinished_pieces)

    return max(copies, key=progress, default=None)
