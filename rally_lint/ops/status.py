"""Whether it is clear to go on. It writes nothing to the channel or the project."""

import os
import posixpath
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

from rally_lint.channel import data
from rally_lint.channel.interface import Channel
from rally_lint.channel.types import (
    Agent,
    ChannelLocation,
    ChannelUnavailable,
    DamagedError,
    Event,
    Lease,
    PostedVerdict,
    Session,
    Sessions,
    Summary,
    Unread,
)
from rally_lint.coord.checkouts import Checkouts, checkouts_of
from rally_lint.coord.ownership import Overlap, Owner, Owners
from rally_lint.coord.run_state import ARCHIVE_FOLDER, LoggedVerdict, RunCopy
from rally_lint.coord.runs import NoSuchRunError as NoSuchRunError
from rally_lint.errors import UnreadableError
from rally_lint.ops.run_survey import Block, RunSurvey

_NO_MESSAGES = Unread((), {}, {})

State = Literal["clear", "warn", "blocked"]


class Rooted(Protocol):
    """A `Project`, of which a status needs only this. Agents poll, so the rest is loaded only when a file changed."""

    @property
    def root(self) -> Path: ...


class OpenVerdict(NamedTuple):
    entry: LoggedVerdict
    file_name: str
    # The run's path in its checkout, and the part of the step that is meant, if any.
    path: str
    part: str
    # For one that only the channel has, the keys of its step's owners.
    owners: str


class Status(NamedTuple):
    # What blocks.
    escalations: tuple[Event, ...]
    verdicts: tuple[OpenVerdict, ...]
    # Who else is here, and where they meet the caller.
    peers: tuple[Session, ...]
    overlaps: tuple[Overlap, ...]
    owners: Owners
    dirty: tuple[str, ...]
    # It loads the layout, which a poll with no peers can do without.
    find_unowned: Callable[[], tuple[str, ...]]
    # The run and the channel.
    runs: tuple[RunCopy, ...]
    # This checkout's coord files, those that are behind another worktree's too.
    run_paths: tuple[str, ...]
    coord_file: Path | None
    lease: Lease | None
    revision: int
    # The channel's, of the runs that are not closed, oldest first.
    posted_verdicts: tuple[PostedVerdict, ...]
    unread: Unread
    location: ChannelLocation
    has_channel: bool
    # What could not be read. The first two may hide a block: in the channel's log or a coord file, and in another
    # channel or a worktree that is out of reach. The third can hide only a peer, a message or the lead.
    damage: tuple[str, ...]
    out_of_sight: tuple[str, ...]
    other_problems: tuple[str, ...]
    configuration_problem: str | None

    @property
    def problems(self) -> tuple[str, ...]:
        """With any, the state is not clear."""
        return (*self.doubts, *self.other_problems)

    @property
    def doubts(self) -> tuple[str, ...]:
        """Why a block cannot be ruled out."""
        doubts = [*self.out_of_sight, *self.damage]
        if self.configuration_problem:
            doubts.append(f"the configuration, which may name coord files: {self.configuration_problem}")
        return tuple(doubts)

    @property
    def unowned(self) -> tuple[str, ...]:
        """The dirty files that belong to no session and no unfinished piece."""
        return self.find_unowned()

    def owner_of(self, path: str) -> Owner | None:
        """The peer that owns a file, whose path is absolute or from the root."""
        return self.owners.owner_of(path)

    @property
    def state(self) -> State:
        if self.escalations or self.verdicts:
            return "blocked"
        if self._may_collide or self.problems:
            return "warn"
        return "clear"

    @property
    def required_action(self) -> str:
        """In build-loop's words."""
        if self.escalations and self.verdicts:
            return "resolve_escalations_and_coordination_verdicts"
        if self.escalations:
            return "resolve_open_escalations"
        if self.verdicts:
            return "resolve_unresolved_coordination_verdicts"
        if self._may_collide:
            return "review_peer_overlap_or_dirty_files"
        if self.problems:
            return "review_what_could_not_be_read"
        return "none"

    @property
    def not_checked(self) -> tuple[str, ...]:
        return (*self.problems, *self.location.notes)

    @property
    def is_lease_expired(self) -> bool:
        return self.lease is not None and not self.lease.is_valid

    @property
    def _may_collide(self) -> bool:
        return bool(self.overlaps or (self.peers and self.unowned))


