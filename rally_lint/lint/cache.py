"""What earlier runs worked out. A result is used only under its key, which stands for all that it depends on."""

import time
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from rally_lint.conventions.classification import Classification
from rally_lint.disk import cache_file
from rally_lint.disk.cache_file import RESULTS, CacheFile
from rally_lint.disk.files import FileStat
from rally_lint.lint.packing import PackedClassifications, packed_classifications, unpacked_classifications
from rally_lint.project.project import Project
from rally_lint.settings import Settings

T = TypeVar("T")
# Plain data by name, each with its key.
Results = dict[str, tuple[str, Any]]
# A file's stat, if it can be relied on; its summary, as a plain tuple; and the results for that content.
Entry = tuple[FileStat | None, tuple[Any, ...], Results]
_MAX_VALID = 5000


class Cache:
    """With no `root`, it lasts as long as the run."""

    def __init__(self, root: Path | None = None) -> None:
        self._file = CacheFile(root) if root else None
        self._started = time.monotonic()
        stored = self._file.load(RESULTS) if self._file else None
        self.was_loaded = bool(stored)
        stored = stored or {"origin": "", "entries": {}, "results": {}, "valid": set(), "classified": []}
        self._origin: str = stored["origin"]
        self.entries: dict[str, Entry] = stored["entries"]
        self.results: Results = stored["results"]
        self._stored_classifications: PackedClassifications = stored["classified"]
        self._classified: dict[str, Classification] = {}
        # The validation keys of documents that their schemas passed.
        self.valid: set[str] = stored["valid"]
        # The stats of this run's new entries. `save` keeps those that can be relied on.
        self.new_stats: dict[str, FileStat] = {}
        self.is_changed = False

    def use_for(self, settings: Settings) -> None:
        """Everything depends on the configuration. If that is as it was, the layout learns what each path was for."""
        self._classified = settings.layout.classified
        if settings.origin == self._origin:
            self._classified.update(unpacked_classifications(self._stored_classifications))
        else:
            self._origin = settings.origin
            self.entries, self.results = {}, {}
            self._stored_classifications = []
            self.is_changed = True

    def result(self, name: str, key: str, work: Callable[[], T]) -> T:
        """For a result of the whole run."""
        if name not in self.results or self.results[name][0] != key:
            self.results[name] = (key, work())
            self.is_changed = True
        value: T = self.results[name][1]
        return value

    def save(self, present: Collection[str]) -> None:
        """Entries for files that are no longer `present` are dropped."""
        if len(self.valid) > _MAX_VALID:
            self.valid.clear()
        for path in self.entries.keys() - present:
            del self.entries[path]
            self.is_changed = True
        if self._file and (self.is_changed or self.new_stats):
            with suppress(OSError):
                self._write(self._file, present)
        self._started = time.monotonic()
        self.new_stats, self.is_changed = {}, False

    def _write(self, file: CacheFile, present: Collection[str]) -> None:
        file.prepare()
        settled = file.settled(set(self.new_stats.values()), self._started)
        for path, stat in self.new_stats.items():
            if stat in settled and path in self.entries:
                self.entries[path] = (stat, *self.entries[path][1:])
        if self.is_changed or settled:
            stored = {"origin": self._origin, "entries": self.entries, "results": self.results, "valid": self.valid}
            classified = {path: about for path, about in self._classified.items() if path in present}
            file.save(RESULTS, stored | {"classified": packed_classifications(classified)})


def is_cache_tracked(project: Project) -> bool:
    """Then writing to the cache would change the user's files."""
    listing = project.listing
    is_listed = any(path in listing.paths or path in listing.sparse for path in cache_file.FILES)
    return is_listed and project.git is not None and project.git.tracks(*cache_file.FILES)
