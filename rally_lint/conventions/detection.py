"""Finds the conventions that a project follows, and fits each to the project."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple

from rally_lint.conventions import loader
from rally_lint.conventions.loader import Convention
from rally_lint.conventions.path_patterns import ConventionPattern
from rally_lint.conventions.protection import Guard
from rally_lint.conventions.roles import is_skipped_everywhere

# Gives a file's text by its path, or nothing if it cannot be read.
ReadText = Callable[[str], str]


class Choice(NamedTuple):
    """What a team's configuration says of conventions."""

    # The names of the built-in ones that apply. None leaves that to detection.
    pinned: tuple[str, ...] | None = None
    # The team's own, which always apply.
    custom: tuple[Convention, ...] = ()
    # The names of those whose logs are guarded. They apply even when their files are gone.
    guarded: tuple[str, ...] = ()

    @property
    def guarded_but_left_out(self) -> list[str]:
        if self.pinned is None:
            return []
        names = {one["name"] for one in self.candidates}
        return [name for name in self.guarded if name not in names]

    @property
    def candidates(self) -> list[Convention]:
        """All that could apply, in the order in which they claim a path."""
        others = [one for one in loader.built_in() if not one.get("is-protocol")]
        if self.pinned is not None:
            others = [one for one in others if one["name"] in self.pinned]
        return [*loader.always_on(), *self.custom, *others]


def detected(choice: Choice, paths: Collection[str], read: ReadText) -> list[Convention]:
    """The result holds all that classifying a path depends on, so it can go into a cache's key."""
    search = _Search(paths)
    found = []
    for convention in choice.candidates:
        is_pinned = convention["name"] in (*(choice.pinned or ()), *choice.guarded)
        if is_pinned or "detect" not in convention or any(map(search.has, convention["detect"])):
            found.append(_fitted(convention, search, read))
    return [_with_logs_guarded(one) if one["name"] in choice.guarded else one for one in found]


def _with_logs_guarded(convention: Convention) -> Convention:
    """A protection that an item names for itself stays."""
    guard = {"protection": Guard.LOG.value}
    files = [guard | entry if entry.get("role") == "log" else entry for entry in convention["files"]]
    return convention | {"files": files}


class _Search:
    def __init__(self, paths: Collection[str]) -> None:
        self._paths = paths
        # One search of all the names rules out most patterns.
        self._all_names = "\n".join(paths).lower()

    def matching(self, text: str) -> Iterator[str]:
        pattern = ConventionPattern(text)
        if not pattern.has_keyword(self._all_names):
            return
        for path in self._paths:
            lowered = path.lower()
            if pattern.has_keyword(lowered) and pattern.matches(path) and not is_skipped_everywhere(lowered):
                yield path

    def folders_with(self, names: list[str]) -> set[str]:
        return {posixpath.dirname(path) for name in names for path in self.matching(name)}

    def has(self, sign: str | dict[str, Any]) -> bool:
        if isinstance(sign, str):
            return any(self.matching(sign))
        folders = self.folders_with([sign["path"]])
        return bool(folders) and not folders.isdisjoint(self.folders_with(sign["beside"]))


def _fitted(convention: Convention, search: _Search, read: ReadText) -> Convention:
    files = []
    for entry in convention["files"]:
        if "needs" in entry and not any(map(search.has, entry["needs"])):
            continue
        if "beside" in entry:
            entry = entry | {"in-folders": sorted(search.folders_with(entry["beside"]))}
        files.append(entry)
    traits, moved = dict(convention.get("traits", {})), []
    for setting in convention.get("reads", ()):
        for path in sorted(search.matching(setting["file"])):
            value = re.search(setting["pattern"], read(path), re.MULTILINE)
            if value and setting["sets"] == "folder":
                moved += _moved(files, posixpath.join(posixpath.dirname(path), value[1].strip()))
            elif value:
                traits[setting["sets"]] = value[1].strip()
    return convention | {"files": moved + files, "traits": traits}


def _moved(files: list[dict[str, Any]], folder: str) -> list[dict[str, Any]]:
    """The same entries, with `folder` in place of the first folder of each path."""
    folder = posixpath.normpath(folder)
    if re.search(r"[*{}\[]", folder):
        return []
    return [entry | {"path": f"/{folder}/{entry['path'].partition('/')[2]}"} for entry in files]
