"""Who holds which paths, for someone who is not one of the agents."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rally_lint.coord.identity import main_session
from rally_lint.errors import UnreadableError
from rally_lint.hosts.names import agent_key
from rally_lint.model import ownership
from rally_lint.ops.documents import Documents
from rally_lint.ops.onlooker import Team
from rally_lint.text import globs, spelling

_MAX_HOLDS = 300


class Hold(NamedTuple):
    pattern: str
    agent: str
    # Where it is said that the agent holds the path: `announced`, `assigned` or a piece.
    reasons: tuple[str, ...]
    # The live session that announced it, if one did.
    session_id: str = ""


class HeldPath(NamedTuple):
    hold: Hold
    # Other agents' holds on a same file. With the first, `coord status` warns. With the second it does not, as when
    # neither agent is live.
    overlaps: tuple[Hold, ...]
    shared_with: tuple[Hold, ...]


@dataclass(frozen=True)
class Holdings:
    paths: tuple[HeldPath, ...]
    # How many more there are.
    left_out: int


def holdings(documents: Documents, team: Team) -> Holdings:
    # Messages record the past, so they count only when nothing is live.
    said = list(_held_now(team)) or list(_assigned(documents))
    holders = _Holders(team)
    merged: dict[tuple[str, frozenset[str]], Hold] = {}
    for hold in said:
        key = (hold.pattern, holders.behind(hold))
        known = merged.setdefault(key, hold)
        merged[key] = known._replace(reasons=tuple(dict.fromkeys(known.reasons + hold.reasons)))
    holds = {hold: holders.behind(hold) for hold in sorted(merged.values())[:_MAX_HOLDS]}

    paths = []
    for hold, mine in holds.items():
        others = [other for other, theirs in holds.items() if not mine & theirs and _may_write_one_file(hold, other)]
        overlaps = [other for other in others if holders.collide(mine, holds[other])]
        paths.append(HeldPath(hold, tuple(overlaps), tuple(one for one in others if one not in overlaps)))
    return Holdings(tuple(paths), len(merged) - len(holds))


class _Holders:
    """Two sessions may have one name, and a piece that is given to a tool belongs to each of its sessions."""

    def __init__(self, team: Team) -> None:
        self._sessions_by_key: dict[str, set[str]] = {}
        for peer in team.status.peers:
            for name in (peer.name, peer.tool):
                self._sessions_by_key.setdefault(agent_key(name), set()).add(main_session(peer.session_id))
        self._collisions = {
            frozenset({main_session(one.session_id), main_session(other.session_id)})
            for one, other, _ in team.collisions
        }

    def behind(self, hold: Hold) -> frozenset[str]:
        """The live sessions that have it. An agent with none is known by its key."""
        if hold.session_id:
            return frozenset({main_session(hold.session_id)})
        keys = map(agent_key, hold.agent.split(", "))
        return frozenset(one for key in keys for one in self._sessions_by_key.get(key, {key}))

    def collide(self, mine: frozenset[str], theirs: frozenset[str]) -> bool:
        return any(frozenset({one, other}) in self._collisions for one in mine for other in theirs)


def _held_now(team: Team) -> Iterator[Hold]:
    now = team.status
    for peer in now.peers:
        paths = (path for path in peer.paths if not now.owners.is_everyones(path))
        yield from (Hold(path, team.name_of(peer), ("announced",), peer.session_id) for path in paths)
    owners = {(file.path, piece.id): piece.owner for file in team.runs for piece in file.run.pieces}
    for copy in now.runs:
        for piece in copy.state.unfinished_pieces:
            if not copy.is_archived and (copy.path, piece.id) in owners:
                owner = ", ".join(spelling.agent_names(owners[copy.path, piece.id])) or piece.id
                yield from (Hold(glob, owner, (f"piece {piece.id}",)) for glob in piece.owns)


def _assigned(documents: Documents) -> Iterator[Hold]:
    for parsed in documents.files:
        writers = list(ownership.task_writers(parsed))
        for document in parsed.of_kind("ownership-map"):
            writers += ownership.map_writers(document)
        for writer in writers:
            yield from (Hold(pattern.text, writer.name, ("assigned",)) for pattern in writer.patterns)


def _may_write_one_file(one: Hold, other: Hold) -> bool:
    try:
        mine, theirs = globs.compiled(one.pattern), globs.compiled(other.pattern)
        return one.pattern == other.pattern or bool(mine.shared_path(theirs))
    except UnreadableError:
        return False
