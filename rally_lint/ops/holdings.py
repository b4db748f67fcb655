"""Who holds which paths, for someone who is not one of the agents."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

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
    merged: dict[tuple[str, str], Hold] = {}
    for hold in said:
        key = (hold.pattern, agent_key(hold.agent))
        known = merged.setdefault(key, hold)
        merged[key] = known._replace(reasons=tuple(dict.fromkeys(known.reasons + hold.reasons)))
    holds = sorted(merged.values())[:_MAX_HOLDS]
    colliding = set()
    for one, other, _ in team.collisions:
        for mine in (one.name, one.tool):
            colliding |= {frozenset(map(agent_key, (mine, theirs))) for theirs in (other.name, other.tool)}

    paths = []
    for hold in holds:
        others = [other for other in holds if _may_write_one_file(hold, other)]
        overlaps = [one for one in others if frozenset(map(agent_key, (hold.agent, one.agent))) in colliding]
        paths.append(HeldPath(hold, tuple(overlaps), tuple(one for one in others if one not in overlaps)))
    return Holdings(tuple(paths), len(merged) - len(holds))


def _held_now(team: Team) -> Iterator[Hold]:
    now = team.status
    for peer in now.peers:
        yield from (Hold(path, peer.name, ("announced",)) for path in peer.paths if not now.owners.is_everyones(path))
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
    if agent_key(one.agent) == agent_key(other.agent):
        return False
    try:
        mine, theirs = globs.compiled(one.pattern), globs.compiled(other.pattern)
        return one.pattern == other.pattern or bool(mine.shared_path(theirs))
    except UnreadableError:
        return False
