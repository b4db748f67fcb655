"""Shows a status. It needs no click, so a command line that has been read before starts without that."""

from rally_lint.cli.coord import status_output
from rally_lint.cli.coord.call import Call, run_call
from rally_lint.errors import RallyError
from rally_lint.ops.poll_notes import options_of
from rally_lint.ops.status import status
from rally_lint.text.wording import printable

_RECENT_EVENTS = 20


def poll_again(arguments: list[str]) -> int | None:
    """None if click must read the arguments first. Only their meaning is reused: the status is always new."""
    options = options_of(arguments)
    return None if options is None else run_call(poll, options)


def poll(call: Call, coord_file: str | None, files_in_flight: list[str], full: bool, check: bool) -> int:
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
