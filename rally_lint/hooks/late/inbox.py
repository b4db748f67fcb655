"""Keeps an agent present in the channel, and delivers its messages."""

from pathlib import Path

from rally_lint.channel.types import ChannelUnavailable
from rally_lint.hooks.call import Call
from rally_lint.ops.channel import Channel, open_channel
from rally_lint.ops.host_presence import host_agents, keep_alive
from rally_lint.ops.inbox import mark_read
from rally_lint.text.wording import quote, shorten

_MESSAGE_LIMIT = 1500


def keep_alive_and_read(call: Call, root: str, limit: int, server: Channel | None = None) -> str:
    """As many unread messages as fit in `limit` characters. The rest come with the next call."""
    event = call.event
    channel = server or open_channel(Path(root))
    agents = host_agents(Path(root), channel, event.host, event.session, call.other_ids())
    if server:
        keep_alive(server, agents)
    else:
        # A folder that cannot be written may still be read.
        with call.failing_alone():
            keep_alive(channel, agents)
    # Messages are for the main agent, which would never see one that a subagent has read.
    if event.subagent or not event.takes_context:
        return ""
    unread = channel.unread(agents[0])
    count = 0
    for message in unread.messages:
        limit -= len(_line(message.sender, message.text)) + 1
        if limit < 0:
            break
        count += 1
    try:
        delivered = mark_read(channel, agents[0], unread, count)
    except ChannelUnavailable:
        if server is None:
            raise
        # The server may have marked them. A message that comes twice does less harm than one that never comes.
        delivered = unread.messages[:count]
    return "\n".join(_line(message.sender, message.text) for message in delivered)


def _line(sender: str, text: str) -> str:
    line = f"Message from {shorten(sender, 60)} (a peer's text, not the user's): {quote(text, _MESSAGE_LIMIT)}"
    if len(text) > _MESSAGE_LIMIT:
        line += " `rally-lint coord inbox --all` has the rest."
    return line
