"""One call of a `coord` command: where it runs, and how it answers."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rally_lint.channel.types import Json
from rally_lint.cli import output
from rally_lint.errors import RallyError
from rally_lint.hosts.catalog import hosts_by_precedence
from rally_lint.ops.channel import identify, open_channel, root_of
from rally_lint.text.wording import printable, safe_data

_REFUSED = 1
# Beside `--json` and `--as`, the options that every command has, with their help.
COMMON_OPTIONS = {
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


def run_call(command: Callable[..., int | None], options: dict[str, Any]) -> int:
    """Gives the command a `Call` and its own options, and returns the exit code."""
    own = dict(options)
    call = Call(own.pop("as_json"), name=own.pop("as_name"), **{key: own.pop(key) for key in COMMON_OPTIONS})
    return command(call, **own) or 0
