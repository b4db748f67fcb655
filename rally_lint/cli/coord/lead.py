"""`coord lead`."""

from typing import Literal

import click

from rally_lint.channel.types import MAX_LEASE_MINUTES, Json, Lease, LeaseOperation
from rally_lint.cli.coord.call import Call
from rally_lint.cli.coord.common import coord_command
from rally_lint.ops.coord_results import LeadRefused
from rally_lint.ops.lead import change_lead, current_lead

# The JSON key that says whether each operation was done.
_DONE = {"claim": "claimed", "renew": "renewed", "transfer": "transferred", "relinquish": "relinquished"}


@coord_command("lead")
@click.argument("operation", type=click.Choice([*_DONE, "status"]), default="status")
@click.option(
    "--renew-every-minutes",
    "minutes",
    type=click.IntRange(1, MAX_LEASE_MINUTES),
    help="The lease's length; 15 at first.",
)
@click.option("--to-session-id", help="The session that takes over.")
@click.option("--to-tool", help="Its tool, if it has not announced itself.")
@click.option("--to-model", help="Its model.")
def command(
    call: Call, operation: LeaseOperation | Literal["status"], minutes: int | None, **next_lead: str | None
) -> int:
    """Claim, renew, transfer, relinquish or show the lead's lease."""
    about = {"action": f"lead-{operation}", "app_slug": call.slug}
    if operation == "status":
        _show(call, about, current_lead(call.channel).lease, {})
        return 0
    result = change_lead(call.channel, call.agent, operation, minutes, **next_lead)
    if isinstance(result, LeadRefused):
        details = {_DONE[operation]: False, "lead": _lease_data(result.lease), "reason": result.reason}
        return call.refuse(result.message, about | details)
    _show(call, about, result.lease, {_DONE[operation]: True, "reason": None})
    return 0


def _show(call: Call, about: Json, lease: Lease | None, outcome: Json) -> None:
    result = {**about, "lease_valid": lease is not None and lease.is_valid, **outcome, "lead": _lease_data(lease)}
    call.answer(result, f"The lead is {lease}." if lease else "There is no lead.")


def _lease_data(lease: Lease | None) -> Json | None:
    return lease.shown if lease else None
