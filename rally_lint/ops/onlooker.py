"""What someone who is not one of the agents sees of the team: the status, the activity and who holds which paths."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rally_lint.channel.types import ChannelUnavailable, Event, Message, Session
from rally_lint.errors import UnreadableError
from rally_lint.hosts.names import agent_key
from rally_lint.model import ownership
from rally_lint.ops.channel import open_channel
from rally_lint.ops.documents import Documents
from rally_lint.ops.status import Status, status
from rally_lint.text import globs, spelling

__all__ = ["Blocker", "Event", "HeldPath", "Holdings", "Team", "holdings", "team"]

_RECENT_EVENTS = 200
_MAX_PATHS = 300


class Blocker(NamedTuple):
    """A verdict that is still open."""

    verdict: str
    step: str
    actor: str
    requested_action: str


@dataclass(frozen=True, kw_only=True)
class Team:
    status: Status
    blockers: tuple[Blocker, ...]
    # Two peers, and a path that both may write.
    overlaps: tuple[tuple[Session, Session, str], ...]
    # Oldest first.
    activity: tuple[Event, ...]
    # Newest first. Empty unless they were asked for.
    messages: tuple[Message, ...]
    not_checked: tuple[str, ...]


@dataclass(frozen=True)
class HeldPath:
    pattern: str
    # For each agent's key, where it is said that the agent holds the path.
    reasons: dict[str, list[str]]
    # The patterns, which may include its own, through which a second agent may write the same file.
    overlaps: tuple[str, ...]


@dataclass(frozen=True)
class Holdings:
    # Each agent's name, by its key.
    agents: dict[str, str]
    paths: tuple[HeldPath, ...]
    # How many more paths there are.
    left_out: int


def team(documents: Documents, *, with_messages: bool = False) -> Team:
    channel = open_channel(documents.project.root)
    now = status(documents.project, channel)
    activity, messages, not_checked = [], [], list(now.problems)
    try:
        activity = channel.recent(_RECENT_EVENTS)
        if with_messages:
            messages = [sent.message for sent in channel.messages()]
    except ChannelUnavailable as error:
        not_checked.append(str(error))
    return Team(
        status=now,
        blockers=tuple(_blockers(documents, now)),
        overlaps=tuple(now.owners.between_peers()),
        activity=tuple(activity),
        messages=tuple(sorted(messages, key=lambda message: -(message.ts or 0))),
        not_checked=tuple(dict.fromkeys(not_checked)),
    )


def _blockers(documents: Documents, now: Status) -> Iterator[Blocker]:
    """The status knows the root's runs in every worktree. A package's own are known from its documents."""
    for entry in (verdict.entry for verdict in now.verdicts):
        yield Blocker(entry.verdict, entry.step, entry.actor, entry.requested_action)
    for file in documents.runs:
        if file.is_closed or file.path in now.run_paths:
            continue
        for one in file.run.open_verdicts:
            yield Blocker(one.verdict or "", ", ".join(one.steps), one.verifier, one.node.string("Requested action"))


def holdings(documents: Documents, now: Status) -> Holdings:
    held = list(_held_now(documents, now))
    if not held:
        # Messages record the past, so they count only when nothing is live.
        held = list(_assigned(documents))
    agents: dict[str, str] = {}
    by_pattern: dict[str, dict[str, set[str]]] = {}
    for pattern, agent, reason in held:
        key = agent_key(agent)
        agents.setdefault(key, agent)
        by_pattern.setdefault(pattern, {}).setdefault(key, set()).add(reason)

    def collide(one: str, other: str) -> bool:
        holders = by_pattern[one].keys() | by_pattern[other].keys()
        return len(holders) > 1 and _share_a_path(one, other)

    patterns = sorted(by_pattern)[:_MAX_PATHS]
    paths = []
    for pattern in patterns:
        reasons = {key: sorted(found) for key, found in by_pattern[pattern].items()}
        paths.append(HeldPath(pattern, reasons, tuple(other for other in patterns if collide(pattern, other))))
    return Holdings(agents, tuple(paths), len(by_pattern) - len(patterns))


def _held_now(documents: Documents, now: Status) -> Iterator[tuple[str, str, str]]:
    """Pattern, agent, and where that is said."""
    for peer in now.peers:
        yield from ((path, peer.name, "announced") for path in peer.paths if not now.owners.is_everyones(path))
    pieces = (piece for file in documents.runs if not file.is_closed for piece in file.run.pieces)
    for piece in pieces:
        if piece.packet and not piece.is_marked_passed:
            owner = ", ".join(spelling.agent_names(piece.owner)) or piece.id
            yield from ((glob.text, owner, piece.id) for glob in piece.packet.entries("Owns"))


def _assigned(documents: Documents) -> Iterator[tuple[str, str, str]]:
    for parsed in documents.files:
        writers = list(ownership.task_writers(parsed))
        for document in parsed.of_kind("ownership-map"):
            writers += ownership.map_writers(document)
        yield from ((pattern.text, writer.name, "assigned") for writer in writers for pattern in writer.patterns)


def _share_a_path(one: str, other: str) -> bool:
    try:
        return one == other or bool(globs.compiled(one).shared_path(globs.compiled(other)))
    except UnreadableError:
        return False
