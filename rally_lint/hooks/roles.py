"""Picks out the paths that may have a role, without opening the project. Most calls end here."""

import os

from rally_lint.hooks import late
from rally_lint.hooks.call import Call
from rally_lint.ops import saved_layout
from rally_lint.ops.saved_layout import SavedLayout, find_marked_root, is_checkout
from rally_lint.ops.writes import Write


class Roles:
    def __init__(self, call: Call) -> None:
        self._call = call
        self._layouts: dict[str | None, SavedLayout] = {}

    def layout_of(self, root: str | None) -> SavedLayout:
        if root not in self._layouts:
            layout = saved_layout.recall(self._call.notes, root)
            if layout is None:
                layout = late.projects.saved_afresh(self._call, root)
            self._layouts[root] = layout
        return self._layouts[root]

    def may_have_role(self, path: str) -> bool:
        """A link and its target may each have one."""
        for name in {path, os.path.realpath(path)}:
            root = find_marked_root(name)
            if self.layout_of(root).may_have_role(root, name):
                return True
        return False

    def places_to_guard(self, writes: list[Write]) -> list[str]:
        """The written paths that may be protected, or may hold a protected file."""
        places = []
        for write in writes:
            is_whole_folder = write.is_removal or write.is_search or write.copied_from is not None
            if write.discard:
                is_wanted = find_marked_root(write.path) is not None
            elif not (is_whole_folder and os.path.isdir(write.path)):
                is_wanted = self.may_have_role(write.path)
            elif self._holds_own_project(write.path):
                places.append(self._call.root or write.path)
                continue
            else:
                is_wanted = self._may_hold_role(write.path)
            if is_wanted:
                places.append(write.path)
        return places

    def _holds_own_project(self, folder: str) -> bool:
        root = self._call.root
        return root is not None and os.path.join(root, "").startswith(os.path.join(os.path.realpath(folder), ""))

    def _may_hold_role(self, folder: str) -> bool:
        root = find_marked_root(folder)
        # Clearing away another worktree or clone is no edit of its memory.
        if root is None or is_checkout(folder):
            return False
        return self.layout_of(root).may_hold_role(root, folder)
