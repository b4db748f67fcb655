"""What every `coord` command takes, and how each answers."""

import functools
import json
import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rally_lint.channel.channel import Channel, RefusedError
from rally_lint.channel.data import Json
from rally_lint.cli import output
from rally_lint.coord.identity import identify
from rally_lint.coord.location import locate
from rally_lint.coord.paths import from_root
from rally_lint.coord.runs import Runs
from rally_lint.project.project import Project
from rally_lint.results import Part

if TYPE_CHECKING:
    from rally_lint.settings import Settings

_OPTIONS = {
    "workdir": "The folder to work from.",
    "session_id": "Who is calling. By default RALLY_SESSION_ID, the host's id, or one for this tool and worktree.",
    "tool": "The agent's name, such as codex.",
    "model": "The agent's model.",
    "run_id": "The run that this belongs to.",
    "channel": "The channel's folder.",
}
coordination_file = click.option("--coordination-file", metavar="PATH", help="The run's coord file.")


class Call:
    def __init__(self, as_json: bool, workdir: str | None, channel: str | None, **identity: str | None) -> None:
        self.as_json = as_json
        self._channel = channel
        self.place = locate(Path(workdir or "."), channel)
        self.me = identify(self.place, **identity)

    def relocate(self) -> None:
        """Worktrees and channels come and go during a watch."""
        self.place = locate(self.place.workdir, self._channel)

    @property
    def channel(self) -> Channel:
        return Channel(self.place, self.me)

    @cached_property
    def settings(self) -> "Settings":
        return Project(self.place.root).require(Part.CONFIGURATION).configuration

    @property
    def runs(self) -> Runs:
        """Loading the configuration is slow, and matters only if it speaks of coord files."""
        if Project(self.place.root).configuration.catalog["coord"].aliases:
            return Runs(self.place, lambda: self.settings.catalog)
        return Runs(self.place)

    def globs(self, values: tuple[str, ...]) -> list[str]:
        return from_root(self.place, split_globs(values), self.place.workdir)

    def answer(self, result: Json, *lines: str) -> bool:
        return output.write(json.dumps(result, separators=(",", ":")) + "\n") if self.as_json else output.say(*lines)


def split_globs(values: tuple[str, ...]) -> list[str]:
    """At commas, but not those in `{a,b}`."""
    return [glob.strip() for value in values for glob in re.findall(r"(?:\{[^{}]*\}|[^,])+", value) if glob.strip()]


def coord_command(name: str | None = None) -> Callable[[Callable[..., int | None]], click.Command]:
    """The function takes a `Call` first."""

    def decorate(function: Callable[..., int | None]) -> click.Command:
        @functools.wraps(function)
        def run(as_json: bool, **arguments: Any) -> int:
            call = Call(as_json, **{key: arguments.pop(key) for key in _OPTIONS})
            try:
                return function(call, **arguments) or 0
            except RefusedError as refusal:
                call.answer({"action": "refused", "error": str(refusal), **refusal.details}, f"Refused. {refusal}")
                return 1

        command = click.command(name)(run)
        command.params.append(click.Option(["--json", "as_json"], is_flag=True, help="Print JSON."))
        command.params += [click.Option([f"--{key.replace('_', '-')}"], help=text) for key, text in _OPTIONS.items()]
        return command

    return decorate
