"""`coord piece`."""

from typing import Any

import click

from rally_lint.cli.coord.answers import show_refusal, step_data
from rally_lint.cli.coord.call import Call
from rally_lint.cli.coord.common import coord_command, coord_file_option, globs_option
from rally_lint.ops.coord_results import Refused
from rally_lint.ops.project import open_project
from rally_lint.ops.run import NewPiece, add_piece


@coord_command("piece")
@click.argument("name", metavar="ID")
@click.argument("title")
@click.option("--owner", help="The tool that writes it. By default, you.")
@globs_option("--owns", "The paths that it writes.", required=True)
@globs_option("--does-not-own", "The paths that it leaves alone.")
@click.option("--interface-contract", "contract", required=True, help="What other pieces may rely on.")
@click.option("--integration-checkpoint", "checkpoint", required=True, help="How to tell that it fits the rest.")
@click.option("--criteria", multiple=True, required=True, help="A check for the verifier. Repeat it for more.")
@coord_file_option
def command(call: Call, coord_file: str | None, **piece: Any) -> int:
    """Add a piece: its packet, row and criteria. Refuses an overlap."""
    project = open_project(call.root)
    added = add_piece(project, call.channel, call.agent, NewPiece(**piece), coord_file=coord_file, workdir=call.workdir)
    if isinstance(added, Refused):
        return show_refusal(call, added)
    call.answer({"action": "piece-added"} | step_data(added), f"Added {added.step}, owned by {added.value}.")
    return 0
