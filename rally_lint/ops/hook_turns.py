"""Lets hook calls that run at the same moment take turns at a note, so that only one of them acts on it."""

import os
from contextlib import suppress

from rally_lint.disk.locking import locked
from rally_lint.errors import RallyError
from rally_lint.ops.hook_notes import Notes

_WAIT_SECONDS = 2


def swap(notes: Notes, name: str, text: str) -> str | None:
    """Replaces a note, and gives what it held."""
    if notes.folder:
        # Saying a thing twice does less harm than holding up the agent.
        with suppress(OSError, RallyError), locked(os.path.join(notes.folder, "turn.lock"), _WAIT_SECONDS):
            return _swapped(notes, name, text)
    return _swapped(notes, name, text)


def _swapped(notes: Notes, name: str, text: str) -> str | None:
    before = notes.read(name)
    notes.write(name, text)
    return before
