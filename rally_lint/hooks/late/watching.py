"""Notices what a command has done to the protected files. While their stats stay the same, no project is opened."""

import os

from rally_lint.hooks import late
from rally_lint.hooks.call import Call
from rally_lint.hosts.event import EventType
from rally_lint.ops.hook_turns import swap
from rally_lint.ops.saved_layout import SavedLayout, stats_of

_KEPT_FOLDERS = "kept-folders"


class Watch:
    def __init__(self, call: Call, root: str, layout: SavedLayout) -> None:
        self._call = call
        self._notes = call.notes
        self._root = root
        self._in_folders = layout.stats_in_folders(root)
        self._stats = stats_of(root, layout.protected) + self._in_folders
        # The stats from before the agent's last command.
        self._before = call.agent_note("watched")
        # It is there from before a command until after it.
        self._running = call.agent_note("running")

    @property
    def has_begun(self) -> bool:
        """False until the agent's first command."""
        return self._notes.age(self._before) is not None

    def keep_copies(self) -> None:
        """Of the entries and archives that have changed in their folders."""
        if (self._notes.read(_KEPT_FOLDERS) or "") != self._in_folders:
            late.memories.keep(self._call, self._changed_since(_KEPT_FOLDERS, self._in_folders))

    def begin(self) -> None:
        """What changes between commands is not the agent's doing. Commands that overlap share the earliest stats."""
        if self._call.event.type is EventType.START:
            self._notes.forget(self._running)
        elif not self._notes.is_first(self._running):
            return
        if self._notes.read(self._before) != self._stats:
            self._notes.write(self._before, self._stats)

    def losses(self, written: list[str], news: str) -> str:
        """The agent hears in another way of the files that the call has `written`, and of those in the `news`."""
        # At a stop, only the last command counts, and only if no event has come after it.
        has_run = self._call.event.type is EventType.AFTER_TOOL or self._notes.age(self._running) is not None
        self._notes.forget(self._running)
        if not has_run or self._notes.read(self._before) in (None, self._stats):
            return ""
        paths = [path for path in self._changed_since(self._before, self._stats) if path not in written]
        return late.findings.new_losses(self._call, paths, news) if paths else ""

    def _changed_since(self, note: str, stats: str) -> list[str]:
        """The note then holds `stats`. Of several calls at one moment, one gets the files."""
        before = (swap(self._notes, note, stats) or "").split("\n")
        differing = set(before).symmetric_difference(stats.split("\n"))
        return sorted({os.path.join(self._root, line.partition("\t")[2]) for line in differing if line})
