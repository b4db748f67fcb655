"""The lead's lease."""

import time
from contextlib import suppress
from typing import NamedTuple

from rally_lint.channel import data
from rally_lint.channel.channel import Channel, RefusedError
from rally_lint.channel.data import Json
from rally_lint.channel.store import Store

FILE = "rally/lead.json"
LOCK = "rally/lead.lock"
DEFAULT_MINUTES = 15
DONE = {"claim": "claimed", "renew": "renewed", "transfer": "transferred", "relinquish": "relinquished"}


class Lease(NamedTuple):
    document: Json

    @property
    def holder(self) -> Json:
        return data.inner(self.document, "lead")

    @property
    def until(self) -> float:
        return data.seconds(self.holder.get("lease_until")) or 0

    @property
    def minutes(self) -> int:
        return min(data.whole_number(self.holder.get("renew_every_minutes")) or DEFAULT_MINUTES, 525_600)

    @property
    def is_valid(self) -> bool:
        return time.time() < self.until

    @property
    def shown(self) -> Json:
        """build-loop's document, made safe."""
        holder = {key: data.text(self.holder.get(key), 128) for key in ("session_id", "tool", "model", "lease_until")}
        return {
            "schema_version": "1.0",
            "run_id": data.text(self.document.get("run_id")),
            "lead": holder | {"renew_every_minutes": self.minutes},
        }

    def __str__(self) -> str:
        holder = self.shown["lead"]
        when = f"{'until' if self.is_valid else 'expired at'} {data.iso(self.until)[:19].replace('T', ' ')} UTC"
        return f"{holder['tool']} ({holder['session_id']}), {when}"


def read_lease(store: Store) -> Lease | None:
    """Raises `DamagedError`."""
    document = data.read_object(store, FILE)
    return Lease(document) if document and data.inner(document, "lead") else None


def change(channel: Channel, operation: str, minutes: int | None = None, heir: Json | None = None) -> Lease | None:
    """Claims, renews, transfers or gives up the lease. Raises `RefusedError`."""
    me, store = channel.me, channel.store
    channel.check_format()
    with store.lock(LOCK):
        lease = None
        with suppress(data.DamagedError):
            lease = read_lease(store)
        _check_allowed(operation, lease, me.session_id)
        lease = _fresh(channel) if operation == "claim" or lease is None else lease
        minutes = minutes or lease.minutes
        holder = (
            lease.holder
            | (heir or {})
            | {"lease_until": data.iso(time.time() + 60 * minutes), "renew_every_minutes": minutes}
        )
        lease = Lease(lease.document | {"lead": holder})
        payload = {"session_id": holder["session_id"], "lease_until": holder["lease_until"], "run_id": me.run_id}
        payload |= {"from_session_id": me.session_id, "to_session_id": holder["session_id"]} if heir else {}
        if operation == "relinquish":
            store.delete(FILE)
        else:
            store.write(FILE, data.encoded(lease.document))
        channel.post(f"lead-{operation}", payload)
    return None if operation == "relinquish" else lease


def _check_allowed(operation: str, lease: Lease | None, session_id: str) -> None:
    details = {DONE[operation]: False, "lead": lease.shown if lease else None}
    is_mine = lease is not None and lease.holder.get("session_id") == session_id
    if operation == "claim" and lease and lease.is_valid:
        advice = " That is you: use `lead renew`." if is_mine else ""
        raise RefusedError(f"The lead is {lease}.{advice}", details | {"reason": "held"})
    if operation != "claim" and not is_mine:
        message = f"You are not the lead. It is {lease}." if lease else "There is no lead. Use `lead claim`."
        raise RefusedError(message, details | {"reason": "not_lead" if lease else "no_lead"})


def _fresh(channel: Channel) -> Lease:
    me = channel.me
    holder: Json = {
        "session_id": me.session_id,
        "tool": me.tool,
        "model": me.model,
        "parent_lead": None,
        "max_direct_reports": 4,
    }
    holder |= {"current_reports": [], "owns": ["plan", "merge_order", "closeout"]}
    rule = "The lead settles conflicts between owners."
    return Lease(
        {"schema_version": "1.0", "run_id": me.run_id, "chunk_owners": {}, "conflict_rule": rule, "lead": holder}
    )
