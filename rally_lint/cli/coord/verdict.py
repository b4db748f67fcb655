"""`coord verdict`."""

import click

from rally_lint.cli.coord.answers import show_refusal, step_data
from rally_lint.cli.coord.call import Call
from rally_lint.cli.coord.common import by_user_option, coord_command, coord_file_option
from rally_lint.ops.coord_results import Refused
from rally_lint.ops.project import open_project
from rally_lint.ops.run import VERDICT_WORDS, NewVerdict, log_verdict


@coord_command("verdict")
@click.argument("step", metavar="ID")
@click.argument("word", metavar="VERDICT", type=click.Choice(VERDICT_WORDS, case_sensitive=False))
@click.option("--evidence", required=True, help="What you ran or read, and what it showed.")
@click.option("--impact", default="", help="What follows for the run.")
@click.option("--requested-action", default="", help="What the owner should do. VARIANCE and BLOCKED need it.")
@by_user_option
@coord_file_option
def command(call: Call, coord_file: str | None, by_user: str | None, **fields: str) -> int:
    """Log a verdict, in the coord file and the channel.

    It is PASS, VARIANCE, BLOCKED, RESOLVED or OVERRIDE.
    """
    project = open_project(call.root)
    verdict = NewVerdict(**fields, is_by_user=by_user is not None)
    logged = log_verdict(project, call.channel, call.agent, verdict, coord_file=coord_file, workdir=call.workdir)
    if isinstance(logged, Refused):
        return show_refusal(call, logged)
    result = {"action": "verdict-posted", "verdict": logged.value, "relayed": logged.is_relayed, "notes": logged.notes}
    relayed = ", as relayed for the user" if logged.is_relayed else ""
    call.answer(result | step_data(logged), f"Logged {logged.value} on {logged.step}{relayed}.", *logged.notes)
    return 0
