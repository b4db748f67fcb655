"""Ends a session in the channel when its host ends it."""

from contextlib import suppress
from pathlib import Path

from rally_lint.channel.types import ChannelUnavailable
from rally_lint.hooks import late
from rally_lint.hooks.call import Call
from rally_lint.ops.channel import open_channel
from rally_lint.ops.host_presence import end_session, host_agents


def end(call: Call, root: str) -> None:
    event, channel_type = call.event, late.channels.channel_type(root)
    if channel_type is None:
        return
    channel = late.server.channel_for(call, root) if channel_type == "shared" else open_channel(Path(root))
    # Then the session runs out by itself.
    with suppress(ChannelUnavailable):
        agents = host_agents(Path(root), channel, event.host, event.session, call.other_ids())
        # A session that has only ended may be resumed, and lead on. One that is cleared cannot.
        end_session(channel, agents, [event.session, *call.other_ids()], frees_lead=event.is_cleared)