def status(
    project: Rooted,
    channel: Channel,
    agent: Agent | None = None,
    *,
    coord_file: str | None = None,
    in_flight: Sequence[str] = (),
    workdir: Path | None = None,
) -> Status:
    """With no `agent`, it is what an onlooker sees: every session is a peer.

    `coord_file` limits it to one run, and `in_flight` holds the paths that the agent is about to write. If relative,
    they begin at `workdir`, or at the root. Raises `NoSuchRunError`.
    """
    checkouts = checkouts_of(project.root)
    problems: list[str] = []
    damage: list[str] = []
    # The channel comes first. A verdict reaches its file before the channel, so none can then seem lost.
    summary, has_channel = _read_log(channel, damage)
    sessions, unread, lease = _read_presence(channel, agent, problems)
    survey = RunSurvey(checkouts)
    run_files = survey.run_files
    named = survey.runs.find(coord_file, workdir or project.root) if coord_file else None
    found = survey.findings(summary.verdicts, named)
    copies = [copy for copy in found.copies if not copy.is_behind]

    agents = [agent] if agent else []
    owners = Owners(checkouts, sessions.live, agents, lambda: found.copies, run_files.is_everyones)
    in_flight = _from_root(checkouts, in_flight, workdir)
    overlaps = _overlaps(owners, in_flight, problems)
    dirty = survey.dirty

    @cache
    def find_unowned() -> tuple[str, ...]:
        return tuple(owners.unowned([path for path in dirty if not run_files.is_protocols(path)], in_flight))

    return Status(
        escalations=summary.open_escalations,
        verdicts=_open_verdicts(found.blocks),
        peers=owners.peers,
        overlaps=overlaps,
        owners=owners,
        dirty=dirty,
        find_unowned=find_unowned,
        runs=tuple(copies),
        run_paths=tuple(run_files.paths_in(checkouts.root)),
        coord_file=named or _foremost(copies),
        lease=lease,
        revision=summary.revision,
        posted_verdicts=summary.verdicts,
        unread=unread,
        location=channel.location,
        has_channel=has_channel is True,
        damage=(*damage, *found.damage),
        out_of_sight=(*_unread_channels(channel.location, has_channel), *survey.out_of_sight),
        other_problems=tuple(problem for problem in problems if problem not in damage),
        configuration_problem=run_files.configuration_problem,
    )


def changes(before: Status, after: Status) -> list[str]:
    """The names of the parts that differ, for `coord watch`. A heartbeat is no change."""
    old, new = _watched(before), _watched(after)
    return [name for name in new if new[name] != old[name]]


def _watched(now: Status) -> dict[str, object]:
    overlaps = [(one.peer.session_id, one.peer.tool, one.peer.phase, one.paths) for one in now.overlaps]
    return {
        "state": (now.state, now.required_action, now.verdicts, overlaps, now.problems),
        "revision": now.revision,
        "peers": [peer.session_id for peer in now.peers],
        "dirty files": now.unowned if now.peers else (),
        "unread": (now.unread.count_in("direct"), now.unread.count_in("broadcast")),
        "lease": now.is_lease_expired,
    }


@contextmanager
def _noting_failure(problems: list[str]) -> Iterator[None]:
    """One part of a channel that cannot be read must not hide what the other parts say."""
    try:
        yield
    except (ChannelUnavailable, DamagedError) as error:
        problems.append(str(error))


def _read_log(channel: Channel, damage: list[str]) -> tuple[Summary, bool | None]:
    """With whether the channel exists, if that could be told."""
    summary, exists = Summary(), None
    with _noting_failure(damage):
        summary = channel.summary()
        damage += summary.problems
        exists = channel.exists()
    return summary, exists


def _unread_channels(location: ChannelLocation, exists: bool | None) -> Iterator[str]:
    if location.is_named and exists is False:
        yield f"there is no channel at {location.address}. Check {location.why}, or make it with `coord announce`"
    for other in location.others:
        remedy = " (`coord move` copies what it holds)" if location.is_shared else ""
        yield f"a second channel exists, and is not read: {other}{remedy}"


def _read_presence(channel: Channel, agent: Agent | None, problems: list[str]) -> tuple[Sessions, Unread, Lease | None]:
    sessions, unread, lease = Sessions(), _NO_MESSAGES, None
    with _noting_failure(problems):
        sessions = channel.sessions()
        problems += sessions.problems
        if agent:
            unread = channel.unread(agent)
    if unread.damaged:
        problems.append("the inbox has a damaged line; `coord inbox` passes over it")
    with _noting_failure(problems):
        lease = channel.lease()
    return sessions, unread, lease


def _overlaps(owners: Owners, in_flight: Sequence[str], problems: list[str]) -> tuple[Overlap, ...]:
    found: list[Overlap] = []
    try:
        # Those that came before the limit stay in the list.
        found.extend(owners.overlaps(in_flight))
    except UnreadableError:
        problems.append("there are too many paths to compare")
    return tuple(found)


def _from_root(checkouts: Checkouts, paths: Sequence[str], workdir: Path | None) -> list[str]:
    """Git prints paths from the root wherever it runs, so one that exists only from there means that too."""
    start = workdir or checkouts.root
    from_git = [path for path in paths if os.path.lexists(checkouts.root / path) and not os.path.lexists(start / path)]
    return checkouts.meanings(paths, workdir) + from_git


def _open_verdicts(blocks: Sequence[Block]) -> tuple[OpenVerdict, ...]:
    """Once each, however many worktrees have it."""
    found: dict[tuple[str, LoggedVerdict, str], OpenVerdict] = {}
    for block in blocks:
        entry, name = block.entry.logged, posixpath.basename(block.path)
        if block.copy and block.copy.is_archived:
            name = f"{ARCHIVE_FOLDER}/{name}"
        verdict = OpenVerdict(entry, data.text(name), block.path, block.entry.part, block.entry.owners)
        found.setdefault((block.path, entry, verdict.part), verdict)
    return tuple(found.values())


def _foremost(copies: list[RunCopy]) -> Path | None:
    """A coord file that blocks, or else any. Of several, the newest in the nearest folder."""
    files = [copy.file for copy in copies if copy.state.blocks]
    if not files:
        files = [copy.file for copy in copies]
    nearest = [file for file in files if file.parent == files[0].parent]
    # A name ends in the run's date.
    return max(nearest, key=lambda file: file.stem[-10:], default=None)
