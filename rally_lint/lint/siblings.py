"""Looks up what a file's rules need to know of other files."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from rally_lint import layout
from rally_lint.errors import UnreadableError
from rally_lint.lint.files import Files
from rally_lint.lint.packing import unpacked_turns
from rally_lint.lint.summary import FileSummary
from rally_lint.project.project import Project
from rally_lint.text.patterns import lazy
from rally_lint.text.spelling import words

if TYPE_CHECKING:
    from rally_lint.model.threads import ThreadFile, Turn
    from rally_lint.parse.document import ParsedFile

_AGENT_FILE = lazy(
    r"(?P<project>(?:.*/)?)\.(?:ai|claude|cursor|opencode)/agents?/(?:.*/)?(?P<name>[^/]+)\.md", re.IGNORECASE
)
_ESCAPE = lazy(r"\\[xuU][0-9a-fA-F]{2}")


class Siblings:
    """Each other file is read only if some rule needs it."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.files = Files(project)
        self._agents: dict[str, frozenset[str]] = {}
        self._in_folder: dict[str, dict[str, FileSummary]] = {}

    def agents(self, path: str, facts: FileSummary) -> frozenset[str] | None:
        """The agents of a command's own project, and of the projects above it."""
        if not facts.names_agent:
            return None
        folder = layout.project_folder(path)
        if folder not in self._agents:
            ours = (one for top, paths in self._agent_files.items() if folder.startswith(top) for one in paths)
            self._agents[folder] = frozenset(name for one in ours for name in self._agent_names(one))
        return self._agents[folder]

    @cached_property
    def _agent_files(self) -> dict[str, list[str]]:
        """By the folder of their project."""
        catalog, by_project = self.project.settings.catalog, dict[str, list[str]]()
        for path in self.project.listing.paths:
            if found := _AGENT_FILE.fullmatch(path) if "/agent" in path.lower() else None:
                by_project.setdefault(found["project"], []).append(path)
            elif catalog["agent"].team_schema or catalog["agent"].team_paths:
                by_project.setdefault("", []).extend([path] if catalog.kind_at(path) is catalog["agent"] else [])
        return {top: list(filter(layout.is_candidate, paths)) for top, paths in by_project.items()}

    def _agent_names(self, path: str) -> list[str]:
        def read() -> list[str]:
            parsed = self.files.parsed(path)
            agent = parsed and self.project.parsed_as(parsed, self.project.settings.catalog["agent"])
            return [document.root.string("name") for document in (agent.of_kind("agent") if agent else ())]

        if self.files.facts(path) is None:
            return []
        names = self.files.result(path, "agent", "names", read)
        return [path.rpartition("/")[2].rpartition(".")[0], *filter(None, names)]

    def thread_files(self, path: str, facts: FileSummary) -> dict[str, FileSummary]:
        """The files of a review's thread, when others could be part of it."""
        if not (facts.has_review and facts.links):
            return {}
        files, links, waiting = {path: facts}, set(), set(facts.links)
        while waiting:
            links.add(link := waiting.pop())
            for other, about in self._linked(link).items():
                files.setdefault(other, about)
                waiting.update(one for one in about.links if one not in links)
        return files

    def needs_search(self, facts: FileSummary) -> bool:
        """Whether a `Thread` field leads out of its folder, so that any file of the project could be in its thread."""
        links = facts.links if facts.has_review else ()
        return any(link.startswith("thread:") for link in links) or any(
            other.links != links for link in links for other in self._linked(link).values()
        )

    def thread(self, path: str, facts: FileSummary) -> "tuple[Turn, ...] | None":
        from rally_lint.model.threads import in_order

        files = self.thread_files(path, facts)
        return in_order(_unpacked(files)) if files else None

    def all_threads(self) -> "list[tuple[Turn, ...]]":
        from rally_lint.model.threads import grouped, in_order

        return [in_order(files) for files in grouped(_unpacked(self._in_threads(self.project.candidates)))]

    def remember(self, parsed: "ParsedFile") -> FileSummary:
        """From now on, this is the file."""
        path = parsed.source.path
        before = self.files.known(path)
        self.files.remember(parsed)
        facts = self.files.known(path)
        assert facts is not None
        if facts.links or (before and before.links):
            self._in_folder.clear()
            if before is None or before.links != facts.links:
                vars(self).pop("_by_field", None)
        return facts

    def _linked(self, link: str) -> dict[str, FileSummary]:
        sort, _, name = link.partition(":")
        if sort != "folder":
            return self._in_threads(self._by_field.get(link, []))
        if name not in self._in_folder:
            self._in_folder[name] = self._in_threads(filter(self.project.is_covered, self._by_folder.get(name, [])))
        return self._in_folder[name]

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        folders: dict[str, list[str]] = {}
        for path in self.project.listing.paths:
            if folder := layout.thread_folder(path):
                folders.setdefault(folder, []).append(path)
        return folders

    @cached_property
    def _by_field(self) -> dict[str, list[str]]:
        linked: dict[str, list[str]] = {}
        paths = filter(self._may_name_thread, self.project.candidates)
        for path, facts in self._in_threads(paths).items():
            for link in facts.links:
                linked.setdefault(link, []).append(path)
        return linked

    def _may_name_thread(self, path: str) -> bool:
        """It must never say no for a file that does, or a cached run would differ from a fresh one."""
        if self.files.known(path):
            return True
        try:
            text = self.project.source(path).text
        except (FileNotFoundError, UnreadableError):
            return False
        # A label's key ignores case, marks between its letters and compatibility forms, and strings have escapes.
        letters = "".join(words(text))
        return any(label in letters for label in self._thread_labels) or bool(_ESCAPE.search(text))

    @cached_property
    def _thread_labels(self) -> set[str]:
        shapes = (shape for kind in self.project.settings.catalog for shape in kind.shapes)
        return {
            "".join(words(key)) for shape in shapes for key, part in shape.by_label.items() if part.name == "Thread"
        }

    def _in_threads(self, paths: Iterable[str]) -> dict[str, FileSummary]:
        return {path: facts for path in paths if (facts := self.files.facts(path)) and facts.turns}


def _unpacked(files: dict[str, FileSummary]) -> "list[ThreadFile]":
    from rally_lint.model.threads import ThreadFile

    return [ThreadFile(path, frozenset(facts.links), unpacked_turns(facts.turns)) for path, facts in files.items()]
