"""When the documents of a place were written, for those that do not say."""

from collections.abc import Sequence
from typing import TypeVar

from rally_lint.model.requests import Note
from rally_lint.ops.waiting.places import Place
from rally_lint.ops.waiting.topics import Need
from rally_lint.project.branches import Additions, last_changes
from rally_lint.project.project import Project

D = TypeVar("D", Need, Note)


class Times:
    """Git is asked once for all the documents. `project` is the place's own."""

    def __init__(self, project: Project, place: Place, documents: Sequence[Need | Note]) -> None:
        self._project = project
        paths = {one.path for one in documents if one.written_at is None}
        self._of_file: dict[str, float] = {}
        self._additions: Additions | None = None
        self._starts: dict[str, set[int]] = {path: set() for path in paths}
        self._lines: dict[str, list[str]] = {}
        for one in documents:
            self._starts.get(one.path, set()).add(one.line)
        if project.git and place.commit:
            base = None if place.is_read_whole else place.fork.base
            self._of_file = last_changes(project.git, place.commit, base, paths - place.uncommitted.keys())
            # A file's time is its last document's. One that has more below it may be older.
            longer = {one.path for one in documents if one.written_at is None and self._has_more_below(one)}
            if longer:
                self._additions = Additions(project.git, place.commit, base, longer)
        if place.folder:
            self._of_file |= {path: (place.folder / path).stat().st_mtime for path in paths - self._of_file.keys()}

    def dated(self, document: D) -> D:
        """By the commit that added its text as it is, or else by its file's last change."""
        if document.written_at is not None:
            return document
        added_at = None
        if self._additions and self._has_more_below(document):
            added_at = self._additions.time_of(self._lines_of(document.path)[document.line - 1 : self._end(document)])
        return document._replace(written_at=added_at or self._of_file.get(document.path))

    def _lines_of(self, path: str) -> list[str]:
        if path not in self._lines:
            self._lines[path] = self._project.tree.source(path).text.rstrip().split("\n")
        return self._lines[path]

    def _end(self, document: Need | Note) -> int:
        last = min(document.last_line or len(self._lines_of(document.path)), len(self._lines_of(document.path)))
        starts = self._starts[document.path]
        return next((line - 1 for line in range(document.line + 1, last + 1) if line in starts), last)

    def _has_more_below(self, document: Need | Note) -> bool:
        return self._end(document) < len(self._lines_of(document.path))
