"""Says that an agent is here: by `coord announce`, or by its own activity in a host."""

import os
from collections.abc import Sequence
from pathlib import Path

from rally_lint.channel.interface import Channel
from rally_lint.channel.lease import LeaseChange
from rally_lint.channel.types import Agent, Lease
from rally_lint.coord.checkouts import checkouts_of
from rally_lint.coord.identity import derived_session
from rally_lint.coord.packets import new_packet
from rally_lint.hosts.catalog import Host
from rally_lint.ops.channel import identify
from rally_lint.ops.coord_results import Announced

# Renewing a lease posts an event, which every tool call should not.
_RENEW_AFTER_SECONDS = 60
_ALWAYS_RENEW_IN_LAST_SECONDS = 30


def announce(
    root: Path,
    channel: Channel,
    agent: Agent,
    message: str,
    *,
    to: str = "peer",
    owns: Sequence[str] = (),
    does_not_own: Sequence[str] = (),
    workdir: Path | None = None,
) -> Announced:
    """`owns` replaces what the session owned. Relative globs begin at `workdir`, or at the root."""
    checkouts = checkouts_of(root)
    packet = new_packet(checkouts.from_root(owns, workdir), checkouts.from_root(does_not_own, workdir))
    payload = {
        "from": agent.tool,
        "to": to,
        "session_id": agent.session_id,
        "step": "agent-rally-point",
        "verdict": "INFO",
        "summary": message,
        "coord_file": None,
        "action": "rally-point",
        "ownership": packet.as_json(),
    }
    return Announced(channel.post(agent, "handoff", payload, phase="rally-point", owns=packet.owns), packet)


def host_agents(root: Path, channel: Channel, host: Host, session_id: str) -> tuple[Agent, ...]:
    """Who a host's session is in the channel. Its `coord` commands may have used other ids, so there can be several.

    The first is the one to act as.
    """
    tool = os.environ.get("RALLY_TOOL") or host.tool
    chosen_id = os.environ.get("RALLY_SESSION_ID")
    derived_id = derived_session(root, tool)
    ids = {chosen_id, session_id}
    if not host.session_id_in_shell:
        ids.add(derived_id)
    live = channel.sessions().live
    mine = [one for one in live if one.session_id in ids or one.session_id.startswith(f"{session_id}-")]
    if mine:
        mine.sort(key=lambda one: not one.paths)
        return tuple(identify(root, channel, one.session_id, one.tool or tool) for one in mine)
    usual_id = session_id if host.session_id_in_events else derived_id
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
