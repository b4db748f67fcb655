"""The files that history protects in a project: those it has now, had at the base, or had in between."""

from contextlib import suppress
from functools import cached_property

from rally_lint.conventions.protection import Guard
from rally_lint.errors import UnreadableError
from rally_lint.project.history import History
from rally_lint.project.project import Project
from rally_lint.text.paths import is_under
from rally_lint.text.source import Source


class ProtectedFiles:
    def __init__(self, project: Project, history: History) -> None:
        self.project = project
        self.history = history

    @cached_property
    def _paths(self) -> set[str]:
        listing, history = self.project.listing, self.history
        return (history.base_tree.entries().keys() | listing.paths | history.commits.paths) - listing.sparse

    @cached_property
    def guards(self) -> dict[str, Guard]:
        return self.project.layout.protected(self._paths)

    def guard(self, path: str) -> Guard | None:
        return self.project.layout.classify(path).protection if path in self._paths else None

    def under(self, folder: str) -> set[str]:
        if not folder:
            return set(self.guards)
        return {path for path in self._paths if is_under(path, folder) and self.guard(path)}

    def is_ignored(self, path: str) -> bool:
        """Then git has no history of it."""
        return path in self.project.listing.ignored and path not in self.history.base_tree.entries()

    @cached_property
    def present(self) -> dict[str, Source]:
        """Their texts as they are now, and those of the runs that were closed since the base."""
        at_base = self.history.base_tree.entries()
        closed_runs = [path for path in self.project.layout.archives_of("coord") if path not in at_base]
        present = {}
        for path in (*self.guards, *closed_runs):
            with suppress(FileNotFoundError, UnreadableError):
                present[path] = self.project.tree.source(path)
        return present
