"""`coord status`."""

import click

from rally_lint.cli.coord import status_output
from rally_lint.cli.coord.common import Call, coord_command, coord_file_option, in_flight_option
from rally_lint.errors import RallyError
from rally_lint.ops.status import status
from rally_lint.text.wording import printable

_RECENT_EVENTS = 20


@coord_command("status")
@coord_file_option
@in_flight_option
@click.option("--full", is_flag=True, help="Show everything, however long.")
@click.option("--check", is_flag=True, help="Exit with 1 when blocked, and with 2 if a block cannot be ruled out.")
def command(call: Call, coord_file: str | None, files_in_flight: list[str], full: bool, check: bool) -> int:
    """Say whether it is clear to go on. Changes nothing."""
    now = status(call, call.channel, call.agent, coord_file=coord_file, in_flight=files_in_flight, workdir=call.workdir)
    if full:
        events = call.channel.recent(_RECENT_EVENTS) if now.has_channel else []
        shown = status_output.full(now, call.workdir, call.agent, events)
    else:
        shown = status_output.bounded(now, call.root)
    call.answer(shown, *status_output.lines(shown))
    if check and now.state == "blocked":
        return 1
    if check and now.configuration_problem:
        # It may name a coord file that blocks.
        raise RallyError(now.configuration_problem)
    if check and now.doubts:
        raise RallyError(f"A block cannot be ruled out: {printable(now.doubts[0])}.")
    return 0
