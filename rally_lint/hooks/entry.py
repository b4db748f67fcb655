"""`rally-lint hook`. It always exits with 0 and prints a JSON object: hosts may read anything else as a denial."""

import json
import os
import sys
from contextlib import suppress

from rally_lint.hooks import late
from rally_lint.hooks.call import Call, described
from rally_lint.hooks.handling import answer_to
from rally_lint.hosts.catalog import hosts_with_hooks
from rally_lint.hosts.dialects import read_event
from rally_lint.ops.hook_notes import LAST_ERROR, Notes
from rally_lint.ops.saved_layout import find_marked_root


def installed_lines() -> dict[tuple[str, ...], str | None]:
    """The arguments that `install` writes, each with the host that it names. These need not wait for click to load."""
    lines: dict[tuple[str, ...], str | None] = {("hook",): None}
    for host_id in hosts_with_hooks():
        lines["hook", "--host", host_id] = host_id
    return lines


def main(host_id: str | None, usage_error: str | None = None) -> int:
    answer: dict[str, object] = {}
    errors = [usage_error] if usage_error else []
    call = None
    try:
        if sys.stdin.isatty():
            raise ValueError("an event is expected on standard input; see `rally-lint hook --help`")
        event = read_event(sys.stdin.buffer.read(), hosts_with_hooks().get(host_id or ""))
        call = Call(event, errors)
        answer = answer_to(call)
    except (Exception, KeyboardInterrupt) as error:
        errors.append(described(error))
    with suppress(Exception):
        if answer:
            answer = late.safety.safe_data(answer)
        print(json.dumps(answer), flush=True)
        if errors:
            notes = call.notes if call else Notes(find_marked_root(os.getcwd()))
            notes.write(LAST_ERROR, _one_line(errors))
            print(f"rally-lint: {_one_line(errors)}", file=sys.stderr, flush=True)
        if call and call.problems():
            print(f"rally-lint could not use {_one_line(call.problems())}", file=sys.stderr, flush=True)
    return 0


def _one_line(texts: list[str]) -> str:
    return ascii(late.safety.safe_text("; ".join(dict.fromkeys(texts)))[:600])[1:-1]
