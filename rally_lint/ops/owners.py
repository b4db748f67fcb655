"""Who owns which paths. It is the part of `status` that the hook needs on every write."""

from collections.abc import Sequence
from pathlib import Path

from rally_lint.channel.interface import Channel
from rally_lint.channel.types import Agent
from rally_lint.coord.checkouts import checkouts_of
from rally_lint.coord.ownership import Owners
from rally_lint.coord.runs import Runs
from rally_lint.ops.run_files import SavedRunFiles

__all__ = ["Channel", "owners", "piece_globs"]


def owners(root: Path, channel: Channel, agents: Sequence[Agent]) -> Owners:
    """`agents` are the sessions that count as the caller."""
    checkouts = checkouts_of(root)
    run_files = SavedRunFiles(checkouts)
    return Owners(checkouts, channel.sessions().live, agents, Runs(checkouts, run_files).live, run_files.is_everyones)


def piece_globs(root: Path) -> list[str] | None:
    """What the unfinished pieces own in any copy of any run. None unless runs are found and read in the usual way."""
    checkouts = checkouts_of(root)
    run_files = SavedRunFiles(checkouts)
    if not all(map(run_files.has_usual_runs, checkouts.all)):
        return None
    files = [checkout / path for checkout in checkouts.all for path in run_files.paths_in(checkout)]
    states = [run_files.state_of(file) for file in files]
    if run_files.problems or any(state.problem for state in states):
        return None
    return [glob for state in states for piece in state.unfinished_pieces for glob in piece.owns]
