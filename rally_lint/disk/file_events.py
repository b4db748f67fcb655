"""The one module that uses `watchfiles`. It is slow to import, so it is loaded when watching starts."""

import os
import sys
import time
from collections.abc import Collection, Generator
from contextlib import suppress
from typing import NamedTuple

# `FileEvents.take` returns after this long if nothing happens.
_QUIET_MS = 100
# Changes are gathered until they pause, but for no longer than this.
_GATHER_MS = 400
_POLL_MS = 500
# Polling compares times in whole seconds, so it misses a second write that comes soon after the first.
_FOLLOW_UP_SECONDS = 2


class FileEvent(NamedTuple):
    path: str
    # It was made or removed, and not merely written to.
    came_or_went: bool


class FileEvents:
    """What happens to the entries of some folders, from the moment that it is made.

    Raises `FileNotFoundError` if one of the folders has gone.
    """

    def __init__(self, folders: Collection[str]) -> None:
        self._folders = folders
        # For each file that changed a moment ago, when that was and its stat then.
        self._recent: dict[str, tuple[float, object]] = {}
        try:
            self._start(must_poll=False)
        except FileNotFoundError:
            raise
        except (OSError, RuntimeError):
            # The system has no watches left.
            self._start(must_poll=True)

    def _start(self, *, must_poll: bool) -> None:
        self._batches = _batches(self._folders, must_poll=must_poll)
        # Nothing is watched until the first batch is asked for.
        next(self._batches)

    def take(self) -> set[FileEvent] | None:
        """The events since the last call. None if some were lost, and then it must be replaced."""
        try:
            events = next(self._batches)
        except (OSError, RuntimeError, StopIteration):
            return None
        events |= self._written_again()
        for event in events:
            self._recent[event.path] = (time.monotonic(), _stat(event.path))
        return events

    def close(self) -> None:
        self._batches.close()

    def _written_again(self) -> set[FileEvent]:
        events = set()
        for path, (when, stat) in list(self._recent.items()):
            if _stat(path) != stat:
                events.add(FileEvent(path, came_or_went=False))
            if time.monotonic() - when > _FOLLOW_UP_SECONDS:
                del self._recent[path]
        return events


def _stat(path: str) -> object:
    with suppress(OSError):
        found = os.stat(path)
        return found.st_mtime_ns, found.st_size
    return None


def _batches(folders: Collection[str], *, must_poll: bool) -> Generator[set[FileEvent], None, None]:
    import watchfiles

    # Linux pays for each folder of a tree, so it gets only those that matter. Other systems pay for each tree.
    whole_trees = sys.platform != "linux" and not must_poll
    watched = list(folders)
    if whole_trees:
        watched = [folder for folder in folders if os.path.dirname(folder) not in folders or os.path.islink(folder)]
    batches = watchfiles.watch(
        *watched,
        watch_filter=None,
        recursive=whole_trees,
        debounce=_GATHER_MS,
        rust_timeout=_QUIET_MS,
        yield_on_timeout=True,
        # None leaves the choice to watchfiles, which polls under WSL or if WATCHFILES_FORCE_POLLING is set.
        force_polling=True if must_poll else None,
        poll_delay_ms=_POLL_MS,
    )
    for batch in batches:
        yield {
            FileEvent(path, came_or_went=change != watchfiles.Change.modified)
            for change, path in batch
            if path in folders or os.path.dirname(path) in folders
        }
