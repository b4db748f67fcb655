"""`coord status`."""

from typing import Any

import click

from rally_lint.cli.coord.call import Call
from rally_lint.cli.coord.common import coord_command, coord_file_option, in_flight_option
from rally_lint.cli.coord.poll import poll
from rally_lint.ops.poll_notes import keep_options


@coord_command("status")
@coord_file_option
@in_flight_option
@click.option("--full", is_flag=True, help="Show everything, however long.")
@click.option("--check", is_flag=True, help="Exit with 1 when blocked, and with 2 if a block cannot be ruled out.")
def command(call: Call, **options: Any) -> int:
    """Say whether it is clear to go on. Changes nothing."""
    context = click.get_current_context()
    arguments, _ = context.obj
    keep_options(arguments, context.params)
    return poll(call, **options)
