"""Finds the files that are in one thread. Another file is read only if it could be."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from rally_lint.lint import uncached
from rally_lint.lint.files import Files
from rally_lint.lint.summary import FileSummary
from rally_lint.text.patterns import lazy
from rally_lint.text.spelling import words

if TYPE_CHECKING:
    from rally_lint.model.threads import Turn

_ESCAPE = lazy(r"\\[xuU][0-9a-fA-F]{2}")


class ThreadFiles:
    """Files are joined by links: `folder:` and their thread's folder, or `thread:` and their `Thread` field."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self.project = files.project
        self._in_folder: dict[str, dict[str, FileSummary]] = {}

    def around(self, path: str, summary: FileSummary) -> dict[str, FileSummary]:
        """The files of a review's thread, when others could be part of it."""
        if not (summary.has_review and summary.links):
            return {}
        found = {path: summary}
        followed, waiting = set(), set(summary.links)
        while waiting:
            link = waiting.pop()
            followed.add(link)
            for other, about in self._linked(link).items():
                found.setdefault(other, about)
                waiting.update(one for one in about.links if one not in followed)
        return found

    def needs_search(self, summary: FileSummary) -> bool:
        """Whether a `Thread` field leads out of its folder, so that any file of the project could be in its thread."""
        if not summary.has_review:
            return False
        if any(link.startswith("thread:") for link in summary.links):
            return True
        return any(other.links != summary.links for link in summary.links for other in self._linked(link).values())

    def all_threads(self) -> "list[tuple[Turn, ...]]":
        files = self._with_turns(self.project.layout.checked_files)
        return uncached.summaries.threads_in(files, self.project.text_if_readable)

    def note_edit(self, before: FileSummary | None, now: FileSummary) -> None:
        """A file's text has been replaced, so what was found through its links may no longer hold."""
        links_before = before.links if before else ()
        if links_before or now.links:
            self._in_folder.clear()
        if links_before != now.links:
            vars(self).pop("_by_field", None)

    def _linked(self, link: str) -> dict[str, FileSummary]:
        sort, _, folder = link.partition(":")
        if sort != "folder":
            return self._with_turns(self._by_field.get(link, []))
        if folder not in self._in_folder:
            self._in_folder[folder] = self._with_turns(self.project.layout.files_of_thread(folder))
        return self._in_folder[folder]

    @cached_property
    def _by_field(self) -> dict[str, list[str]]:
        linked: dict[str, list[str]] = {}
        paths = filter(self._may_name_thread, self.project.layout.checked_files)
        for path, summary in self._with_turns(paths).items():
            for link in summary.links:
                linked.setdefault(link, []).append(path)
        return linked

    def _may_name_thread(self, path: str) -> bool:
        """It must never say no for a file that does, or a cached run would differ from a fresh one."""
        if self.files.known(path):
            return True
        text = self.project.text_if_readable(path)
        # A label's key ignores case, marks between its letters and compatibility forms, and strings have escapes.
        letters = "".join(words(text))
        return any(label in letters for label in self._thread_labels) or bool(_ESCAPE.search(text))

    @cached_property
    def _thread_labels(self) -> set[str]:
        shapes = (shape for kind in self.project.settings.catalog for shape in kind.shapes)
        return {
            "".join(words(key)) for shape in shapes for key, part in shape.by_label.items() if part.name == "Thread"
        }

    def _with_turns(self, paths: Iterable[str]) -> dict[str, FileSummary]:
        summaries = ((path, self.files.summary(path)) for path in paths)
        return {path: summary for path, summary in summaries if summary and summary.turns}
