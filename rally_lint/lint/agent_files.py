"""Finds the agents that a project defines, which its commands may name."""

import re
from functools import cached_property

from rally_lint.hosts.catalog import agent_folders
from rally_lint.lint import uncached
from rally_lint.lint.files import Files


class AgentFiles:
    def __init__(self, files: Files) -> None:
        self.files = files
        self.project = files.project
        self.layout = files.project.settings.layout
        self._names_by_project: dict[str, frozenset[str]] = {}

    def names_for(self, command: str) -> frozenset[str]:
        """The agents of a command's own project, and of the projects above it."""
        own = self.layout.classify(command).project or ""
        if own not in self._names_by_project:
            paths = (path for folder, paths in self._by_project.items() if own.startswith(folder) for path in paths)
            self._names_by_project[own] = frozenset(name for path in paths for name in self._names_of(path))
        return self._names_by_project[own]

    @cached_property
    def _by_project(self) -> dict[str, list[str]]:
        homes = "|".join(re.escape(folder) for folder in (self.layout.home().removesuffix("/"), *agent_folders()))
        in_agents_folder = re.compile(rf"(?P<project>(?:.*/)?)(?:{homes})/agents?/.*\.md", re.IGNORECASE)
        by_project: dict[str, list[str]] = {}
        for path in self.project.listing.paths:
            about = self.layout.classify(path)
            if not about.is_readable:
                continue
            if found := in_agents_folder.fullmatch(path):
                by_project.setdefault(found["project"], []).append(path)
            elif about.kind == "agent":
                by_project.setdefault("", []).append(path)
        return by_project

    def _names_of(self, path: str) -> list[str]:
        """An agent is known by its file's name, and by the name that it gives itself."""

        def own_names() -> list[str]:
            parsed = self.files.parsed(path)
            return uncached.summaries.agent_names(self.project, parsed) if parsed else []

        if self.files.summary(path) is None:
            return []
        file_name = path.rpartition("/")[2].rpartition(".")[0]
        return [file_name, *filter(None, self.files.result(path, "agent", "names", own_names))]
