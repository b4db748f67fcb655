"""Runs a command line, and is the one place where errors become exit codes."""

import gc
import io
import os
import sys

from rally_lint.errors import RallyError
from rally_lint.text.wording import printable

COULD_NOT_RUN = 2
INTERRUPTED = 130


def run(arguments: list[str]) -> int:
    # Parsing makes many objects and few cycles; the default thresholds spend a third of a large run collecting.
    gc.set_threshold(200_000, 20, 100)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        return _dispatch(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
    except (RallyError, OSError) as error:
        return fail(error)
    except Exception as error:
        if os.environ.get("RALLY_LINT_DEBUG"):
            raise
        advice = "Please report it, with the output of RALLY_LINT_DEBUG=1."
        return fail(RallyError(f"Internal error ({type(error).__name__}). {advice}"))


def _dispatch(arguments: list[str]) -> int:
    from rally_lint.cli.names import plain_check, with_command

    arguments = with_command(arguments)
    if (request := plain_check(arguments)) is not None:
        from rally_lint.cli.repeating import check_plainly

        return check_plainly(request)
    from rally_lint.cli.lazy import run_command

    return run_command(arguments)


def fail(error: RallyError | OSError) -> int:
    message = str(error)
    if isinstance(error, OSError):
        message = f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}."
    print(f"rally-lint: {printable(message)}", file=sys.stderr)
    return COULD_NOT_RUN
