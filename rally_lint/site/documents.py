"""What the reports know from the repository, gathered once for all pages."""

import time
from contextlib import suppress
from pathlib import Path

from rally_lint.errors import UnreadableError
from rally_lint.history.protected_text import ProtectedText
from rally_lint.lint.options import CheckOptions
from rally_lint.model.run import Run
from rally_lint.ops.check import check
from rally_lint.ops.project import open_project
from rally_lint.ops.threads import threads
from rally_lint.parse.document import Document, ParsedFile
from rally_lint.project.parsing import parse_file, parse_files
from rally_lint.results import Diagnostic
from rally_lint.site.thread_states import shown_threads


class Documents:
    """A configuration or base that cannot be used is reported on the pages, and does not stop them."""

    def __init__(self, folder: Path) -> None:
        self.made_at = time.time()
        self.project = project = open_project(folder)
        options = CheckOptions(despite_problems=True)
        self.faults = [problem.not_checked for problem in project.problems]
        catalog = project.settings.catalog
        self.report = check(project, [folder], options)
        under = f"{project.relative(folder)}/".removeprefix("/")
        paths = [path for path in project.layout.checked_files if path.startswith(under)]
        self.files = [parsed for parsed in parse_files(project, paths) if parsed.is_protocol]
        archived = sorted(
            path
            for path in project.listing.paths
            if path.startswith(under) and project.layout.classify(path).archive_of == "coord"
        )
        coord = [
            *self.files,
            *filter(None, (parse_file(project, path, catalog["coord"]) for path in reversed(archived))),
        ]
        self.runs: list[tuple[ParsedFile, Run]] = []
        self.protected_texts: list[ProtectedText] = []
        for parsed in coord:
            with suppress(UnreadableError):
                self.runs += [(parsed, Run(document)) for document in parsed.of_kind("coord")]
        for path in (
            path
            for path in paths
            if (guard := project.settings.layout.classify(path).protection) and guard.kind == "memory"
        ):
            with suppress(UnreadableError, FileNotFoundError):
                self.protected_texts.append(
                    ProtectedText(project.tree.source(path), catalog, "memory", parse_file(project, path))
                )
        self.findings: dict[str, list[Diagnostic]] = {}
        for found in self.report.diagnostics:
            self.findings.setdefault(found.path, []).append(found)
        self.threads = shown_threads(threads(project, options).states, under)
        self.commit = next(iter(project.git.heads()), None) if project.git else None

    def of_kind(self, *names: str) -> list[tuple[ParsedFile, Document]]:
        return [(parsed, one) for parsed in self.files for one in parsed.of_kind(*names) if not one.is_instruction]

    def changed_at(self, path: str) -> float | None:
        try:
            return (self.project.root / path).stat().st_mtime
        except OSError:
            return None
