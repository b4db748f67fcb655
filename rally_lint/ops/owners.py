"""Who owns which paths. It is the part of `status` that the hook needs on every write."""

from collections.abc import Sequence
from pathlib import Path

from rally_lint.channel.interface import Channel
from rally_lint.channel.types import Agent
from rally_lint.coord.checkouts import checkouts_of
from rally_lint.coord.ownership import Owners
from rally_lint.coord.runs import Runs
from rally_lint.ops.run_files import SavedRunFiles


def owners(root: Path, channel: Channel, agents: Sequence[Agent]) -> Owners:
    """`agents` are the sessions that count as the caller."""
    checkouts = checkouts_of(root)
    run_files = SavedRunFiles(checkouts)
    return Owners(checkouts, channel.sessions().live, agents, Runs(checkouts, run_files).live, run_files.is_everyones)
