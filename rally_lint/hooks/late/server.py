"""The hook's dealings with a shared channel's server, which it asks at the start, at stop and every few seconds."""

from contextlib import suppress

from rally_lint.channel.types import ChannelUnavailable
from rally_lint.hooks import late
from rally_lint.hooks.call import Call
from rally_lint.hosts.event import EventType
from rally_lint.ops.last_heard import Channel, LastHeard


def channel_for(call: Call, root: str) -> Channel:
    heard = _heard(call, root)
    if heard.is_stale or call.event.type in (EventType.START, EventType.END):
        heard.ask_server()
    return heard.as_channel()


def keep_alive_and_read(call: Call, root: str, limit: int) -> str:
    """The agent's new messages, or, once for each outage, why there are none."""
    told = call.agent_note("told-of-outage")
    call.notes.write(call.agent_note("asked"))
    heard = _heard(call, root)
    heard.ask_server()
    messages = ""
    with suppress(ChannelUnavailable):
        messages = late.inbox.keep_alive_and_read(call, root, limit, heard.as_channel())
    if heard.failure is None:
        call.notes.forget(told)
        return messages
    if messages or not call.event.takes_context:
        return messages
    # At the start, the briefing says it.
    if call.event.type is not EventType.START and call.notes.is_first(told):
        return f"rally-lint: peers' paths, messages and escalations are not being checked. {heard.failure}"
    return ""


def _heard(call: Call, root: str) -> LastHeard:
    if root not in call.servers:
        call.servers[root] = LastHeard(root)
    return call.servers[root]
