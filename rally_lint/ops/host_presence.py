"""Keeps an agent present in the channel by its own activity in a host. The hook loads this on most calls."""

import os
from collections.abc import Sequence
from pathlib import Path

from rally_lint.channel.interface import Channel
from rally_lint.channel.lease import LeaseChange
from rally_lint.channel.types import Agent, Lease
from rally_lint.coord.identity import caller, derived_session, main_session, named_session
from rally_lint.hosts.catalog import Host
from rally_lint.ops.channel import identify

# Renewing a lease posts an event, which every tool call should not.
_RENEW_AFTER_SECONDS = 60
_ALWAYS_RENEW_IN_LAST_SECONDS = 30


def host_agents(
    root: Path, channel: Channel, host: Host, session_id: str, other_ids: Sequence[str] = ()
) -> tuple[Agent, ...]:
    """Who a host's session is in the channel. Its `coord` commands may have used other ids, so there can be several.

    The first is the one to act as, and is never a subagent's. `other_ids` are the host's ids that count as its own.
    """
    said = caller(root)
    tool = said.tool or host.tool
    chosen_id = os.environ.get("RALLY_SESSION_ID")

    def derived_id() -> str:
        return named_session(derived_session(root, tool), said.own_name)

    ids = {chosen_id, session_id}
    if not host.session_id_in_shell:
        ids.add(derived_id())
    live = channel.sessions().live
    helpers = [one for one in live if _is_a_helpers(one.session_id, session_id, other_ids)]
    mine = [one for one in live if one.session_id in ids or _is_under(one.session_id, session_id)]
    mine = [one for one in mine if one not in helpers]
    mine.sort(key=lambda one: (one.own_name != said.own_name, not one.paths))
    agents = [
        identify(root, channel, one.session_id, one.tool or tool, name=one.own_name or None) for one in mine + helpers
    ]
    if not mine:
        usual_id = named_session(session_id, said.own_name) if host.session_id_in_events else derived_id()
        agents.insert(0, identify(root, channel, chosen_id or usual_id, tool))
    return tuple(agents)


def _is_under(session_id: str, host_id: str) -> bool:
    """A name, or another tool's, adds to the id that the host gave."""
    return session_id == host_id or session_id.startswith(f"{host_id}-")


def _is_a_helpers(session_id: str, main_id: str, other_ids: Sequence[str]) -> bool:
    if session_id != main_id and main_session(session_id) == main_id:
        return True
    return any(_is_under(session_id, one) for one in other_ids)


def end_session(channel: Channel, agents: Sequence[Agent], host_ids: Sequence[str], *, frees_lead: bool) -> None:
    """Frees the paths of the sessions that go by these ids. One with another id may have other users, and stays."""
    ending = [agent for agent in agents if any(_is_under(agent.session_id, one) for one in host_ids)]
    lease = channel.lease() if frees_lead else None
    for agent in ending:
        if lease and lease.is_valid and lease.is_held_by(agent):
            channel.change_lease(agent, LeaseChange("relinquish"))
        channel.leave(agent)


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
