"""The command group, and the one place where errors become exit codes."""

import gc
import io
import os
import sys

import click

from rally_lint import __version__
from rally_lint.cli.lazy import LazyGroup
from rally_lint.errors import RallyError
from rally_lint.wording import nearest, printable

COULD_NOT_RUN = 2
INTERRUPTED = 130
# Each command's module, which is imported only when it runs.
_COMMANDS = {
    "check": "check",
    "rules": "explain",
    "explain": "explain",
    "gate": "gate",
    "digest": "gate",
    "memory": "memory",
    "coord": "coord",
    "site": "site",
    "init": "init",
    "new": "new",
    "schema": "schema",
    "lsp": "lsp",
    "hook": "hooks",
    "install": "hooks",
    "uninstall": "hooks",
    "doctor": "hooks",
}


app = LazyGroup(
    "rally-lint",
    _COMMANDS,
    help=(
        "Check the Markdown protocol that coding agents use to share a repository.\n\nWith no command, it runs `check`."
    ),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
click.version_option(__version__, message="rally-lint %(version)s")(app)


def _with_command(arguments: list[str]) -> list[str]:
    first = arguments[0] if arguments else "-"
    if first in (*_COMMANDS, "-h", "--help", "--version"):
        return arguments
    if first.isalpha() and not os.path.lexists(first) and (close := nearest(first, _COMMANDS)):
        raise RallyError(f"`{first}` is neither a command nor a path. Did you mean `{close}`?")
    return ["check", *arguments]


def run(arguments: list[str]) -> int:
    # Parsing makes many objects and few cycles; the default thresholds spend a third of a large run collecting.
    gc.set_threshold(200_000, 20, 100)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        status = app.main(_with_command(arguments), "rally-lint", standalone_mode=False)
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "rally-lint"
        return _fail(f"{error.format_message()} See `{command} --help`.")
    except RallyError as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}.")
    except Exception as error:
        if os.environ.get("RALLY_LINT_DEBUG"):
            raise
        return _fail(
            f"Internal error ({type(error).__name__}). Please report it, with the output of RALLY_LINT_DEBUG=1."
        )
    return status if isinstance(status, int) else 0


def _fail(message: str) -> int:
    print(f"rally-lint: {printable(message)}", file=sys.stderr)
    return COULD_NOT_RUN
