"""`coord close`."""

from rally_lint.cli.coord.answers import show_refusal
from rally_lint.cli.coord.call import Call
from rally_lint.cli.coord.common import coord_command, coord_file_option
from rally_lint.ops.close import close
from rally_lint.ops.coord_results import CloseRefused, Refused
from rally_lint.ops.project import open_project


@coord_command("close")
@coord_file_option
def command(call: Call, coord_file: str | None) -> int:
    """End the run, and archive its file.

    It also gives up your lease and presence, and rotates the log.
    """
    closed = close(open_project(call.root), call.channel, call.agent, coord_file=coord_file, workdir=call.workdir)
    if isinstance(closed, Refused):
        return show_refusal(call, closed)
    if isinstance(closed, CloseRefused):
        return call.refuse(closed.message, {"status": closed.state, "required_action": closed.required_action})
    result = {
        "action": "closed",
        "archived": str(closed.archived) if closed.archived else None,
        "rotated": closed.rotated,
        "channel_revision": closed.revision,
    }
    if closed.archived:
        call.answer(result, f"Closed. The coord file is now {closed.archived}.")
    else:
        call.answer(result, "Closed. There was no coord file.")
    return 0
