"""Which live peer owns a path. `Owners.meetings` alone decides that, for `coord status` and for the hook."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import combinations, product
from typing import NamedTuple

from rally_lint.channel import data
from rally_lint.channel.types import Agent, Session
from rally_lint.coord.checkouts import Checkouts
from rally_lint.coord.run_state import RunCopy
from rally_lint.errors import UnreadableError
from rally_lint.hosts.names import agent_key
from rally_lint.text import globs, limits

_MAX_COMPARED = 50


class Owner(NamedTuple):
    # From the root.
    path: str
    session_id: str
    name: str
    until: float


class Overlap(NamedTuple):
    peer: Session
    # Paths that both may write.
    paths: tuple[str, ...]


class Owners:
    """The live sessions and the unfinished pieces, as one caller sees them.

    `agents` are the sessions that count as the caller. `read_runs` is called only once a piece could matter.
    `is_everyones` tells the files that all agents write, such as handoffs and the memory, which nobody can own.
    """

    def __init__(
        self,
        checkouts: Checkouts,
        sessions: Sequence[Session],
        agents: Sequence[Agent],
        read_runs: Callable[[], Sequence[RunCopy]],
        is_everyones: Callable[[str], bool],
    ) -> None:
        self._checkouts = checkouts
        self._read_runs = read_runs
        self.is_everyones = is_everyones
        self._agents = agents
        my_ids = {agent.session_id for agent in agents}
        sessions = [session._replace(paths=tuple(checkouts.from_root(session.paths))) for session in sessions]
        self.peers = tuple(session for session in sessions if session.session_id not in my_ids)
        self._my_paths = [path for session in sessions if session.session_id in my_ids for path in session.paths]

    def owner_of(self, path: str) -> Owner | None:
        """The first peer that owns a file, whose path is absolute or from the root."""
        (path,) = self._checkouts.from_root([path])
        for peer in self.peers:
            if any(self.meetings(peer, path)):
                return Owner(path, peer.session_id, peer.name, peer.until)
        return None

    def overlaps(self, in_flight: Sequence[str]) -> Iterator[Overlap]:
        """Where what the caller owns or is about to write meets a peer's. Raises `UnreadableError` past the limit."""
        budget = limits.Budget(limits.MAX_OWNERSHIP_STEPS)
        for peer in self.peers:
            mine = [*in_flight, *self._my_paths]
            mine += [glob for key in self._my_keys - _keys_of(peer) for glob in self._pieces_of(key)]
            paths: set[str] = set()
            for pattern in mine:
                is_file = os.path.isfile(self._checkouts.root / pattern)
                paths.update(self.meetings(peer, pattern, budget=None if is_file else budget))
            if paths:
                yield Overlap(peer, tuple(sorted(set(map(data.text, paths)))))

    def meetings(self, peer: Session, mine: str, *, budget: limits.Budget | None = None) -> Iterator[str]:
        """Paths that are both `mine` and the peer's. `mine` is one file, or with a `budget` it may be a glob."""
        theirs = list(peer.paths)
        # A piece that belongs to a tool says nothing about two agents of that tool.
        for key in sorted(_keys_of(peer) - self._my_keys):
            theirs += self._pieces_of(key)
        for pattern in theirs:
            path = self._shared_path(mine, pattern, budget)
            if path:
                yield path

    def between_peers(self) -> Iterator[tuple[Session, Session, str]]:
        """For an onlooker: each path that two peers have both announced. It stops at the limit."""
        budget = limits.Budget(limits.MAX_OWNERSHIP_STEPS)
        with suppress(UnreadableError):
            for one, other in combinations(self.peers[:_MAX_COMPARED], 2):
                for mine, theirs in product(one.paths[:_MAX_COMPARED], other.paths[:_MAX_COMPARED]):
                    path = self._shared_path(mine, theirs, budget)
                    if path:
                        yield one, other, path

    def unowned(self, paths: Sequence[str], in_flight: Sequence[str]) -> list[str]:
        """The files that belong to no session and no unfinished piece."""
        owned = [*in_flight, *self._my_paths]
        owned += [path for peer in self.peers for path in peer.paths]
        owned += [glob for run in self._runs for piece in run.state.unfinished_pieces for glob in piece.owns]
        return [path for path in paths if not any(_covers(pattern, path) for pattern in owned)]

    def _shared_path(self, mine: str, theirs: str, budget: limits.Budget | None) -> str | None:
        path = None
        if budget and mine != theirs:
            path = globs.compiled(mine).shared_path(globs.compiled(theirs), budget)
        if path is None and _covers(theirs, mine):
            path = mine
        if path is None or self.is_everyones(path):
            return None
        return path

    @cached_property
    def _my_keys(self) -> set[str]:
        return {key for agent in self._agents for key in _keys_of(agent)}

    @cached_property
    def _runs(self) -> Sequence[RunCopy]:
        return self._read_runs()

    def _pieces_of(self, key: str) -> list[str]:
        pieces = (piece for run in self._runs for piece in run.state.unfinished_pieces)
        return [glob for piece in pieces if key in piece.owner_keys for glob in piece.owns]


def _keys_of(agent: Agent | Session) -> set[str]:
    return {_key_of(agent.name), _key_of(agent.tool)}


def _key_of(tool: str) -> str:
    """`nexus:01` is one session of nexus."""
    return agent_key(tool.partition(":")[0])


def _covers(pattern: str, path: str) -> bool:
    return pattern == path or globs.compiled(pattern).matches(path)
