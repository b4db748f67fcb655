"""`coord ack`."""

import click

from rally_lint.cli.coord.answers import show_refusal
from rally_lint.cli.coord.call import Call
from rally_lint.cli.coord.common import by_user_option, coord_command
from rally_lint.ops.coord_results import Refused
from rally_lint.ops.escalations import accept_damage, acknowledge


@coord_command("ack")
@click.argument("revision", type=click.IntRange(0), required=False)
@click.option("--reason", default="", help="What was decided.")
@click.option("--damage", is_flag=True, help="Accept that damaged or missing records of the log are lost.")
@by_user_option
def command(call: Call, revision: int | None, reason: str, damage: bool, by_user: str | None) -> int:
    """Acknowledge the escalation at REVISION."""
    if revision is not None and damage:
        raise click.UsageError("Give REVISION or `--damage`, and not both.")
    if revision is not None:
        posted = acknowledge(call.channel, call.agent, revision, reason, is_by_user=by_user is not None)
    elif damage:
        posted = accept_damage(call.channel, call.agent, reason, is_by_user=by_user is not None)
    else:
        raise click.UsageError("Missing argument 'REVISION'.")
    if isinstance(posted, Refused):
        return show_refusal(call, posted)
    result = {
        "action": "damage-accepted" if damage else "escalation-acknowledged",
        "app_slug": call.slug,
        "acknowledges": revision,
        "channel_revision": posted.revision,
        "relayed": posted.is_relayed,
    }
    done = "Accepted the damage to the log" if damage else f"Acknowledged escalation {revision}"
    call.answer(result, f"{done}, as relayed for the user." if posted.is_relayed else f"{done}.")
    return 0
