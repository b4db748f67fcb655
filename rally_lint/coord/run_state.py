"""What a coord file says about its run, in a form that is saved and read back without the parser."""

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
    # What a reader could not tell from the entry, such as that its file has lost it.
    note: str = ""


class EntryId(NamedTuple):
    """Tells an entry in any copy of its file, however a formatter or a fix has changed its text."""

    actor: str
    verdict: str
    step: str
    time: str
    # Its place among the entries that are alike in all that.
    number: str

    def __str__(self) -> str:
        return "|".join(self)

    @classmethod
    def of(cls, key: str) -> Self:
        return cls(*(key.split("|") + [""] * len(cls._fields))[: len(cls._fields)])


class OpenEntry(NamedTuple):
    """A block, or an entry in doubt."""

    # Its `EntryId` and a hash of its words.
    key: str
    # The keys of the steps that it still holds.
    steps: tuple[str, ...]
    time: float
    logged: LoggedVerdict
    # The words that name a part of its step, such as `security` in `P2-security`.
    part: str = ""
    # For one that only the channel has, the keys of its step's owners.
    owners: str = ""


class Lift(NamedTuple):
    """An entry that had the right to unblock a step."""

    key: str
    step: str
    verdict: str
    # An agent's key, or `user`.
    by: str
    time: float
    part: str


class Piece(NamedTuple):
    id: str
    # The `agent_key` of each of its owners.
    owner_keys: tuple[str, ...]
    owns: tuple[str, ...]


class RunState(NamedTuple):
    title: str = ""
    blocks: tuple[OpenEntry, ...] = ()
    doubts: tuple[OpenEntry, ...] = ()
    # The last verdict on each step.
    latest_verdicts: tuple[LoggedVerdict, ...] = ()
    # The last of each kind that each agent gave on a step.
    lifts: tuple[Lift, ...] = ()
    # The key of each entry, in order.
    log: tuple[str, ...] = ()
    unfinished_pieces: tuple[Piece, ...] = ()
    finished_ids: tuple[str, ...] = ()
    # Why the file could not be read in full.
    problem: str | None = None

    @classmethod
    def from_json(cls, saved: list[Any]) -> Self:
        title, blocks, doubts, latest_verdicts, lifts, log, pieces, finished_ids, problem = saved
        return cls(
            title,
            _open_entries(blocks),
            _open_entries(doubts),
            tuple(LoggedVerdict(*verdict) for verdict in latest_verdicts),
            tuple(Lift(*lift) for lift in lifts),
            tuple(log),
            tuple(Piece(piece_id, tuple(keys), tuple(owns)) for piece_id, keys, owns in pieces),
            tuple(finished_ids),
            problem,
        )

    def settled_keys(self) -> set[str]:
        """The entries that this copy has, and knows to be open no longer."""
        if self.problem:
            return set()
        return set(self.log) - {entry.key for entry in (*self.blocks, *self.doubts)}


def _open_entries(saved: list[Any]) -> tuple[OpenEntry, ...]:
    return tuple(
        OpenEntry(key, tuple(steps), time, LoggedVerdict(*logged), *rest) for key, steps, time, logged, *rest in saved
    )


class RunCopy(NamedTuple):
    """One worktree's copy of a coord file."""

    file: Path
    # The live file's path in its checkout, which all the copies share.
    path: str
    state: RunState
    # Whether another copy has all of its entries, and more.
    is_behind: bool = False

    @property
    def is_archived(self) -> bool:
        return self.file.parent.name.lower() == ARCHIVE_FOLDER


def archived(file: Path) -> Path:
    """Where `coord close` moves a coord file."""
    return file.parent / ARCHIVE_FOLDER / file.name


def live_path(path: str) -> str:
    """Where a coord file was before it was archived, or else where it is."""
    *folders, name = path.split("/")
    if folders and folders[-1].lower() == ARCHIVE_FOLDER:
        folders.pop()
    return "/".join([*folders, name])
