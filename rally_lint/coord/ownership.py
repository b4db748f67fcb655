"""Which live peer owns a path. `Owners.meetings` alone decides that, for `coord status` and for the hook."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from rally_lint.channel import data
from rally_lint.channel.types import Agent, Session
from rally_lint.coord.checkouts import Checkouts
from rally_lint.coord.identity import main_session
from rally_lint.coord.run_state import RunCopy
from rally_lint.hosts.names import agent_key
from rally_lint.text import globs, limits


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
        self._pieces: dict[str, list[str]] = {}
        my_ids = {agent.session_id for agent in agents}
        # build-loop takes a session's paths from its working folder, and also as they are written.
        self._announced = {
            session.session_id: checkouts.meanings(session.paths, _start_of(session)) + _as_written(checkouts, session)
            for session in sessions
        }
        sessions = [
            session._replace(paths=tuple(checkouts.from_root(session.paths, _start_of(session))))
            for session in sessions
        ]
        my_family = set(map(main_session, my_ids))
        self.peers = tuple(session for session in sessions if main_session(session.session_id) not in my_family)
        self._my_paths = [path for my_id in sorted(my_ids) for path in self._announced.get(my_id, ())]

    def owner_of(self, path: str) -> Owner | None:
        """The first peer that owns a file, whose path is absolute or from the root."""
        (path,) = self._checkouts.from_root([path])
        for peer in self.peers:
            if any(any(self.meetings(peer, form)) for form in self._checkouts.meanings([path])):
                return Owner(path, peer.session_id, peer.name, peer.until)
        return None

    def overlaps(self, in_flight: Sequence[str]) -> Iterator[Overlap]:
        """Where what the caller owns or is about to write meets a peer's. Raises `UnreadableError` past the limit."""
        budget = limits.Budget(limits.MAX_OWNERSHIP_STEPS)
        for peer in self.peers:
            mine = [*self._checkouts.meanings(in_flight), *self._my_paths]
            mine += [glob for key in self._my_keys - _keys_of(peer) for glob in self._pieces_of(key)]
            paths: set[str] = set()
            for pattern in mine:
                is_file = os.path.isfile(self._checkouts.root / pattern)
                paths.update(self.meetings(peer, pattern, budget=None if is_file else budget))
            if paths:
                yield Overlap(peer, tuple(sorted(set(map(data.text, paths)))))

    def meetings(self, peer: Session, mine: str, *, budget: limits.Budget | None = None) -> Iterator[str]:
        """Paths that are both `mine` and the peer's. `mine` is one file, or with a `budget` it may be a glob."""
        theirs = list(self._announced[peer.session_id])
        # A piece that belongs to a tool says nothing about two agents of that tool.
        for key in sorted(_keys_of(peer) - self._my_keys):
            theirs += self._pieces_of(key)
        for pattern in theirs:
            path = self._shared_path(mine, pattern, budget)
            if path:
                yield path

    def unowned(self, paths: Sequence[str], in_flight: Sequence[str]) -> list[str]:
        """The files that belong to no session and no unfinished piece."""
        if not paths:
            return []
        pieces = [glob for run in self._runs for piece in run.state.unfinished_pieces for glob in piece.owns]
        owned = self._checkouts.meanings([*in_flight, *pieces])
        owned += [path for announced in self._announced.values() for path in announced]
        return [path for path in paths if not any(self._covers(pattern, path) for pattern in owned)]

    def _covers(self, pattern: str, path: str) -> bool:
        pattern, path = self._folded(pattern), self._folded(path)
        # What has a path beneath it is a folder, dot or no dot.
        return pattern == path or path.startswith(f"{pattern}/") or globs.compiled(pattern).matches(path)

    def _folded(self, path: str) -> str:
        return path.lower() if self._ignores_case else path

    def _shared_path(self, mine: str, theirs: str, budget: limits.Budget | None) -> str | None:
        path = None
        if budget and mine != theirs:
            my_glob, their_glob = globs.compiled(self._folded(mine)), globs.compiled(self._folded(theirs))
            path = my_glob.shared_path(their_glob, budget) or my_glob.path_under(their_glob, budget)
        if path in (None, self._folded(mine)) and self._covers(theirs, mine):
            path = mine
        if path is None or self.is_everyones(path):
            return None
        return path

    @cached_property
    def _ignores_case(self) -> bool:
        return self._checkouts.ignores_case()

    @cached_property
    def _my_keys(self) -> set[str]:
        return {key for agent in self._agents for key in _keys_of(agent)}

    @cached_property
    def _runs(self) -> Sequence[RunCopy]:
        return self._read_runs()

    def _pieces_of(self, key: str) -> list[str]:
        if key not in self._pieces:
            pieces = (piece for run in self._runs for piece in run.state.unfinished_pieces)
            owned = (glob for piece in pieces if key in piece.owner_keys for glob in piece.owns)
            self._pieces[key] = self._checkouts.meanings(owned)
        return self._pieces[key]


def _keys_of(agent: Agent | Session) -> set[str]:
    return {_key_of(agent.name), _key_of(agent.tool)}


def _key_of(tool: str) -> str:
    """`nexus:01` is one session of nexus."""
    return agent_key(tool.partition(":")[0])


def _start_of(session: Session) -> Path | None:
    return Path(session.folder) if os.path.isabs(session.folder) else None


def _as_written(checkouts: Checkouts, session: Session) -> list[str]:
    start = _start_of(session)
    if start is None or start in checkouts.all:
        return []
    return checkouts.meanings(session.paths)
