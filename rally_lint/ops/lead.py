"""Shows and changes who leads."""

from rally_lint.channel.interface import Channel
from rally_lint.channel.lease import LeaseChange, NextLead
from rally_lint.channel.types import Agent, DamagedError, LeaseOperation
from rally_lint.coord.identity import checked
from rally_lint.errors import RallyError
from rally_lint.ops.coord_results import Lead, LeadRefused


def current_lead(channel: Channel) -> Lead:
    try:
        return Lead(channel.lease())
    except DamagedError as error:
        raise RallyError(f"The lease's {error}. `coord lead claim` replaces it.") from None


def change_lead(
    channel: Channel,
    agent: Agent,
    operation: LeaseOperation,
    minutes: int | None = None,
    *,
    to_session_id: str | None = None,
    to_tool: str | None = None,
    to_model: str | None = None,
) -> Lead | LeadRefused:
    """The `to_` arguments name the next lead of a transfer."""
    next_lead = None
    if operation == "transfer":
        next_lead = _next_lead(channel, to_session_id, to_tool, to_model)
    outcome = channel.change_lease(agent, LeaseChange(operation, minutes, next_lead))
    lease = outcome.lease
    if outcome.refusal is None:
        return Lead(lease)
    if outcome.refusal == "records_lost":
        message = "The server lost records, so someone may still lead. First settle the escalation in `coord status`."
    elif lease is None:
        message = "There is no lead. Use `lead claim`."
    elif outcome.refusal == "not_lead":
        message = f"You are not the lead. It is {lease}."
    elif lease.is_held_by(agent):
        message = f"The lead is {lease}. That is you: use `lead renew`."
    else:
        message = f"The lead is {lease}."
    return LeadRefused(message, outcome.refusal, lease)


def _next_lead(channel: Channel, session_id: str | None, tool: str | None, model: str | None) -> NextLead:
    if not session_id:
        raise RallyError("`lead transfer` needs `--to-session-id`. `coord status` lists the peers.")
    known = channel.last_seen(session_id) or Agent(session_id, "", "", "")
    return NextLead(
        checked(session_id, "session_id"),
        checked(tool or known.tool or "unknown", "tool"),
        checked(model or known.model or "unknown", "model"),
        known.own_name,
    )
