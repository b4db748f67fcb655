"""Finds and reads the coord files of every worktree, as each one's configuration says.

Agents poll `status`, and the hook asks on every write. Loading a configuration or parsing a file costs more than the
rest, so both results are saved, and used for as long as the build, the configuration and the file are the same.
"""

import hashlib
import os
import posixpath
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from rally_lint.channel.data import Json
from rally_lint.conventions import loader
from rally_lint.coord import run_paths
from rally_lint.coord.checkouts import Checkouts
from rally_lint.coord.location import NATIVE_CHANNEL
from rally_lint.coord.run_state import ARCHIVE_FOLDER, RunState, live_path
from rally_lint.disk import files, scratch
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.own_files import CONFIG_FILE, PYPROJECT

if TYPE_CHECKING:
    from rally_lint.conventions.layout import Layout

# The project and the parser, for what no note has saved.
_READING = "rally_lint.ops.run_reading"
# Needed only for configured paths, a peer's path or a dirty file, so a usual poll does without it.
_LAYOUT = "rally_lint.coord.run_layout"


class _Configuration:
    """As much of one checkout's configuration as it takes to find its coord files. `saved` is empty if it has none."""

    def __init__(self, saved: Json) -> None:
        self._paths = saved.get("paths", [])
        # The team's own patterns for coord files.
        self.patterns: list[str] = saved.get("patterns", [])
        # Stands for all of the configuration.
        self.origin: str = saved.get("origin", "")
        # Whether it gives coord files labels or a schema of the team's own.
        self.changes_reading: bool = saved.get("changes_reading", False)
        self.problem: str | None = saved.get("problem")

    @cached_property
    def layout(self) -> "Layout":
        layout: Layout = _load(_LAYOUT).restored(self._paths)
        return layout

    def is_live_run(self, path: str) -> bool:
        return bool(_load(_LAYOUT).is_live_run(self.layout, path))

    def excludes(self, path: str) -> bool:
        return bool(self._paths and _load(_LAYOUT).is_excluded(self.layout, path))


