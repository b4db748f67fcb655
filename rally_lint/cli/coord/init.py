"""`coord init`."""

import click

from rally_lint.cli.coord.answers import show_refusal
from rally_lint.cli.coord.call import Call
from rally_lint.cli.coord.common import coord_command
from rally_lint.ops.coord_results import Refused
from rally_lint.ops.project import open_project
from rally_lint.ops.start_run import start_run


@coord_command("init")
@click.argument("topic")
@click.argument("scope")
@click.option("--verifier", help="The tool that will verify the work.")
def command(call: Call, topic: str, scope: str, verifier: str | None) -> int:
    """Start a run with a coord file, or join the one on TOPIC."""
    started = start_run(open_project(call.root), call.channel, call.agent, topic, scope, verifier)
    if isinstance(started, Refused):
        return show_refusal(call, started)
    result = {
        "action": started.action,
        "coord_file": str(started.coord_file),
        "channel_revision": started.revision,
        "session_id": call.agent.session_id,
        "presence_written": True,
        "errors": [],
    }
    call.answer(result, f"{started.action}: {started.coord_file}")
    return 0
