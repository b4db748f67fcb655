"""Keeps an agent present in the channel by its own activity in a host. The hook loads this on most calls."""

import os
from collections.abc import Sequence
from pathlib import Path

from rally_lint.channel.interface import Channel
from rally_lint.channel.lease import LeaseChange
from rally_lint.channel.types import Agent, Lease
from rally_lint.coord.identity import caller, derived_session, named_session
from rally_lint.hosts.catalog import Host
from rally_lint.ops.channel import identify

# Renewing a lease posts an event, which every tool call should not.
_RENEW_AFTER_SECONDS = 60
_ALWAYS_RENEW_IN_LAST_SECONDS = 30


def host_agents(root: Path, channel: Channel, host: Host, session_id: str) -> tuple[Agent, ...]:
    """Who a host's session is in the channel. Its `coord` commands may have used other ids, so there can be several.

    The first is the one to act as.
    """
    said = caller(root)
    tool = said.tool or host.tool
    chosen_id = os.environ.get("RALLY_SESSION_ID")
    derived_id = named_session(derived_session(root, tool), said.own_name)
    ids = {chosen_id, session_id}
    if not host.session_id_in_shell:
        ids.add(derived_id)
    live = channel.sessions().live
    mine = [one for one in live if one.session_id in ids or one.session_id.startswith(f"{session_id}-")]
    if mine:
        mine.sort(key=lambda one: (one.own_name != said.own_name, not one.paths))
        return tuple(
            identify(root, channel, one.session_id, one.tool or tool, name=one.own_name or None) for one in mine
        )
    usual_id = named_session(session_id, said.own_name) if host.session_id_in_events else derived_id
    return (identify(root, channel, chosen_id or usual_id, tool),)


def keep_alive(channel: Channel, agents: Sequence[Agent]) -> None:
    """Renews the presence of each, and now and then a lease that one holds."""
    for agent in agents:
        channel.heartbeat(agent)
    lease = channel.lease()
    if lease is None or not _is_due(lease):
        return
    for agent in agents:
        if lease.is_held_by(agent):
            channel.change_lease(agent, LeaseChange("renew"))


def _is_due(lease: Lease) -> bool:
    left = lease.until - lease.read_at
    return lease.is_valid and left < max(60 * lease.minutes - _RENEW_AFTER_SECONDS, _ALWAYS_RENEW_IN_LAST_SECONDS)
