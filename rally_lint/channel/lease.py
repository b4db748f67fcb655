"""The lead's lease, and the rules for changing it, which are the same on every channel."""

from typing import Literal, NamedTuple

from rally_lint.channel import data
from rally_lint.channel.data import Json
from rally_lint.channel.types import Agent

DEFAULT_MINUTES = 15
MAX_MINUTES = 365 * 24 * 60

Operation = Literal["claim", "renew", "transfer", "relinquish"]
Refusal = Literal["held", "not_lead", "no_lead"]


class Lease(NamedTuple):
    # In build-loop's form, with any keys that another tool added.
    document: Json
    # The channel's time when it was read.
    read_at: float

    @property
    def holder(self) -> Json:
        return data.inner(self.document, "lead")

    @property
    def session_id(self) -> str:
        return data.text(self.holder.get("session_id"), data.MAX_NAME)

    @property
    def tool(self) -> str:
        return data.text(self.holder.get("tool"), data.MAX_NAME)

    @property
    def until(self) -> float:
        return data.seconds(self.holder.get("lease_until")) or 0

    @property
    def minutes(self) -> int:
        return min(data.whole_number(self.holder.get("renew_every_minutes")) or DEFAULT_MINUTES, MAX_MINUTES)

    @property
    def is_valid(self) -> bool:
        return self.read_at < self.until

    def is_held_by(self, agent: Agent) -> bool:
        return self.holder.get("session_id") == agent.session_id

    @property
    def shown(self) -> Json:
        """The document's known keys, made safe to show."""
        keys = ("session_id", "tool", "model", "lease_until")
        holder = {key: data.text(self.holder.get(key), data.MAX_NAME) for key in keys}
        return {
            "schema_version": "1.0",
            "run_id": data.text(self.document.get("run_id")),
            "lead": holder | {"renew_every_minutes": self.minutes},
        }

    def __str__(self) -> str:
        state = "until" if self.is_valid else "expired at"
        when = data.iso(self.until)[:19].replace("T", " ")
        return f"{self.tool} ({self.session_id}), {state} {when} UTC"


class NextLead(NamedTuple):
    session_id: str
    tool: str
    model: str


class LeaseChange(NamedTuple):
    operation: Operation
    # None keeps the lease's length.
    minutes: int | None = None
    next_lead: NextLead | None = None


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
    holder |= {"lease_until": data.iso(now + 60 * minutes), "renew_every_minutes": minutes}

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
            "model": agent.model,
            "parent_lead": None,
            "max_direct_reports": 4,
            "current_reports": [],
            "owns": ["plan", "merge_order", "closeout"],
        },
    }
