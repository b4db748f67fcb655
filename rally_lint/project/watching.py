"""Tells when a project's files, its git state or its channel have changed."""

import os
import time
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

from rally_lint.conventions import loader
from rally_lint.disk.file_events import FileEvent, FileEvents
from rally_lint.errors import RallyError
from rally_lint.own_files import BASELINE, CACHE_FOLDER, CONFIG_FILE, PYPROJECT, STATE_FOLDER
from rally_lint.project import clock
from rally_lint.project.project import Project
from rally_lint.project.watched_folders import watched_folders

# What is read from the top of git's folder. Its objects, logs and locks are passed over.
_GIT_STATE = ("HEAD", "MERGE_HEAD", "index", "packed-refs", "shallow", "config", "refs", "reftable", "info")
# An edit of one of these can change which folders matter.
_CHOOSE_FOLDERS = (".git", ".gitignore", "exclude", CONFIG_FILE, PYPROJECT)


class Changed(Enum):
    # A file that could hold a document, the configuration or the baseline.
    DOCUMENTS = auto()
    # Anything else that a finding can depend on: other files, git's state and the date.
    SURROUNDINGS = auto()
    CHANNEL = auto()


class Watcher:
    """Make it before the project is read. Then `wait` reports whatever changes while the caller is busy.

    `channel` is the folder of a channel to watch too.
    """

    def __init__(self, project: Project, channel: str | None = None) -> None:
        self._root = project.root
        self._channel = channel
        self._today = clock.utc_today()
        self._events: FileEvents | None = None
        self._start()

    def wait(self, seconds: float) -> frozenset[Changed]:
        """What has changed since the last call. It is empty if nothing does within about that many seconds."""
        deadline = time.monotonic() + seconds
        changes = self._take()
        while not changes and time.monotonic() < deadline:
            changes = self._take()
        return frozenset(changes)

    def close(self) -> None:
        if self._events:
            self._events.close()
        self._events = None

    def _start(self) -> None:
        self.close()
        self._project = Project(self._root)
        self._folders = watched_folders(self._project, self._channel)
        self._is_ignored: dict[str, bool] = {}
        with suppress(FileNotFoundError):
            self._events = FileEvents(self._folders.all)
        # A folder that was made in the meantime has no watch.
        if watched_folders(Project(self._root), self._channel) != self._folders:
            self.close()

    def _take(self) -> set[Changed]:
        events = self._events.take() if self._events else None
        if events is None:
            self._start()
            return {Changed.SURROUNDINGS}
        self._look_up_ignored(events)
        changes, must_restart = set(), False
        for event in events:
            change = self._meaning_of(event)
            if change is None:
                continue
            changes.add(change)
            if self._changes_folders(event):
                must_restart = True
        if must_restart:
            self._start()
            # This stands for what happened while nothing was watched.
            changes.add(Changed.SURROUNDINGS)
        if self._today != clock.utc_today():
            self._today = clock.utc_today()
            changes.add(Changed.SURROUNDINGS)
        return changes

    def _meaning_of(self, event: FileEvent) -> Changed | None:
        folder, name = os.path.split(event.path)
        if not event.came_or_went and os.path.isdir(event.path):
            return None
        if folder in self._folders.channel or event.path == self._channel:
            return Changed.CHANNEL
        if folder in self._folders.git:
            return Changed.SURROUNDINGS if self._is_git_state(folder, name) else None
        if folder in self._folders.files:
            return self._meaning_of_file(self._relative(event))
        return None

    def _is_git_state(self, folder: str, name: str) -> bool:
        if name.endswith(".lock"):
            return False
        is_top = os.path.dirname(folder) not in self._folders.git
        return self._project.git is None or not is_top or name in _GIT_STATE

    def _meaning_of_file(self, path: str) -> Changed | None:
        if path in (CACHE_FOLDER, STATE_FOLDER, loader.channel_folder()):
            return None
        if path in (CONFIG_FILE, PYPROJECT, BASELINE):
            return Changed.DOCUMENTS
        if self._is_ignored.get(path) and not self._is_read_although_ignored(path):
            return None
        if self._project.configuration.layout.classify(path).is_readable:
            return Changed.DOCUMENTS
        return Changed.SURROUNDINGS

    def _is_read_although_ignored(self, path: str) -> bool:
        names = path.lower().split("/")
        if names[-1] in _CHOOSE_FOLDERS or any(folder in names for folder in loader.own_folders()):
            return True
        layout = self._project.configuration.layout
        if os.path.isdir(self._root / path):
            return layout.is_configured_within(f"{path}/")
        # A team's own schema is read from wherever the configuration says.
        return layout.is_configured(path) or path in self._project.working_tree.asked_about

    def _look_up_ignored(self, events: set[FileEvent]) -> None:
        """Git is asked once about each path, so that a log which keeps growing costs nothing."""
        paths = {self._relative(event) for event in events if os.path.dirname(event.path) in self._folders.files}
        unknown = sorted(paths - self._is_ignored.keys())
        if unknown and self._project.git:
            with suppress(RallyError, OSError):
                ignored = self._project.git.ignores(unknown)
                self._is_ignored |= {path: path in ignored for path in unknown}

    def _changes_folders(self, event: FileEvent) -> bool:
        folder, name = os.path.split(event.path)
        is_becoming_repository = self._project.git is None and folder in self._folders.git
        if is_becoming_repository or name in _CHOOSE_FOLDERS:
            return True
        return event.path in self._folders.all or os.path.isdir(event.path)

    def _relative(self, event: FileEvent) -> str:
        return Path(event.path).relative_to(self._root).as_posix()
