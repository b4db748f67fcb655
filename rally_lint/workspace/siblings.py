"""Looks up what a file's rules need to know of other files."""

import re
from collections.abc import Iterator
from functools import cached_property

from rally_lint import layout
from rally_lint.errors import UnreadableError
from rally_lint.model.threads import ThreadFile, Turn, grouped, in_order, thread_file
from rally_lint.parse.document import ParsedFile
from rally_lint.workspace.project import Project

_AGENT_FILE = re.compile(
    r"(?P<project>(?:.*/)?)\.(?:ai|claude|cursor|opencode)/agents?/(?:.*/)?(?P<name>[^/]+)\.md", re.IGNORECASE
)
_THREAD_LABEL = re.compile(
    r"^[\W\d_]{0,16}thread\b|[|·•][\W_]{0,8}thread\b|\\n\W{0,8}thread\b", re.IGNORECASE | re.MULTILINE
)


class Siblings:
    """Each other file is read only if some rule needs it, and then once."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._thread_files: dict[str, ThreadFile | None] = {}
        self._agents: dict[str, frozenset[str]] = {}

    def agents(self, parsed: ParsedFile) -> frozenset[str] | None:
        """The agents of a command's own project, and of the projects above it."""
        if not any(command.root.string("agent") for command in parsed.of_kind("command")):
            return None
        folder = layout.project_folder(parsed.source.path)
        if folder not in self._agents:
            self._agents[folder] = frozenset(self._agent_names(folder))
        return self._agents[folder]

    def _agent_names(self, folder: str) -> Iterator[str]:
        catalog = self.project.settings.catalog
        for path in filter(layout.is_candidate, self.project.listing.paths):
            found = _AGENT_FILE.fullmatch(path)
            is_ours = folder.startswith(found["project"]) if found else catalog.kind_at(path) is catalog["agent"]
            if is_ours and (agent := self.project.parse(path, catalog["agent"])):
                yield path.rpartition("/")[2].rpartition(".")[0]
                yield from filter(None, (document.root.string("name") for document in agent.of_kind("agent")))

    def thread(self, parsed: ParsedFile) -> tuple[Turn, ...] | None:
        own = thread_file(parsed) if parsed.of_kind("review") else None
        if own is None or not own.links:
            return None
        files, links, waiting = {own.path: own}, set(), set(own.links)
        while waiting:
            links.add(link := waiting.pop())
            for file in self._linked(link):
                files.setdefault(file.path, file)
                waiting |= file.links - links
        return in_order(list(files.values()))

    def all_threads(self) -> list[tuple[Turn, ...]]:
        return [in_order(files) for files in grouped(self._files(self.project.candidates))]

    def remember(self, parsed: ParsedFile) -> None:
        path, file = parsed.source.path, thread_file(parsed)
        if path in self._thread_files and file != self._thread_files[path]:
            vars(self).pop("_by_field", None)
        self._thread_files[path] = file

    def _linked(self, link: str) -> list[ThreadFile]:
        sort, _, name = link.partition(":")
        return self._files(self._by_folder.get(name, [])) if sort == "folder" else self._by_field.get(link, [])

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        folders: dict[str, list[str]] = {}
        for path in self.project.candidates:
            if folder := layout.thread_folder(path):
                folders.setdefault(folder, []).append(path)
        return folders

    @cached_property
    def _by_field(self) -> dict[str, list[ThreadFile]]:
        linked: dict[str, list[ThreadFile]] = {}
        for file in self._files([path for path in self.project.candidates if self._may_name_thread(path)]):
            for link in file.links:
                linked.setdefault(link, []).append(file)
        return linked

    def _may_name_thread(self, path: str) -> bool:
        if path in self._thread_files or any(kind.aliases for kind in self.project.settings.catalog):
            return True
        try:
            return bool(_THREAD_LABEL.search(self.project.source(path).text))
        except (FileNotFoundError, UnreadableError):
            return False

    def _files(self, paths: list[str]) -> list[ThreadFile]:
        for parsed in self.project.parse_all(path for path in paths if path not in self._thread_files):
            self.remember(parsed)
        return [file for path in paths if (file := self._thread_files.get(path))]
