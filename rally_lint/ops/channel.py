"""Opens a project's channel, and says who is calling."""

import os
from contextlib import suppress
from pathlib import Path

from rally_lint.channel import data
from rally_lint.channel.folder.channel import FolderChannel
from rally_lint.channel.folder.log import LOG
from rally_lint.channel.interface import Channel
from rally_lint.channel.types import Agent, ChannelUnavailable
from rally_lint.coord import identity
from rally_lint.coord.checkouts import checkouts_of
from rally_lint.coord.location import (
    LOCAL_CHANNEL,
    given_address,
    is_shared,
    locate_folder,
    should_ignore_itself,
    spare_folder,
)
from rally_lint.project.root import find_root

__all__ = ["LOG_PATH", "Channel", "identify", "open_channel", "root_of"]

# The path under which a finding about the channel's events is shown, wherever the channel is.
LOG_PATH = f"{LOCAL_CHANNEL}/{LOG}"


def root_of(folder: Path) -> Path:
    """The root that `open_project` would give, for a command that needs only the channel and must start quickly."""
    return Path(find_root(folder))


def open_channel(root: Path, address: str | None = None, *, patience: float | None = None) -> Channel:
    """The one that all the worktrees of the project at `root` share. Nothing is made until the first write.

    `patience` limits the seconds that a server may take over all that it is asked.
    """
    checkouts = checkouts_of(root)
    given = given_address(checkouts, address)
    if is_shared(checkouts, given):
        from rally_lint.ops.shared_channel import open_shared

        return open_shared(checkouts, given, patience)
    location = locate_folder(checkouts, given)
    folder = Path(location.address)
    ignores_itself = should_ignore_itself(checkouts, folder)
    return FolderChannel(
        location, str(root), ignores_itself=ignores_itself, spare_folder=spare_folder(checkouts, folder)
    )


def identify(
    root: Path,
    channel: Channel,
    session_id: str | None = None,
    tool: str | None = None,
    model: str | None = None,
    run_id: str | None = None,
    name: str | None = None,
) -> Agent:
    """What is not given comes from the environment, then from what this session last said."""
    tool, own_name = identity.caller(root, name, tool)
    run_id = run_id or os.environ.get("RALLY_RUN_ID")
    session_id = identity.checked(session_id or identity.calling_session(root, tool, own_name), "session id")
    last = Agent(session_id, "", "", "")
    # The command that follows finds the channel unavailable too, and says so in its own way.
    with suppress(ChannelUnavailable):
        last = channel.last_seen(session_id) or last
    return Agent(
        session_id,
        identity.checked(tool or last.tool or identity.host_tool() or identity.USER, "tool"),
        identity.checked(model or last.model or "unknown", "model"),
        identity.checked(run_id or last.run_id or f"rally-{session_id}"[: data.MAX_NAME], "run id"),
        own_name or last.own_name,
    )
