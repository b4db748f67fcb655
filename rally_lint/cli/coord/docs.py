"""`coord docs`."""

from rally_lint.cli.coord.call import Call
from rally_lint.cli.coord.common import coord_command
from rally_lint.resources import PROTOCOL_PAGES


@coord_command("docs")
def command(call: Call) -> None:
    """Print the rules of a run, for an agent to follow."""
    page = (PROTOCOL_PAGES / "coordination.md").read_text("utf-8")
    text = page[page.index("## Verdicts") :]
    call.answer({"constitution": text}, *text.splitlines())
