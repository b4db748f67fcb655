"""Whether it is clear to go on. It writes nothing to the channel or the project."""

import time
from collections.abc import Sequence
from pathlib import Path

from rally_lint.channel import data, inbox, log, presence
from rally_lint.channel.data import Json
from rally_lint.channel.lease import Lease, read_lease
from rally_lint.channel.presence import Peer
from rally_lint.coord.identity import Identity
from rally_lint.coord.location import ChannelLocation
from rally_lint.coord.paths import covers, from_root, is_shared
from rally_lint.coord.runs import Runs, RunState, named_file, pieces_of
from rally_lint.disk.git import Git
from rally_lint.disk.git_process import GitError
from rally_lint.errors import UnreadableError
from rally_lint.text import globs, limits

GIT_TIMEOUT_SECONDS = 5
_BLOCKED_ACTIONS = {
    (True, True): "resolve_escalations_and_coordination_verdicts",
    (True, False): "resolve_open_escalations",
    (False, True): "resolve_unresolved_coordination_verdicts",
}


class Status:
    def __init__(
        self, place: ChannelLocation, me: Identity, runs: Runs, named: str | None = None, in_flight: Sequence[str] = ()
    ) -> None:
        self.place = place
        self.me = me
        self.problems = [f"a second channel exists, and is not read: {rival}" for rival in place.rivals]
        self.summary = log.Summary(0, [], [])
        self.sessions: list[Peer] = []
        self.unread = dict.fromkeys(inbox.BOXES, 0)
        self.lease: Lease | None = None
        self.runs: list[RunState] = []
        self.named = named_file(place, named) if named else None
        for step in (self._read_log, self._read_sessions, self._read_lease, lambda: self.runs.extend(runs.live(named))):
            try:
                step()
            except data.DamagedError as error:
                self.problems.append(str(error))
            except OSError as error:
                self.problems.append(f"{error.filename} cannot be read ({error.strerror})")
        self.problems += [f"{run.path.name} was not read in full: {run.problem}" for run in self.runs if run.problem]
        self.peers = [peer for peer in self.sessions if peer.session_id != me.session_id]
        own = [path for peer in self.sessions if peer.session_id == me.session_id for path in peer.paths]
        self.mine = from_root(place, in_flight, place.workdir) + own
        self.overlaps = self._overlaps()
        self.dirty = self._dirty_files()
        owned = [*self.mine, *(path for peer in self.peers for path in peer.paths)]
        owned += [glob for run in self.runs for _, _, patterns in run.pieces for glob in patterns]
        self.unowned = [path for path in self.dirty if not is_shared(path) and not covers(owned, path)]

    def _read_log(self) -> None:
        self.summary = log.summarise(self.place.store)
        self.problems += self.summary.problems
        if self.place.store.names("log"):
            self.problems.append("the channel has a native ledger in log/, which is not read")

    def _read_sessions(self) -> None:
        store = self.place.store
        sessions = presence.live_sessions(store, time.time(), self.problems)
        self.sessions = [peer._replace(paths=tuple(from_root(self.place, peer.paths))) for peer in sessions]
        read = inbox.read_counts(store, self.me, [peer.session_id for peer in sessions])
        letters = inbox.waiting(store, self.me, read)
        self.unread = {
            box: sum(one.box == box and inbox.is_for(one, self.me) for one in letters) for box in inbox.BOXES
        }
        if any(letter.record is None for letter in letters):
            self.problems.append("the inbox has a damaged line; `coord inbox` passes over it")

    def _read_lease(self) -> None:
        self.lease = read_lease(self.place.store)

    def _overlaps(self) -> list[Json]:
        found = []
        budget = limits.Budget(limits.MAX_OWNERSHIP_STEPS)
        # build-loop lists the coord file as in flight for everyone who joins.
        mine = [
            pattern
            for pattern in self.mine + pieces_of(self.runs, self.me.tool)
            if not pattern.startswith(".build-loop/")
        ]
        try:
            for peer in self.peers:
                is_namesake = peer.tool == self.me.tool
                theirs = [*peer.paths, *([] if is_namesake else pieces_of(self.runs, peer.tool))]
                pairs = ((one, other) for one in mine for other in theirs if not is_namesake or one in self.mine)
                shared = (
                    one if one == other else globs.compiled(one).shared_path(globs.compiled(other), budget)
                    for one, other in pairs
                )
                if paths := sorted({data.text(path) for path in shared if path}):
                    about = {"peer": peer.session_id, "tool": peer.tool, "phase": peer.phase}
                    found.append(about | {"files": paths, "severity": "warning", "reason": "active_conflict"})
        except UnreadableError:
            self.problems.append("there are too many paths to compare")
        return found

    def _dirty_files(self) -> list[str]:
        try:
            return Git(self.place.root).dirty_files(GIT_TIMEOUT_SECONDS) if self.place.is_git else []
        except (GitError, OSError) as error:
            self.problems.append(f"dirty files are unknown: {error}")
            return []

    @property
    def unresolved(self) -> list[Json]:
        entries = (entry | {"file": data.text(run.path.name)} for run in self.runs for entry in run.unresolved)
        return list({tuple(entry.values()): entry for entry in entries}.values())

    @property
    def coordination_file(self) -> Path | None:
        """The named one, else one that blocks, else the newest of the nearest worktree."""
        paths = [run.path for run in self.runs if run.unresolved] or [run.path for run in self.runs]
        nearest = [path for path in paths if path.parent == paths[0].parent]
        return self.named or max(nearest, key=lambda path: path.stem[-10:], default=None)

    @property
    def verdict(self) -> tuple[str, str]:
        """The status, and the action that it requires."""
        if action := _BLOCKED_ACTIONS.get((bool(self.summary.open_escalations), bool(self.unresolved))):
            return "blocked", action
        if self.overlaps or (self.peers and self.unowned):
            return "warn", "review_peer_overlap_or_dirty_files"
        return ("warn", "review_what_could_not_be_read") if self.problems else ("clear", "none")
