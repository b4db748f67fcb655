"""`coord announce`."""

import click

from rally_lint.cli.coord.call import Call
from rally_lint.cli.coord.common import coord_command, globs_option
from rally_lint.ops.presence import announce


@coord_command("announce")
@click.argument("message", default="")
@click.option("--to", default="peer", help="Who it is meant for.")
@globs_option("--owns", "The paths that you will write.")
@globs_option("--does-not-own", "The paths that you leave to others.")
def command(call: Call, message: str, to: str, owns: list[str], does_not_own: list[str]) -> None:
    """Say that you are here, and which paths are yours."""
    agent = call.agent
    announced = announce(
        call.root, call.channel, agent, message, to=to, owns=owns, does_not_own=does_not_own, workdir=call.workdir
    )
    result = {
        "schema_version": "1.0",
        "action": "rally-point-posted",
        "channel_revision": announced.revision,
        "session_id": agent.session_id,
        "run_id": agent.run_id,
        "workdir": str(call.workdir),
        "app_slug": call.slug,
        "channel_dir": call.channel.location.address,
        "phase": "rally-point",
        "presence_written": True,
        "ownership": announced.packet.as_json(),
        "errors": [],
        "notes": announced.notes,
    }
    owned = ", ".join(announced.packet.owns) or "nothing"
    call.answer(
        result,
        f"Announced {agent.name} ({agent.session_id}) at revision {announced.revision}, owning {owned}.",
        *announced.notes,
    )
