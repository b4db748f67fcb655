"""Raises and acknowledges escalations, which block everyone in between."""

from rally_lint.channel.interface import Channel
from rally_lint.channel.types import Agent
from rally_lint.errors import RallyError
from rally_lint.ops.coord_results import Escalations, Posted, Refused
from rally_lint.text.wording import printable, refuse_tokens

_MAX_LISTED = 20


def open_escalations(channel: Channel) -> Escalations:
    """The part of `status` that the gate needs. It reads the verdicts itself, from the tree that it checks."""
    summary = channel.summary()
    not_checked = [] if channel.exists() else ["there is no channel"]
    not_checked += summary.problems
    not_checked += [f"a second channel is at {printable(other)}" for other in channel.location.others]
    return Escalations(summary.open_escalations, (*not_checked, *channel.location.notes))


def escalate(channel: Channel, agent: Agent, reason: str, needs: str) -> Posted:
    refuse_tokens(reason, needs)
    if not reason.strip():
        raise RallyError("An escalation needs a reason. Say what must be decided.")
    return Posted(channel.post(agent, "escalation", {"session_id": agent.session_id, "reason": reason, "needs": needs}))


def acknowledge(channel: Channel, agent: Agent, revision: int, reason: str) -> Posted | Refused:
    refuse_tokens(reason)
    waiting = [event.revision for event in channel.summary().open_escalations]
    if revision not in waiting:
        others = f"Open: {', '.join(map(str, waiting[:_MAX_LISTED]))}." if waiting else "None is open."
        return Refused(f"Revision {revision} is no open escalation. {others}")
    payload = {"session_id": agent.session_id, "reason": reason, "acknowledges": revision}
    return Posted(channel.post(agent, "escalation", payload))
