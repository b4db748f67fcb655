"""What every `coord` command takes, and how each answers."""

import functools
import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from rally_lint.channel.types import Json
from rally_lint.cli import output
from rally_lint.cli.names import AS_HELP
from rally_lint.errors import RallyError
from rally_lint.hosts.catalog import hosts_by_precedence
from rally_lint.ops.channel import identify, open_channel, root_of
from rally_lint.text.wording import printable, safe_data

_REFUSED = 1
_OPTIONS = {
    "workdir": "The folder to work from.",
    "session_id": "Who is calling. By default RALLY_SESSION_ID, the host's id, or one for this tool and worktree.",
    "tool": f"The agent's tool, such as {hosts_by_precedence()[0].tool}.",
    "model": "The agent's model.",
    "run_id": "The run that this belongs to.",
    "channel": "The channel's folder, or its server's URL.",
}


class Call:
    """Where a command runs, on which channel and as whom."""

    def __init__(self, as_json: bool, workdir: str | None, channel: str | None, **identity: str | None) -> None:
        folder = Path(workdir or ".")
        if not folder.is_dir():
            raise RallyError(f"{printable(str(folder))} is not a folder. Check `--workdir`.")
        self.as_json = as_json
        self.workdir = folder.resolve()
        self.root = root_of(self.workdir)
        self.address = channel
        self.channel = open_channel(self.root, channel)
        self.agent = identify(self.root, self.channel, **identity)

    @property
    def slug(self) -> str:
        return self.channel.location.slug

    def answer(self, result: Json, *lines: str) -> bool:
        """Prints the result or the lines. False if the reader has gone."""
        if self.as_json:
            return output.write(json.dumps(safe_data(result), separators=(",", ":")) + "\n")
        return output.say(*lines)

    def refuse(self, message: str, details: Json) -> int:
        """Gives the exit code."""
        self.answer({"action": "refused", "error": message, **details}, f"Refused. {message}")
        return _REFUSED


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
        def run(as_json: bool, as_name: str | None, **arguments: Any) -> int:
            call = Call(as_json, name=as_name, **{key: arguments.pop(key) for key in _OPTIONS})
            return function(call, **arguments) or 0

        command = click.command(name)(run)
        command.params.append(click.Option(["--json", "as_json"], is_flag=True, help="Print JSON."))
        command.params += [click.Option([f"--{key.replace('_', '-')}"], help=text) for key, text in _OPTIONS.items()]
        command.params.append(click.Option(["--as", "as_name"], metavar="NAME", help=AS_HELP))
        return command

    return decorate
