"""Tells an agent that a path is a peer's."""

import time
from collections.abc import Sequence
from pathlib import Path

from rally_lint.channel.types import Agent
from rally_lint.ops.owners import Channel, owners, piece_globs
from rally_lint.text.wording import quote

__all__ = ["notice", "piece_globs"]

_SHOWN = 5


def notice(root: Path, channel: Channel, agents: Sequence[Agent], paths: list[str]) -> str:
    """One line for each peer that owns any of the paths."""
    owner_of = owners(root, channel, agents).owner_of
    lines: dict[str, str] = {}
    for owner in filter(None, map(owner_of, paths)):
        until = time.strftime("%H:%M", time.gmtime(owner.until))
        lines.setdefault(
            owner.session_id,
            f"rally-lint: {quote(owner.path, 200)} is owned by {quote(owner.name)} (session {quote(owner.session_id)}) "
            f"until {until} UTC, unless renewed. `rally-lint coord send` asks the owner.",
        )
    return "\n".join(list(lines.values())[:_SHOWN])
