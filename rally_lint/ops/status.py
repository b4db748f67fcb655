"""Whether it is clear to go on. It writes nothing to the channel or the project."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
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
    Session,
    Sessions,
    Summary,
    Unread,
)
from rally_lint.coord.checkouts import Checkouts, checkouts_of
from rally_lint.coord.ownership import Overlap, Owner, Owners
from rally_lint.coord.run_state import LoggedVerdict, RunCopy
from rally_lint.coord.runs import NoSuchRunError as NoSuchRunError
from rally_lint.coord.runs import Runs
from rally_lint.disk.git import Git
from rally_lint.disk.git_process import GitError
from rally_lint.errors import UnreadableError
from rally_lint.ops.run_files import SavedRunFiles

_GIT_TIMEOUT_SECONDS = 5
_NO_MESSAGES = Unread((), {}, {})

State = Literal["clear", "warn", "blocked"]


class Rooted(Protocol):
    """A `Project`, of which a status needs only this. Agents poll, so the rest is loaded only when a file changed."""

    @property
    def root(self) -> Path: ...


class OpenVerdict(NamedTuple):
    entry: LoggedVerdict
    file_name: str


class Status(NamedTuple):
    # What blocks.
    escalations: tuple[Event, ...]
    verdicts: tuple[OpenVerdict, ...]
    # Who else is here, and where they meet the caller.
    peers: tuple[Session, ...]
    overlaps: tuple[Overlap, ...]
    owners: Owners
    dirty: tuple[str, ...]
    # The dirty files that belong to no session and no unfinished piece.
    unowned: tuple[str, ...]
    # The run and the channel.
    runs: tuple[RunCopy, ...]
    # This checkout's coord files, those that are behind another worktree's too.
    run_paths: tuple[str, ...]
    coord_file: Path | None
    lease: Lease | None
    revision: int
    unread: Unread
    location: ChannelLocation
    has_channel: bool
    # What could not be read in the channel and the worktrees, and what is wrong with the caller's configuration.
    reading_problems: tuple[str, ...]
    configuration_problem: str | None

    @property
    def problems(self) -> tuple[str, ...]:
        """With any, the state is not clear."""
        if self.configuration_problem is None:
            return self.reading_problems
        return (*self.reading_problems, f"the configuration, which may name coord files: {self.configuration_problem}")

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
    run_files = SavedRunFiles(checkouts)
    runs = Runs(checkouts, run_files)
    named = runs.find(coord_file, workdir or project.root) if coord_file else None

    problems = [f"a second channel exists, and is not read: {other}" for other in channel.location.others]
    summary, sessions, unread, lease = _read_channel(channel, agent, problems)
    copies = runs.live(named)
    problems += run_files.problems
    problems += [f"{one.file.name} was not read in full: {one.state.problem}" for one in copies if one.state.problem]

    agents = [agent] if agent else []
    owners = Owners(checkouts, sessions.live, agents, lambda: copies, run_files.is_everyones)
    in_flight = checkouts.from_root(in_flight, workdir)
    overlaps = _overlaps(owners, in_flight, problems)
    dirty = _dirty_files(checkouts, problems)
    unowned = owners.unowned([path for path in dirty if not run_files.is_protocols(path)], in_flight)
    return Status(
        escalations=summary.open_escalations,
        verdicts=_open_verdicts(copies),
        peers=owners.peers,
        overlaps=overlaps,
        owners=owners,
        dirty=dirty,
        unowned=tuple(unowned),
        runs=tuple(copies),
        run_paths=tuple(run_files.paths_in(checkouts.root)),
        coord_file=named or _foremost(copies),
        lease=lease,
        revision=summary.revision,
        unread=unread,
        location=channel.location,
        has_channel=channel.exists(),
        reading_problems=tuple(problems),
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


def _read_channel(
    channel: Channel, agent: Agent | None, problems: list[str]
) -> tuple[Summary, Sessions, Unread, Lease | None]:
    summary, sessions, unread, lease = Summary(), Sessions(), _NO_MESSAGES, None
    with _noting_failure(problems):
        summary = channel.summary()
        problems += summary.problems
    with _noting_failure(problems):
        sessions = channel.sessions()
        problems += sessions.problems
        if agent:
            unread = channel.unread(agent)
    if unread.damaged:
        problems.append("the inbox has a damaged line; `coord inbox` passes over it")
    with _noting_failure(problems):
        lease = channel.lease()
    return summary, sessions, unread, lease


def _overlaps(owners: Owners, in_flight: Sequence[str], problems: list[str]) -> tuple[Overlap, ...]:
    found: list[Overlap] = []
    try:
        # Those that came before the limit stay in the list.
        found.extend(owners.overlaps(in_flight))
    except UnreadableError:
        problems.append("there are too many paths to compare")
    return tuple(found)


def _dirty_files(checkouts: Checkouts, problems: list[str]) -> tuple[str, ...]:
    if not checkouts.is_git:
        return ()
    try:
        return tuple(Git(checkouts.root).dirty_files(_GIT_TIMEOUT_SECONDS))
    except (GitError, OSError) as error:
        problems.append(f"dirty files are unknown: {error}")
        return ()


def _open_verdicts(copies: list[RunCopy]) -> tuple[OpenVerdict, ...]:
    """Once each, however many worktrees have it."""
    found = (OpenVerdict(entry, data.text(copy.file.name)) for copy in copies for entry in copy.state.open_verdicts)
    return tuple(dict.fromkeys(found))


def _foremost(copies: list[RunCopy]) -> Path | None:
    """A coord file that blocks, or else any. Of several, the newest in the nearest folder."""
    files = [copy.file for copy in copies if copy.state.open_verdicts]
    if not files:
        files = [copy.file for copy in copies]
    nearest = [file for file in files if file.parent == files[0].parent]
    # A name ends in the run's date.
    return max(nearest, key=lambda file: file.stem[-10:], default=None)
