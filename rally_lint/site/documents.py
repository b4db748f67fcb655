"""What the reports know from the repository, gathered once for all pages."""

import time
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from rally_lint import layout
from rally_lint.conventions.protection import guard_of
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.history.protected_text import ProtectedText
from rally_lint.kinds.catalog import Kind
from rally_lint.lint.run import LintRun, Options
from rally_lint.model.run import Run
from rally_lint.parse.document import Document, ParsedFile
from rally_lint.project.project import Project
from rally_lint.results import Diagnostic, Report
from rally_lint.settings import Settings
from rally_lint.site.thread_states import ThreadStates


class _RememberingProject(Project):
    """The linter and the reports read the same files."""

    @cached_property
    def _parsed(self) -> dict[tuple[str, Kind | None], ParsedFile | None]:
        return {}

    def parse(self, path: str, kind: Kind | None = None) -> ParsedFile | None:
        if (path, kind) not in self._parsed:
            self._parsed[path, kind] = super().parse(path, kind)
        return self._parsed[path, kind]


class Documents:
    """A configuration or base that cannot be used is reported on the pages, and does not stop them."""

    def __init__(self, folder: Path) -> None:
        self.made_at = time.time()
        self.project = project = _RememberingProject.around(folder)
        self.faults: list[str] = []
        try:
            catalog = project.settings.catalog
        except RallyError as error:
            self.faults.append(f"the configuration, so the defaults were used ({error})")
            project.settings = Settings()
            catalog = project.settings.catalog
        session, self.report = self._checked(folder)
        under = f"{project.relative(folder)}/".removeprefix("/")
        paths = [path for path in project.candidates if path.startswith(under)]
        self.files = [parsed for parsed in project.parse_all(paths) if parsed.is_protocol]
        archived = sorted(
            path for path in project.listing.paths if path.startswith(under) and layout.is_archived_run(path)
        )
        coord = [*self.files, *filter(None, (project.parse(path, catalog["coord"]) for path in reversed(archived)))]
        self.runs: list[tuple[ParsedFile, Run]] = []
        self.protected_texts: list[ProtectedText] = []
        for parsed in coord:
            with suppress(UnreadableError):
                self.runs += [(parsed, Run(document)) for document in parsed.of_kind("coord")]
        for path in (path for path in paths if (guard := guard_of(path, project.settings)) and guard.kind == "memory"):
            with suppress(UnreadableError, FileNotFoundError):
                self.protected_texts.append(ProtectedText(project.source(path), catalog, "memory", project.parse(path)))
        self.findings: dict[str, list[Diagnostic]] = {}
        for found in self.report.diagnostics:
            self.findings.setdefault(found.path, []).append(found)
        self.threads = ThreadStates(session, self.files, self.findings).all()
        self.commit = next(iter(project.git.heads()), None) if project.git else None

    def _checked(self, folder: Path) -> tuple[LintRun, Report]:
        try:
            session = LintRun(self.project, Options())
            report = session.check([folder])
        except RallyError as error:
            self.faults.append(f"history and the baseline ({error})")
            session = LintRun(
                self.project,
                Options(base="HEAD" if self.project.git and self.project.git.heads() else None, no_baseline=True),
            )
            report = session.check([folder])
        return session, replace(report, not_checked=(*self.faults, *report.not_checked))

    def of_kind(self, *names: str) -> list[tuple[ParsedFile, Document]]:
        return [(parsed, one) for parsed in self.files for one in parsed.of_kind(*names) if not one.is_instruction]

    def changed_at(self, path: str) -> float | None:
        try:
            return (self.project.root / path).stat().st_mtime
        except OSError:
            return None
