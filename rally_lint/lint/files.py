"""A project's files as one run knows them: from the cache where that is sure, and else by parsing."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar, cast

from rally_lint.disk.files import FileStat
from rally_lint.errors import UnreadableError
from rally_lint.kinds.catalog import Kind
from rally_lint.lint import uncached
from rally_lint.lint.cache import Cache, Entry, Results
from rally_lint.lint.summary import FileSummary, ids_of
from rally_lint.project.project import Project

if TYPE_CHECKING:
    from rally_lint.parse.document import ParsedFile

T = TypeVar("T")
# A sibling is often parsed a moment before its own turn. This many characters of such files are held for it.
_HELD_TEXT = 500_000


class Files:
    def __init__(self, project: Project, cache: Cache) -> None:
        self.project = project
        self.cache = cache
        self.cache.use_for(project.settings)
        # The kinds that the caller has chosen for some files.
        self.forced: dict[str, Kind] = {}
        self._known: dict[str, FileSummary] = {}
        self._held: dict[str, ParsedFile] = {}
        self._held_text = 0
        # Every parse, for a caller that goes on to show the documents. Such a caller sets it to a dictionary.
        self.kept: dict[str, ParsedFile] | None = None
        # A file changed after its summary had gone into some key, so no later result is kept.
        self._was_edited = False

    def known(self, path: str) -> FileSummary | None:
        """None if it would take parsing."""
        if path in self._known:
            return self._known[path]
        entry = self.cache.entries.get(path)
        if entry is None or path in self.project.listing.closed:
            return None
        stat, summary = self.project.tree.file_stat(path), FileSummary(*entry[1])
        if stat is None or stat != entry[0]:
            if not self._has_ids(path, summary.ids):
                return None
            if stat:
                self.cache.new_stats[path] = stat
        self._known[path] = summary
        return summary

    def _has_ids(self, path: str, ids: bytes) -> bool:
        try:
            return ids_of(self.project.tree.source(path)) == ids
        except (FileNotFoundError, UnreadableError):
            return False

    def summary(self, path: str) -> FileSummary | None:
        """None if the file is not there."""
        if self.known(path) is None:
            self.parsed(path)
        return self._known.get(path)

    def parsed(self, path: str) -> "ParsedFile | None":
        if path in self._held:
            return self._held[path]
        if self.kept and path in self.kept:
            return self.kept[path]
        stat = self.project.tree.file_stat(path)
        parsed = uncached.summaries.parse_file(self.project, path, self.forced.get(path))
        if parsed is None:
            if self._known.pop(path, None):
                self._was_edited = True
            return None
        self.remember(parsed, stat)
        while self._held and self._held_text > _HELD_TEXT:
            self.release(next(iter(self._held)))
        self._held[path] = parsed
        self._held_text += len(parsed.source.text)
        return parsed

    def release(self, path: str) -> None:
        if parsed := self._held.pop(path, None):
            self._held_text -= len(parsed.source.text)

    def remember(self, parsed: "ParsedFile", stat: FileStat | None = None) -> FileSummary:
        """From now on, this is the file."""
        path, summary = parsed.source.path, uncached.summaries.summary_of(parsed)
        self.release(path)
        if self.kept is not None:
            self.kept[path] = parsed
        self._take(path, stat, summary, {})
        return summary

    def _take(self, path: str, stat: FileStat | None, summary: FileSummary, results: Results) -> None:
        if path in self._known and self._known[path].ids != summary.ids:
            self._was_edited = True
        self._known[path] = summary
        self.cache.new_stats.pop(path, None)
        old = self.cache.entries.pop(path, None)
        if not summary.ids:
            return
        if old and FileSummary(*old[1]).ids == summary.ids:
            results = old[2] | results
        self.cache.entries[path] = (None, tuple(summary), results)
        self.cache.is_changed = True
        if stat:
            self.cache.new_stats[path] = stat

    def handed_over(self, path: str) -> Entry | None:
        """What a worker has learnt, for `adopt`."""
        if path not in self._known or path not in self.cache.entries:
            return None
        stat, summary, results = self.cache.entries[path]
        return self.cache.new_stats.get(path, stat), summary, results

    def adopt(self, path: str, entry: Entry) -> None:
        self.project.working_tree.asked_about.add(path)
        stat, summary, results = entry[0], FileSummary(*entry[1]), entry[2]
        if path not in self._known or self._known[path].ids == summary.ids:
            self._take(path, stat, summary, results)

    def _results(self, path: str) -> Results:
        if path not in self._known or path not in self.cache.entries:
            return {}
        return self.cache.entries[path][2]

    def has_result(self, path: str, name: str, key: str) -> bool:
        stored = self._results(path).get(name)
        return stored is not None and stored[0] == key

    def forget_result(self, path: str, name: str) -> None:
        self._results(path).pop(name, None)

    def result(self, path: str, name: str, key: str | None, work: Callable[[], T]) -> T:
        """Plain data that depends on a known file's text and on what `key` stands for. With no key, it is not kept."""
        stored = self._results(path).get(name)
        if stored and stored[0] == key:
            return cast(T, stored[1])
        value = work()
        if key and not self._was_edited:
            self._results(path)[name] = (key, value)
            self.cache.is_changed = True
        return value
