"""Runs a command line, and is the one place where errors become exit codes."""

import gc
import os

from rally_lint.cli import output
from rally_lint.cli.names import with_command
from rally_lint.errors import RallyError

COULD_NOT_RUN = 2
INTERRUPTED = 130
_NO_CACHE = "--no-cache"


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
    """Each way loads only what it needs. click takes a tenth of a short run to import, so it comes last."""
    as_typed = (arguments, output.wants_colour())
    status = None if "_RALLY_LINT_COMPLETE" in os.environ else _without_click(arguments, as_typed)
    if status is not None:
        return status
    from rally_lint.cli.lazy import run_command

    return run_command(arguments, as_typed)


def _without_click(arguments: list[str], as_typed: object) -> int | None:
    """The exit code, or None if click has to read the arguments."""
    if arguments[:2] == ["coord", "status"]:
        from rally_lint.cli.coord.poll import poll_again

        return poll_again(arguments)
    if arguments[0] != "check":
        return None
    no_cache = _NO_CACHE in arguments
    if not no_cache:
        from rally_lint.ops.replay import replay

        if answer := replay(as_typed):
            output.write(answer.output)
            return answer.status
    paths = [argument for argument in arguments[1:] if argument != _NO_CACHE]
    if any(path.startswith("-") for path in paths):
        return None
    from rally_lint.cli.request import check_paths

    return check_paths(paths, as_typed, no_cache=no_cache)
