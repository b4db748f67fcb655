"""A project's files as one run knows them: from the cache where that is sure, and else by parsing."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar, cast

from rally_lint.disk.files import FileStat
from rally_lint.errors import UnreadableError
from rally_lint.kinds.catalog import Kind
from rally_lint.lint.cache import Entry, Results
from rally_lint.lint.summary import FileSummary, ids_of, summary_of
from rally_lint.project.project import Project

if TYPE_CHECKING:
    from rally_lint.parse.document import ParsedFile

T = TypeVar("T")
# A sibling is often parsed a moment before its own turn. This many characters of such files are held for it.
_HELD_TEXT = 500_000


class Files:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.cache = project.cache
        self.cache.use_for(project.settings.origin)
        # The kinds that the caller has chosen for some files.
        self.forced: dict[str, Kind] = {}
        self._known: dict[str, FileSummary] = {}
        self._held: dict[str, ParsedFile] = {}
        self._held_text = 0
        # A file changed after its facts had gone into some key, so no later result is kept.
        self._was_edited = False

    def _stamp(self, path: str) -> FileStat | None:
        return self.project.stamper.stamp(path) if self.project.is_on_disk(path) else None

    def known(self, path: str) -> FileSummary | None:
        """None if it would take parsing."""
        if facts := self._known.get(path):
            return facts
        entry = self.cache.entries.get(path)
        if entry is None or path in self.project.listing.closed:
            return None
        stamp, facts = self._stamp(path), FileSummary(*entry[1])
        if stamp is None or stamp != entry[0]:
            try:
                if ids_of(self.project.source(path)) != facts.ids:
                    return None
            except (FileNotFoundError, UnreadableError):
                return None
            if stamp:
                self.cache.new_stamps[path] = stamp
        self._known[path] = facts
        return facts

    def facts(self, path: str) -> FileSummary | None:
        """None if the file is not there."""
        return self.known(path) or (self._known[path] if self.parsed(path) else None)

    def parsed(self, path: str) -> "ParsedFile | None":
        if path not in self._held:
            stamp = self._stamp(path)
            parsed = self.project.parse(path, self.forced.get(path))
            if parsed is None:
                self._was_edited |= self._known.pop(path, None) is not None
                return None
            self.remember(parsed, stamp)
            while self._held and self._held_text > _HELD_TEXT:
                self.release(next(iter(self._held)))
            self._held[path] = parsed
            self._held_text += len(parsed.source.text)
        return self._held[path]

    def release(self, path: str) -> None:
        if parsed := self._held.pop(path, None):
            self._held_text -= len(parsed.source.text)

    def remember(self, parsed: "ParsedFile", stamp: FileStat | None = None) -> None:
        """From now on, this is the file."""
        self.release(parsed.source.path)
        self._take(parsed.source.path, (stamp, tuple(summary_of(parsed)), {}))

    def _take(self, path: str, entry: Entry) -> None:
        stamp, facts, results = entry
        self._was_edited |= path in self._known and self._known[path].ids != facts[0]
        self._known[path] = FileSummary(*facts)
        self.cache.new_stamps.pop(path, None)
        old = self.cache.entries.pop(path, None)
        if not facts[0]:
            return
        is_same = old is not None and old[1][0] == facts[0]
        self.cache.entries[path] = (None, facts, old[2] | results if old and is_same else results)
        self.cache.is_changed = True
        if stamp:
            self.cache.new_stamps[path] = stamp

    def contents(self) -> dict[str, bytes]:
        """Tells one state of the protocol's files from another."""
        return {path: facts.ids for path, facts in self._known.items() if facts.is_relevant}

    def handed_over(self, path: str) -> Entry | None:
        """What a worker has learnt, for `adopt`."""
        entry = self.cache.entries.get(path) if path in self._known else None
        return entry and (self.cache.new_stamps.get(path, entry[0]), entry[1], entry[2])

    def adopt(self, path: str, entry: Entry) -> None:
        self.project.asked_about.add(path)
        if path not in self._known or self._known[path].ids == entry[1][0]:
            self._take(path, entry)

    def _results(self, path: str) -> Results:
        entry = self.cache.entries.get(path) if path in self._known else None
        return entry[2] if entry else {}

    def has_result(self, path: str, name: str, key: str) -> bool:
        return self._results(path).get(name, ("",))[0] == key

    def forget_result(self, path: str, name: str) -> None:
        self._results(path).pop(name, None)

    def result(self, path: str, name: str, key: str | None, work: Callable[[], T]) -> T:
        """Plain data that depends on a known file's text and on what `key` stands for. With no key, it is not kept."""
        if (stored := self._results(path).get(name)) and stored[0] == key:
            return cast(T, stored[1])
        value = work()
        if key and not self._was_edited:
            self._results(path)[name], self.cache.is_changed = (key, value), True
        return value
