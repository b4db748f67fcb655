"""Runs a command line, and is the one place where errors become exit codes."""

import gc
import os

from rally_lint.cli import output
from rally_lint.cli.names import with_command
from rally_lint.errors import RallyError

COULD_NOT_RUN = 2
INTERRUPTED = 130


def run(arguments: list[str]) -> int:
    # Parsing makes many objects and few cycles; the default thresholds spend a third of a large run collecting.
    gc.set_threshold(600_000, 20, 100)
    try:
        return _replay_or_run(with_command(arguments))
    except KeyboardInterrupt:
        return INTERRUPTED
    except (RallyError, OSError) as error:
        output.show_error(error)
    except Exception as error:
        if os.environ.get("RALLY_LINT_DEBUG"):
            raise
        advice = "Please report it, with the output of RALLY_LINT_DEBUG=1."
        output.show_error(RallyError(f"Internal error ({type(error).__name__}). {advice}"))
    return COULD_NOT_RUN


def _replay_or_run(arguments: list[str]) -> int:
    """Each way loads only what it needs. A replay is over before click could have been imported."""
    as_typed = (arguments, output.wants_colour())
    is_completing = "_RALLY_LINT_COMPLETE" in os.environ
    if arguments[:2] == ["coord", "status"] and not is_completing:
        from rally_lint.cli.coord.poll import poll_again

        if (status := poll_again(arguments)) is not None:
            return status
    if arguments[0] == "check" and "--no-cache" not in arguments and not is_completing:
        from rally_lint.ops.replay import replay

        if answer := replay(as_typed):
            output.write(answer.output)
            return answer.status
        if arguments == ["check"]:
            # There is nothing for click to read.
            from rally_lint.cli.request import check_here

            return check_here(as_typed)
    from rally_lint.cli.lazy import run_command

    return run_command(arguments, as_typed)
