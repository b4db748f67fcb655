"""Finds what the files beside a record say of it. It parses nothing, since a run that the cache answers asks too."""

import posixpath
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from rally_lint.errors import UnreadableError
from rally_lint.lint.summary import NO_NEIGHBOURS, PackedNeighbours
from rally_lint.project.project import Project
from rally_lint.text.checkboxes import has_tick
from rally_lint.text.patterns import lazy

# `0007`, and also `0007.1` or `0007b`, which are ids of their own.
_FILE_NUMBER = lazy(r"(?i)(?:[a-z]+[-_]?)?(?P<number>\d{1,6})(?P<rest>(?:[-._]\d+(?![^\W_]))*[a-z]?)[-_. ]")
_YEAR = lazy(r"(?:19|20)\d\d")
_COMPANION = lazy(
    r"(?i)[-_.](?:addendum|amendment|appendix|annex|supplement)|(?:\d|implementation)[-_.](?:summary|notes|review|plan)(?:[-_]v?\d)?$"
)
_REPORT = lazy(r"report|outcome|summary|retro|notes|verif|result|status")
_ID_FIELD = lazy(r"\A---[ \t]*\n(?:(?!---).*\n){0,60}?id:[ \t]*[\"']?([\w.-]+)")
_STATUS_LINE = lazy(r"(?m)^[ \t]+[\"']?(\d[\w.-]*)[\"']?:[ \t]*[\"']?(\w[\w -]*)")
_DONE_FIELD = lazy(r"\nstatus:[ \t]*[\"']?[Dd]one\b")
# With so many finished tasks that have no tick, the owner does not use the boxes.
_FEWEST_FOR_A_HABIT = 10
_UNTICKED_FOR_EACH_TICKED = 3
_OPENING = 1000