class SavedRunFiles:
    def __init__(self, checkouts: Checkouts) -> None:
        self._checkouts = checkouts
        self._configurations: dict[Path, _Configuration] = {}
        self._paths: dict[Path, list[str]] = {}
        # What git has told of each checkout: its packages' folders of runs, and its configuration at the base.
        self._folders: dict[Path, set[str]] = {}
        self._at_base: dict[Path, _Configuration] = {}
        # What may have hidden a coord file.
        self._problems: dict[str, None] = {}

    @property
    def problems(self) -> list[str]:
        return list(self._problems)

    @property
    def configuration_problem(self) -> str | None:
        """Why the caller's own configuration cannot be used."""
        return self._configuration(self._checkouts.root).problem

    def require_configuration(self) -> None:
        if self.configuration_problem:
            raise RallyError(self.configuration_problem)

    def has_usual_runs(self, checkout: Path) -> bool:
        """Whether its configuration gives coord files no other place, label or schema."""
        configuration = self._configuration(checkout)
        return not configuration.changes_reading and set(configuration.patterns) <= set(loader.usual_paths("coord"))

    def origin_of(self, checkout: Path) -> str:
        return self._configuration(checkout).origin

    def look_also(self, checkout: Path, folders: set[str], base_configuration: Json | None) -> None:
        self._folders[checkout] = folders
        if base_configuration is not None:
            self._at_base[checkout] = _Configuration(base_configuration)
        self._paths.pop(checkout, None)

    def archives_in(self, checkout: Path, candidates: Iterable[str]) -> list[str]:
        """Those beside the usual folders, and those of `candidates` that were closed at a configured path."""
        found = self._in_usual_folders(checkout, f"/{ARCHIVE_FOLDER}")
        configurations = [one for one in self._configurations_for(checkout) if one.patterns]
        if not configurations:
            return sorted(found)
        for path in candidates:
            if live_path(path) == path or run_paths.package_of(path) or not os.path.lexists(checkout / path):
                continue
            if any(configuration.is_live_run(live_path(path)) for configuration in configurations):
                found.add(path)
        return sorted(found)

    def paths_in(self, checkout: Path) -> list[str]:
        if checkout not in self._paths:
            self._paths[checkout] = self._find_paths(checkout)
        return self._paths[checkout]

    def _configurations_for(self, checkout: Path) -> list[_Configuration]:
        """Its own, the caller's and its base's, since a branch may be older or newer than a change of path."""
        configurations = [self._configuration(checkout), self._configuration(self._checkouts.root)]
        if checkout in self._at_base:
            configurations.append(self._at_base[checkout])
        return list({one.origin: one for one in configurations}.values())

    def _in_usual_folders(self, checkout: Path, beneath: str = "") -> set[str]:
        found: set[str] = set()
        for folder in sorted({*run_paths.usual_folders(), *self._folders.get(checkout, ())}):
            with self._noting_failure(checkout):
                found.update(run_paths.runs_in(checkout, folder + beneath))
        # As for the gate, a package's runs are left out once the base excludes them too. They may be examples.
        own = self._configuration(checkout)
        now_and_at_base = (own, self._at_base.get(checkout, own))
        in_packages = filter(run_paths.package_of, found)
        return found - {path for path in in_packages if all(one.excludes(path) for one in now_and_at_base)}

    def _find_paths(self, checkout: Path) -> list[str]:
        found = self._in_usual_folders(checkout)
        for configuration in self._configurations_for(checkout):
            for pattern in configuration.patterns:
                with self._noting_failure(checkout):
                    near = _paths_near(checkout, pattern)
                    found.update(filter(configuration.is_live_run, near))
        return sorted(found)

    def state_of(self, file: Path) -> RunState:
        try:
            content = files.read_bytes(*self._checkouts.split(file))
        except FileNotFoundError:
            return RunState(problem="it has just been moved")
        except UnreadableError as error:
            return RunState(problem=error.reason)
        checkout = self.checkout_that_configures(file)
        key = f"run {file} {checkout}"
        version = [self._configuration(checkout).origin, hashlib.sha256(content).hexdigest()]
        saved = scratch.recall(key)
        if saved and saved["version"] == version:
            return RunState.from_json(saved["state"])
        origin, state = reading().read_run(checkout, content)
        scratch.remember(key, {"version": [origin, version[1]], "state": state})
        return RunState(*state)

    def checkout_that_configures(self, file: Path) -> Path:
        """A coord file is read with its own checkout's labels or, if that has none, with the caller's."""
        checkout = self._checkouts.holding(file)
        if checkout and self._configuration(checkout).changes_reading:
            return checkout
        return self._checkouts.root

    def is_everyones(self, path: str) -> bool:
        """Whether all agents write the file as they work, as they do a handoff, the memory or a tool's own state."""
        about = self._configuration(self._checkouts.root).layout.classify(path)
        is_a_tools_state = _is_in_own_folder(path) and about.project is None
        return is_a_tools_state or not about.needs_review

    def is_protocols(self, path: str) -> bool:
        """Whether the file is part of the protocol, and not of the work."""
        if _is_in_own_folder(path):
            return True
        return self._configuration(self._checkouts.root).layout.classify(path).role is not None

    @contextmanager
    def _noting_failure(self, checkout: Path) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._problems[f"{error.filename} cannot be read ({error.strerror})"] = None
        except RallyError as error:
            self._problems[f"the coord files of {checkout} could not be listed: {error}"] = None

    def _configuration(self, checkout: Path) -> _Configuration:
        if checkout not in self._configurations:
            configuration = self._configurations[checkout] = _configuration_of(checkout)
            # The caller's own is in `configuration_problem`.
            if configuration.problem and checkout != self._checkouts.root:
                problem = f"the configuration of {checkout}, which may name coord files: {configuration.problem}"
                self._problems[problem] = None
        return self._configurations[checkout]


def writable_path(checkouts: Checkouts, file: Path) -> str:
    """The real location of a coord file that is about to be made. Raises `RallyError` if it is outside its checkout."""
    checkout, path = checkouts.split(file)
    try:
        return files.resolve_inside(checkout, path)
    except UnreadableError as error:
        raise RallyError(f"{posixpath.dirname(path) or path} was not written, because {error.reason}.") from None


def reading() -> ModuleType:
    return _load(_READING)


def _load(module: str) -> ModuleType:
    """The one place in coordination that loads late."""
    return import_module(module)


def _paths_near(checkout: Path, pattern: str) -> Iterable[str]:
    if run_paths.may_be_anywhere(pattern):
        # Only git can pass over the ignored folders, which may be huge.
        return list(reading().all_paths(checkout))
    return run_paths.paths_near(checkout, pattern)


def _is_in_own_folder(path: str) -> bool:
    return not {*loader.own_folders(), NATIVE_CHANNEL}.isdisjoint(path.lower().split("/"))


def _configuration_of(checkout: Path) -> _Configuration:
    digests = {name: run_paths.digest_of(checkout, name) for name in (CONFIG_FILE, PYPROJECT)}
    if not any(digests.values()):
        return _Configuration({})
    key = f"coord configuration {checkout}"
    saved = scratch.recall(key)
    if not saved or any(run_paths.digest_of(checkout, name) != digest for name, digest in saved["read"].items()):
        saved = reading().read_configuration(checkout)
        # The digests from before the loading win, so that an edit in between is noticed next time.
        saved["read"] |= digests
        scratch.remember(key, saved)
    return _Configuration(saved)
