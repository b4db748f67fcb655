"""`rally-lint hook`. It always exits with 0 and prints a JSON object: hosts may read anything else as a denial."""

import json
import os
import sys
from contextlib import suppress

from rally_lint.hooks.event import HOSTS, Event
from rally_lint.hooks.handling import Handler
from rally_lint.hooks.notes import Notes, root_of


def main(arguments: list[str]) -> int:
    answer: dict[str, object] = {}
    troubles, folder = [], None
    host = arguments[1] if len(arguments) == 2 and arguments[0] == "--host" and arguments[1] in HOSTS else None
    if arguments and not host:
        troubles.append(f"unknown arguments {' '.join(arguments)}")
    try:
        if sys.stdin.isatty():
            raise ValueError("an event is expected on standard input; see `rally-lint hook --help`")
        event = Event(sys.stdin.buffer.read(), host)
        folder = event.cwd
        answer = Handler(event, troubles).answer()
    except (Exception, KeyboardInterrupt) as error:
        troubles.append(f"{type(error).__name__}: {error}")
    with suppress(Exception):
        print(json.dumps(answer), flush=True)
        if troubles:
            trouble = ascii("; ".join(dict.fromkeys(troubles))[:600])[1:-1]
            Notes(root_of(folder or os.getcwd())).write("trouble", trouble)
            print(f"rally-lint: {trouble}", file=sys.stderr)
    return 0
