"""`coord step`."""

import click

from rally_lint.cli.coord.answers import show_refusal, step_data
from rally_lint.cli.coord.call import Call
from rally_lint.cli.coord.common import coord_command, coord_file_option
from rally_lint.ops.coord_results import Refused
from rally_lint.ops.project import open_project
from rally_lint.ops.run import STATUS_NAMES, set_step


@coord_command("step")
@click.argument("name", metavar="ID")
@click.argument("status", type=click.Choice(STATUS_NAMES, case_sensitive=False))
@coord_file_option
def command(call: Call, name: str, status: str, coord_file: str | None) -> int:
    """Set a piece's status. Refuses to pass one that the log has not passed."""
    project = open_project(call.root)
    changed = set_step(project, call.channel, call.agent, name, status, coord_file=coord_file, workdir=call.workdir)
    if isinstance(changed, Refused):
        return show_refusal(call, changed)
    result = {"action": "step-updated", "status": changed.value} | step_data(changed)
    call.answer(result, f"{changed.step}: {changed.value}")
    return 0
