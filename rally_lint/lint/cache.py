"""What earlier runs worked out. A result is used only under its key, which stands for all that it depends on."""

import time
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from rally_lint.disk.cache_file import RESULTS, CacheFile
from rally_lint.disk.files import FileStat
from rally_lint.text.keys import key_of

T = TypeVar("T")
# Plain data by name, each with its key.
Results = dict[str, tuple[str, Any]]
# A file's stamp, if it can be relied on; its packed facts; and the results for that content.
Entry = tuple[FileStat | None, tuple[Any, ...], Results]
_MAX_VALID = 5000


class Cache:
    """With no `root`, it lasts as long as the process."""

    def __init__(self, root: Path | None = None) -> None:
        self._file = CacheFile(root) if root else None
        self._started = time.monotonic()
        stored = self._file and self._file.load(RESULTS)
        self.was_loaded = bool(stored)
        self._origin: str = stored["origin"] if stored else ""
        self.entries: dict[str, Entry] = stored["entries"] if stored else {}
        self.results: Results = stored["results"] if stored else {}
        # Keys of the configurations, schemas and likenesses of documents that were found valid.
        self.valid: set[str] = stored["valid"] if stored else set()
        # The stamps of this run's new entries, which `save` judges.
        self.new_stamps: dict[str, FileStat] = {}
        self.is_changed = False

    def use_for(self, origin: str) -> None:
        """Everything depends on the configuration."""
        if origin != self._origin:
            self._origin, self.entries, self.results, self.is_changed = origin, {}, {}, True

    def check_once(self, value: object, check: Callable[[], None]) -> None:
        """`check` raises if `value` is invalid."""
        if (key := key_of(value)) not in self.valid:
            check()
            self.valid.add(key)
            self.is_changed = True

    def result(self, name: str, key: str, work: Callable[[], T]) -> T:
        """For a result of the whole run."""
        if self.results.get(name, ("",))[0] != key:
            self.results[name], self.is_changed = (key, work()), True
        value: T = self.results[name][1]
        return value

    def save(self, present: Collection[str]) -> None:
        """Entries for files that are no longer `present` are dropped."""
        stamps, self.new_stamps = self.new_stamps, {}
        if len(self.valid) > _MAX_VALID:
            self.valid.clear()
        if gone := self.entries.keys() - present:
            self.entries = {path: entry for path, entry in self.entries.items() if path not in gone}
        if self._file and (self.is_changed or stamps or gone):
            with suppress(OSError):
                self._file.prepare()
                settled = self._file.settled(set(stamps.values()), self._started)
                for path, stamp in stamps.items():
                    if stamp in settled and path in self.entries:
                        self.entries[path] = (stamp, *self.entries[path][1:])
                if self.is_changed or settled or gone:
                    stored = {"entries": self.entries, "results": self.results, "valid": self.valid}
                    self._file.save(RESULTS, stored | {"origin": self._origin})
        self._started, self.is_changed = time.monotonic(), False
