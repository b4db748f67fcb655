"""Knows an event that arrives twice, as it does where a host finds our hook in two files, or in a plugin too."""

import json
import time

from rally_lint.hooks.call import Call
from rally_lint.ops.hook_turns import swap

# The copies of an event come together, or one straight after the other.
_APART_SECONDS = 10
_SAME_ID_SECONDS = 50


def is_repeated_start(call: Call) -> bool:
    note = call.agent_note("briefed", str(call.event.is_after_compaction))
    now = time.time()
    last = float(swap(call.notes, note, str(now)) or 0)
    return abs(now - last) < _APART_SECONDS


def is_repeated_call(call: Call) -> bool:
    """Of a tool. A call that has no id is taken for a new one."""
    event = call.event
    if not event.call_id:
        return False
    note = call.agent_note("call", event.type, event.call_id, json.dumps(event.input, sort_keys=True))
    return not call.notes.is_first(note) and call.notes.is_younger(note, _SAME_ID_SECONDS)