class NeighbourFiles:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.layout = project.settings.layout
        self._ids: dict[str, dict[str, str]] = {}
        self._paths_by_id: dict[tuple[str, str], list[str]] = {}
        self._statuses: dict[str, dict[str, str]] = {}
        self._has_tick: dict[str, bool] = {}
        self._seldom_ticked: dict[str, bool] = {}

    def of(self, path: str) -> PackedNeighbours:
        traits = self.layout.classify(path).traits
        if not traits:
            return NO_NEIGHBOURS
        own_id, same_id, status, has_begun, is_seldom_ticked, has_report = NO_NEIGHBOURS
        if "id" in traits:
            own_id, same_id = self._id_and_others(path, _scope_of(path, traits))
        if "status-file" in traits:
            status = self._statuses_in(_beside(path, traits["status-file"])).get(_stem(path), "")
        if "work-file" in traits:
            has_begun = self._is_ticked(_beside(path, traits["work-file"]))
        if traits.get("id") == "front-matter":
            is_seldom_ticked = self._is_seldom_ticked(_scope_of(path, traits))
        if traits.get("finished-by-place"):
            has_report = posixpath.dirname(path) in self._folders_with_a_report
        return own_id, same_id, status, has_begun, is_seldom_ticked, has_report

    def note_edit(self, path: str) -> None:
        """A file's text has been replaced."""
        traits = self.layout.classify(path).traits
        if "id" in traits:
            self._ids.pop(_scope_of(path, traits), None)
            self._seldom_ticked.pop(_scope_of(path, traits), None)
        self._has_tick.pop(path, None)

    def _id_and_others(self, path: str, scope: str) -> tuple[str, tuple[str, ...]]:
        if scope not in self._ids:
            self._read_ids(scope)
        own_id = self._ids[scope].get(path, "")
        others = [other for other in self._paths_by_id.get((scope, _plain(own_id)), ()) if other != path]
        if self.layout.classify(path).traits["id"] == "file-number":
            others = [
                other for other in others if not (_is_one_record(path, other) or self._name_each_other(path, other))
            ]
        if own_id and others:
            return own_id, tuple(others)
        return "", ()

    def _name_each_other(self, path: str, other: str) -> bool:
        """A review or a sequel opens by naming its record. Two that took one number know nothing of each other."""
        pairs = ((path, other), (other, path))
        return any(posixpath.basename(named) in self._text(one)[:_OPENING] for one, named in pairs)

    def _read_ids(self, scope: str) -> None:
        self._ids[scope] = {path: self._id_of(path) for path in self._by_scope.get(scope, ())}
        by_id: dict[tuple[str, str], list[str]] = {}
        for path, found in self._ids[scope].items():
            if found:
                by_id.setdefault((scope, _plain(found)), []).append(path)
        self._paths_by_id |= by_id

    @cached_property
    def _by_scope(self) -> dict[str, list[str]]:
        scopes: dict[str, list[str]] = {}
        for path in self.project.layout.checked_files:
            traits = self.layout.classify(path).traits
            if "id" in traits:
                scopes.setdefault(_scope_of(path, traits), []).append(path)
        return scopes

    @cached_property
    def _folders_with_a_report(self) -> set[str]:
        return {posixpath.dirname(path) for path in self.project.layout.checked_files if _REPORT.search(_stem(path))}

    def _id_of(self, path: str) -> str:
        if self.layout.classify(path).traits["id"] == "front-matter":
            field = _ID_FIELD.match(self._text(path))
            return field[1] if field else ""
        found = _FILE_NUMBER.match(posixpath.basename(path))
        # A name may start with a date, and an index or a guide is often number 0.
        if (
            found is None
            or _YEAR.fullmatch(found["number"])
            or not int(found["number"])
            or _COMPANION.search(_stem(path))
        ):
            return ""
        return found["number"] + found["rest"]

    def _statuses_in(self, path: str) -> dict[str, str]:
        """By the name of a story, which starts with its number. Epics and retrospectives have other keys."""
        if path not in self._statuses:
            self._statuses[path] = {key.lower(): value.strip() for key, value in _STATUS_LINE.findall(self._text(path))}
        return self._statuses[path]

    def _is_ticked(self, path: str) -> bool:
        if path not in self._has_tick:
            self._has_tick[path] = has_tick(self._text(path))
        return self._has_tick[path]

    def _is_seldom_ticked(self, scope: str) -> bool:
        if scope not in self._seldom_ticked:
            done = [text for text in map(self._text, self._by_scope.get(scope, ())) if _DONE_FIELD.search(text)]
            ticked = sum(map(has_tick, done))
            unticked = sum("- [ ]" in text and not has_tick(text) for text in done)
            self._seldom_ticked[scope] = unticked >= max(_FEWEST_FOR_A_HABIT, _UNTICKED_FOR_EACH_TICKED * ticked)
        return self._seldom_ticked[scope]

    def _text(self, path: str) -> str:
        """The path may be in any letter case."""
        if path not in self.project.listing.paths:
            path = self._by_lower_case.get(path.lower(), "")
        try:
            return self.project.tree.source(path).text if path else ""
        except (FileNotFoundError, UnreadableError):
            return ""

    @cached_property
    def _by_lower_case(self) -> dict[str, str]:
        return {path.lower(): path for path in sorted(self.project.listing.paths)}


def _scope_of(path: str, traits: Mapping[str, Any]) -> str:
    """Stands for the folders within which an id must be unique."""
    folder = posixpath.dirname(path)
    above, name = posixpath.split(folder)
    return f"{above}/*" if name.lower() in traits.get("id-folders", ()) else folder


def _is_one_record(path: str, other: str) -> bool:
    """A translation or an attachment has the record's name, and more."""
    shorter, longer = sorted((_stem(path), _stem(other)), key=len)
    return longer.startswith(shorter) or _without_language(shorter) == _without_language(longer)


def _without_language(stem: str) -> str:
    name, dot, ending = stem.rpartition(".")
    return name if dot and len(ending.partition("-")[0]) == 2 and ending[:2].isalpha() else stem


def _plain(record_id: str) -> str:
    return record_id.lower().lstrip("0")


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0].lower()


def _beside(path: str, name: str) -> str:
    return posixpath.join(posixpath.dirname(path), name)
