"""Raises and acknowledges escalations, which block everyone in between."""

from rally_lint.channel.interface import Channel
from rally_lint.channel.types import DAMAGE_ACCEPTED, Agent, ChannelUnavailable, DamagedError, Event
from rally_lint.coord import own_word
from rally_lint.errors import RallyError
from rally_lint.hosts.names import agent_key
from rally_lint.ops.coord_results import Escalations, Posted, Refused
from rally_lint.text.wording import printable, refuse_tokens

_MAX_LISTED = 20


def open_escalations(channel: Channel) -> Escalations:
    """The part of `status` that the gate needs. It reads the verdicts itself, from the tree that it checks."""
    try:
        summary = channel.summary()
        not_checked = [] if channel.exists() else ["there is no channel"]
    except ChannelUnavailable as error:
        if not channel.location.is_shared:
            raise
        return Escalations((), (str(error),))
    not_checked += summary.problems
    not_checked += [f"a second channel is at {printable(other)}" for other in channel.location.others]
    return Escalations(summary.open_escalations, (*not_checked, *channel.location.notes), summary.verdicts)


def escalate(channel: Channel, agent: Agent, reason: str, needs: str) -> Posted:
    refuse_tokens(reason, needs)
    if not reason.strip():
        raise RallyError("An escalation needs a reason. Say what must be decided.")
    return Posted(channel.post(agent, "escalation", {"session_id": agent.session_id, "reason": reason, "needs": needs}))


def acknowledge(
    channel: Channel, agent: Agent, revision: int, reason: str, *, is_by_user: bool = False
) -> Posted | Refused:
    """`is_by_user` says that the agent only passes on the user's word."""
    waiting = {event.revision: event for event in channel.summary().open_escalations}
    if revision not in waiting:
        others = f"Open: {', '.join(map(str, list(waiting)[:_MAX_LISTED]))}." if waiting else "None is open."
        return Refused(f"Revision {revision} is no open escalation. {others}")
    if not is_by_user and not own_word.is_the_user(agent) and _is_own(channel, agent, waiting[revision]):
        return Refused(f"You raised escalation {revision}, so another agent must answer it. {own_word.ASK_THE_USER}")
    payload = {"session_id": agent.session_id, "reason": reason, "acknowledges": revision}
    relay = own_word.relay_keys(agent, is_by_user)
    return Posted(channel.post(agent, "escalation", payload | relay), is_relayed=bool(relay))


def accept_damage(channel: Channel, agent: Agent, reason: str, *, is_by_user: bool = False) -> Posted | Refused:
    """What was lost may have been anyone's block, so only the user can give it up."""
    if not channel.summary().problems:
        return Refused("The channel's log has no damage.")
    if not is_by_user and not own_word.is_the_user(agent):
        return Refused(f"The log may have lost a block, which only the user can give up. {own_word.ASK_THE_USER}")
    payload = {"phase": DAMAGE_ACCEPTED, "session_id": agent.session_id, "reason": reason}
    relay = own_word.relay_keys(agent, is_by_user)
    return Posted(channel.post(agent, "phase", payload | relay), is_relayed=bool(relay))


def _is_own(channel: Channel, agent: Agent, escalation: Event) -> bool:
    """Two sessions under one name are one agent, as they are for a piece. But the lead answers for its team."""
    if own_word.is_posing_as_user(agent) or escalation.payload.get("session_id") == agent.session_id:
        return True
    if agent_key(escalation.name.partition(":")[0]) != agent_key(agent.name.partition(":")[0]):
        return False
    try:
        lease = channel.lease()
    except DamagedError:
        return True
    return lease is None or not (lease.is_valid and lease.is_held_by(agent))
