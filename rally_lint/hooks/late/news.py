"""News of lost entries. It waits for an answer that an agent will read, and each agent at work hears it once."""

import os
from collections.abc import Sequence

from rally_lint.hooks.call import Call
from rally_lint.ops.hook_notes import LOSS_NEWS, SESSION, file_stat, name_for

# Once one agent has heard it, the others have this long. A loss that was meant must not greet every later session.
_FRESH_SECONDS = 600
_SHOWN = 5


def note_loss(call: Call, file: str, titles: Sequence[str], text: str) -> None:
    """For a memory that has changed. `titles` are all that it now lacks, so none takes the news back."""
    notes, name = call.notes, name_for(f"{SESSION}-lost", file)
    before = notes.lines(name)
    if not titles and not before:
        return
    size = os.path.getsize(file) if os.path.isfile(file) else 0
    notes.write(name, "\n".join([str(size), *titles]) if titles else "")
    has_only_grown = bool(before) and before[0].isdigit() and size > int(before[0])
    if titles and has_only_grown and set(titles) <= set(before[1:]):
        return
    lines = [line for line in notes.lines(LOSS_NEWS) if not line.startswith(name)]
    if titles:
        # Two calls that notice the same change write the same line, so an agent still hears it once.
        lines.append(f"{name} {name_for('change', file_stat(file) or file_stat(os.path.dirname(file)))} {text}")
    _save(call, lines)


def unheard(call: Call) -> str:
    notes = call.notes
    lines = notes.lines(LOSS_NEWS)
    fresh = [line for line in lines if (notes.age(_heard_note(line)) or 0) < _FRESH_SECONDS]
    if fresh != lines:
        _save(call, fresh)
    texts = []
    for line in fresh:
        notes.is_first(_heard_note(line))
        if notes.is_first(call.agent_note("heard", line)):
            texts.append(line.split(" ", 2)[-1])
    if len(texts) > _SHOWN:
        texts[_SHOWN:] = [f"{len(texts) - _SHOWN} more files have lost entries."]
    return "\n".join(texts)


def _heard_note(line: str) -> str:
    return name_for(f"{SESSION}-heard", line)


def _save(call: Call, lines: list[str]) -> None:
    if lines:
        call.notes.write(LOSS_NEWS, "\n".join(lines))
    else:
        call.notes.forget(LOSS_NEWS)
