"""The rules for changing the lead's lease, which are the same on every channel."""

from typing import Literal, NamedTuple

from rally_lint.channel import data
from rally_lint.channel.data import Json
from rally_lint.channel.types import Agent, Lease, LeaseOperation

# After a server has lost records, someone may still hold a lease that it no longer knows.
Refusal = Literal["held", "not_lead", "no_lead", "records_lost"]


class NextLead(NamedTuple):
    session_id: str
    tool: str
    model: str
    own_name: str = ""


class LeaseChange(NamedTuple):
    operation: LeaseOperation
    # None keeps the lease's length.
    minutes: int | None = None
    next_lead: NextLead | None = None
    # For a lease that is moved, the time that it has left.
    seconds_left: float | None = None


class LeaseOutcome(NamedTuple):
    # The lease as it now stands.
    lease: Lease | None
    refusal: Refusal | None = None
    # What to post about a change that was allowed.
    payload: Json | None = None


def decide(lease: Lease | None, agent: Agent, change: LeaseChange, now: float) -> LeaseOutcome:
    """What becomes of a lease. A channel calls this and stores the outcome in one atomic step."""
    if change.operation == "claim":
        if lease and lease.is_valid:
            return LeaseOutcome(lease, "held")
        lease = Lease(_new_document(agent), now)
    elif lease is None:
        return LeaseOutcome(None, "no_lead")
    elif not lease.is_held_by(agent):
        return LeaseOutcome(lease, "not_lead")

    minutes = change.minutes or lease.minutes
    holder = dict(lease.holder)
    if change.next_lead:
        holder |= change.next_lead._asdict()
    if not holder.get("own_name"):
        holder.pop("own_name", None)
    seconds = change.seconds_left or 60 * minutes
    holder |= {"lease_until": data.iso(now + seconds), "renew_every_minutes": minutes}

    payload = {"session_id": holder["session_id"], "lease_until": holder["lease_until"], "run_id": agent.run_id}
    if change.next_lead:
        payload |= {"from_session_id": agent.session_id, "to_session_id": change.next_lead.session_id}
    if change.operation == "relinquish":
        return LeaseOutcome(None, payload=payload)
    return LeaseOutcome(Lease(lease.document | {"lead": holder}, now), payload=payload)


def _new_document(agent: Agent) -> Json:
    return {
        "schema_version": "1.0",
        "run_id": agent.run_id,
        "chunk_owners": {},
        "conflict_rule": "The lead settles conflicts between owners.",
        "lead": {
            "session_id": agent.session_id,
            "tool": agent.tool,
            "own_name": agent.own_name,
            "model": agent.model,
            "parent_lead": None,
            "max_direct_reports": 4,
            "current_reports": [],
            "owns": ["plan", "merge_order", "closeout"],
        },
    }
