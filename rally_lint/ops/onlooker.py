"""What someone who is not one of the agents sees of the team: the status, what waits on whom, and the activity."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from rally_lint.channel.interface import Channel
from rally_lint.channel.types import Agent, ChannelUnavailable, Event, Message, Session
from rally_lint.hosts.names import agent_key
from rally_lint.model.addressing import Reader
from rally_lint.ops.channel import open_channel
from rally_lint.ops.conversations import Conversations, conversations
from rally_lint.ops.documents import CoordFile, Documents, runs_at
from rally_lint.ops.next_items import Item, Waiting, next_items
from rally_lint.ops.status import Status, status
from rally_lint.ops.waiting.search import is_for, reader_for
from rally_lint.project.project import Project
from rally_lint.text import spelling
from rally_lint.text.paths import is_under
from rally_lint.text.wording import counted

__all__ = ["Collision", "Event", "Item", "Member", "Team", "team"]

_RECENT_EVENTS = 200
_MAX_PEERS_COMPARED = 25
_MAX_MEMBERS = 50
# Nobody has this name, so what waits on its bearer waits on everyone.
_STRANGER = Reader("someone unknown to the team", "someone unknown to the team")


class Collision(NamedTuple):
    """An overlap that `coord status` reports to one of two live agents."""

    one: Session
    other: Session
    paths: tuple[str, ...]


class Member(NamedTuple):
    """An agent that is live or that an item names, and the ids of the items that `next` would list for it."""

    name: str
    key: str
    item_ids: frozenset[str]


@dataclass(frozen=True, kw_only=True)
class Team:
    status: Status
    collisions: tuple[Collision, ...]
    # What `next --all` lists.
    waiting: Waiting
    members: tuple[Member, ...]
    # The ids of the items that wait on every agent.
    everyones_item_ids: frozenset[str]
    conversations: Conversations
    # Each live run as the worktree that is furthest has it, and then this checkout's closed ones.
    runs: tuple[CoordFile, ...]
    # Oldest first.
    activity: tuple[Event, ...]
    # Newest first. Empty unless they were asked for.
    messages: tuple[Message, ...]
    not_checked: tuple[str, ...]

    def name_of(self, peer: Session) -> str:
        """With its session's id, if another live session has the same name."""
        is_shared = sum(other.name == peer.name for other in self.status.peers) > 1
        return f"{peer.name} in session {peer.session_id}" if is_shared else peer.name


def team(documents: Documents, *, with_messages: bool = False, earlier: Team | None = None) -> Team:
    """Without `with_messages`, no message's text is in the result. `earlier` saves reading what has not changed."""
    project = documents.project
    channel = open_channel(project.root)
    now = status(project, channel)
    waiting = next_items(project, channel, known_status=now, parsed=documents.copy_of_cache())
    items = [item for item in waiting.items if item.path is None or is_under(item.path, documents.under)]
    if not with_messages:
        items = [replace(item, subject="") if item.kind == "message" else item for item in items]
    talks = conversations(documents, items, earlier.conversations if earlier else None)
    not_checked = [*now.problems, *(one for one in waiting.problems if one not in now.location.notes)]
    collisions = _collisions(project, channel, now.peers, not_checked)
    activity, messages = [], []
    try:
        activity = channel.recent(_RECENT_EVENTS)
        if with_messages:
            messages = [sent.message for sent in channel.messages()]
    except ChannelUnavailable as error:
        not_checked.append(str(error))
    return Team(
        status=now,
        collisions=collisions,
        waiting=replace(waiting, items=tuple(items)),
        members=_members(project, now, items),
        everyones_item_ids=_ids_for(_STRANGER, items),
        conversations=talks,
        runs=tuple(_furthest_runs(documents, now)),
        activity=tuple(activity),
        messages=tuple(sorted(messages, key=lambda message: -(message.ts or 0))),
        not_checked=tuple(dict.fromkeys([*not_checked, *talks.not_checked])),
    )


def _collisions(
    project: Project, channel: Channel, peers: Sequence[Session], not_checked: list[str]
) -> tuple[Collision, ...]:
    """Each agent's own status is asked, so that an onlooker is told what the agents are."""
    if len(peers) < 2:
        return ()
    by_pair: dict[frozenset[str], Collision] = {}
    for peer in peers[:_MAX_PEERS_COMPARED]:
        agent = Agent(peer.session_id, peer.tool, model="", run_id="", own_name=peer.own_name)
        its_own = status(project, channel, agent)
        not_checked += its_own.other_problems
        for other, paths in its_own.overlaps:
            by_pair.setdefault(frozenset({peer.session_id, other.session_id}), Collision(peer, other, paths))
    if len(peers) > _MAX_PEERS_COMPARED:
        not_checked.append(f"overlaps among the last {counted(len(peers) - _MAX_PEERS_COMPARED, 'live session')}")
    return tuple(by_pair.values())


def _members(project: Project, now: Status, items: Sequence[Item]) -> tuple[Member, ...]:
    tools = {agent_key(peer.name): peer.tool for peer in now.peers}
    names: dict[str, str] = {}
    named = (name for item in items for name in spelling.agent_names(item.waits_on))
    for name in (*named, *(peer.name for peer in now.peers)):
        if agent_key(name) and not _STRANGER.is_addressed_by(name, ""):
            names.setdefault(agent_key(name), name)
    members = []
    for key, name in sorted(list(names.items())[:_MAX_MEMBERS]):
        reader = reader_for(project, now, name, tools.get(key, name))
        members.append(Member(name, key, _ids_for(reader, items)))
    return tuple(members)


def _ids_for(reader: Reader, items: Sequence[Item]) -> frozenset[str]:
    return frozenset(item.id for item in items if is_for(reader, item))


def _furthest_runs(documents: Documents, now: Status) -> Iterator[CoordFile]:
    root = documents.project.root
    current_here = {copy.path for copy in now.runs if copy.file == root / copy.path}
    elsewhere = {}
    for copy in now.runs:
        if copy.path not in current_here and not copy.is_archived and is_under(copy.path, documents.under):
            elsewhere[copy.path] = copy.file.parents[copy.path.count("/")]
    for path, folder in elsewhere.items():
        yield from (replace(file, worktree=str(folder)) for file in runs_at(Project(folder), path, is_closed=False))
    yield from (file for file in documents.runs if file.path not in elsewhere)
