"""The options that `coord` commands take."""

import functools
import os
import re
from collections.abc import Callable
from typing import Any

import click

from rally_lint.cli.coord.call import COMMON_OPTIONS, run_call
from rally_lint.cli.names import AS_HELP


def _split_globs(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> list[str]:
    """At line breaks, and at commas but not those in `{a,b}`."""
    globs = []
    for line in (line.strip() for value in values for line in value.splitlines()):
        if re.fullmatch(r'"(?:[ !#-\[\]-~]|\\[0-3][0-7]{2}|\\["\\tn])*"', line):
            # Git quotes a path with unusual characters.
            globs.append(os.fsdecode(line[1:-1].encode().decode("unicode_escape").encode("latin-1")))
        else:
            globs += [glob.strip() for glob in re.findall(r"(?:\{[^{}]*\}|[^,])+", line)]
    return [glob for glob in globs if glob]


def globs_option(name: str, text: str, *, required: bool = False) -> Callable[[Any], Any]:
    return click.option(name, metavar="GLOBS", multiple=True, required=required, callback=_split_globs, help=text)


coord_file_option = click.option("--coordination-file", "coord_file", metavar="PATH", help="The run's coord file.")
by_user_option = click.option(
    "--by", "by_user", type=click.Choice(["user"]), help="Say that the user decided this, and that you only pass it on."
)
in_flight_option = globs_option("--files-in-flight", "The paths that you are about to write.")


def coord_command(name: str) -> Callable[[Callable[..., int | None]], click.Command]:
    """The function takes a `Call` first, and may give an exit code."""

    def decorate(function: Callable[..., int | None]) -> click.Command:
        @functools.wraps(function)
        def run(**options: Any) -> int:
            return run_call(function, options)

        command = click.command(name)(run)
        command.params.append(click.Option(["--json", "as_json"], is_flag=True, help="Print JSON."))
        command.params += [
            click.Option([f"--{key.replace('_', '-')}"], help=text) for key, text in COMMON_OPTIONS.items()
        ]
        command.params.append(click.Option(["--as", "as_name"], metavar="NAME", help=AS_HELP))
        return command

    return decorate
