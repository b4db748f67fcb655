"""`coord move`."""

import click

from rally_lint.cli.coord.call import Call
from rally_lint.cli.coord.common import coord_command
from rally_lint.ops.move_channel import move_channel
from rally_lint.text.wording import counted

_NEXT_STEP = "Now run `git config rally.channel URL` in every clone, and set `shared = true` under `[coord]`."


@coord_command("move")
@click.argument("url")
def command(call: Call, url: str) -> None:
    """Copy what is open in the channel's folder to the server at URL."""
    moved = move_channel(call.root, call.agent, url, call.address)
    result = {
        "action": "moved",
        "from": moved.folder,
        "to": moved.address,
        "escalations": [{"was": was, "revision": revision} for was, revision in moved.escalations],
        "verdicts": moved.verdicts,
        "messages": moved.messages,
        "lead": moved.lease.shown if moved.lease else None,
        "not_checked": moved.not_checked,
    }
    escalations, verdicts = counted(len(moved.escalations), "open escalation"), counted(moved.verdicts, "verdict")
    lines = [f"Copied {escalations}, {verdicts} and {counted(moved.messages, 'unread message')} to {moved.address}."]
    lines += [f"Escalation {was} is now {revision}." for was, revision in moved.escalations]
    if moved.lease:
        lines.append(f"The lead is {moved.lease}.")
    lines += [f"Not copied: {why}." for why in moved.not_checked]
    call.answer(result, *lines, f"{moved.folder} is unchanged. {_NEXT_STEP}")
