"""`coord help`."""

import click

from rally_lint.cli.coord.call import Call
from rally_lint.cli.coord.common import coord_command


@coord_command("help")
def command(call: Call) -> None:
    """List the commands."""
    context = click.get_current_context().parent
    assert context is not None
    group = context.command
    assert isinstance(group, click.Group)
    summaries = {}
    for name in group.list_commands(context):
        listed = group.get_command(context, name)
        if listed and listed.help:
            summaries[name] = listed.help.partition("\n")[0]
    call.answer({"commands": summaries}, *(f"{name:9} {text}" for name, text in summaries.items()))
