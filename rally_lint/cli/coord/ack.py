"""`coord ack`."""

import click

from rally_lint.cli.coord.answers import show_refusal
from rally_lint.cli.coord.common import Call, coord_command
from rally_lint.ops.coord_results import Refused
from rally_lint.ops.escalations import acknowledge


@coord_command("ack")
@click.argument("revision", type=click.IntRange(0))
@click.option("--reason", default="", help="What was decided.")
def command(call: Call, revision: int, reason: str) -> int:
    """Acknowledge the escalation at REVISION."""
    posted = acknowledge(call.channel, call.agent, revision, reason)
    if isinstance(posted, Refused):
        return show_refusal(call, posted)
    result = {
        "action": "escalation-acknowledged",
        "app_slug": call.slug,
        "acknowledges": revision,
        "channel_revision": posted.revision,
    }
    call.answer(result, f"Acknowledged escalation {revision}.")
    return 0
