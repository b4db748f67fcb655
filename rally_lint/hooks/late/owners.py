"""Tells an agent that a path is a peer's."""

import time
from pathlib import Path

from rally_lint.hosts.event import Event
from rally_lint.ops.channel import open_channel
from rally_lint.ops.owners import owners
from rally_lint.ops.presence import host_agents
from rally_lint.text.wording import quote

_SHOWN = 5


def notice(event: Event, root: str, paths: list[str]) -> str:
    """One line for each peer that owns any of the paths."""
    channel = open_channel(Path(root))
    agents = host_agents(Path(root), channel, event.host, event.session)
    owner_of = owners(Path(root), channel, agents).owner_of
    lines: dict[str, str] = {}
    for owner in filter(None, map(owner_of, paths)):
        until = time.strftime("%H:%M", time.gmtime(owner.until))
        lines.setdefault(
            owner.session_id,
            f"rally-lint: {quote(owner.path, 200)} is owned by {quote(owner.tool)} (session {quote(owner.session_id)}) "
            f"until {until} UTC, unless renewed. `rally-lint coord send` asks the owner.",
        )
    return "\n".join(list(lines.values())[:_SHOWN])
