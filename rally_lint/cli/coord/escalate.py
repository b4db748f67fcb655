"""`coord escalate`."""

import click

from rally_lint.cli.coord.call import Call
from rally_lint.cli.coord.common import coord_command
from rally_lint.ops.escalations import escalate


@coord_command("escalate")
@click.argument("reason")
@click.option("--needs", default="lead-or-user-attention", help="Who or what can settle it.")
def command(call: Call, reason: str, needs: str) -> None:
    """Block everyone until someone acknowledges REASON."""
    revision = escalate(call.channel, call.agent, reason, needs).revision
    result = {"action": "escalation-posted", "app_slug": call.slug, "channel_revision": revision}
    call.answer(
        result, f"Escalated. The run is blocked until another agent or the user runs `rally-lint coord ack {revision}`."
    )
