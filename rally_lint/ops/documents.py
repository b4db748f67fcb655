"""All of a project's documents, parsed once and checked, for a front end that shows them."""

import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from rally_lint.errors import UnreadableError
from rally_lint.lint.options import CheckOptions
from rally_lint.lint.reporting import report_on
from rally_lint.model.requests import exchanges, notes_in
from rally_lint.model.run import Run
from rally_lint.ops.check import start_run
from rally_lint.ops.decisions import Decisions, decisions_in
from rally_lint.ops.threads import Step, ThreadState, threads_in
from rally_lint.parse.document import Document, ParsedFile
from rally_lint.parse.file import parse
from rally_lint.project.parsing import parse_file
from rally_lint.project.project import Project
from rally_lint.results import Diagnostic, Problem, Report
from rally_lint.text.paths import is_under
from rally_lint.text.source import Source

_OPTIONS = CheckOptions(despite_problems=True)


@dataclass(frozen=True)
class CoordFile:
    path: str
    run: Run
    is_closed: bool


@dataclass(frozen=True, kw_only=True)
class Documents:
    project: Project
    made_at: float
    # HEAD, if there is one.
    commit: str | None
    # The broken parts of the project. Defaults stood in for them.
    problems: tuple[Problem, ...]
    report: Report
    # The report's findings, by path.
    findings: Mapping[str, list[Diagnostic]]
    files: tuple[ParsedFile, ...]
    # The live runs, and then the closed ones.
    runs: tuple[CoordFile, ...]
    # Those that are still open come first.
    threads: tuple[ThreadState, ...]
    memory: Decisions
    not_checked: tuple[str, ...]

    def of_kind(self, *names: str) -> list[tuple[ParsedFile, Document]]:
        return [(parsed, one) for parsed in self.files for one in parsed.of_kind(*names) if not one.is_instruction]


def read_documents(project: Project, folder: Path | None = None) -> Documents:
    """Those in a folder, by default the root. It goes on if a part of the project is broken."""
    made_at = time.time()
    folder = folder or project.root
    under = project.relative(folder)
    run = start_run(project, _OPTIONS)
    run.files.kept = {}
    report = report_on(run, [folder])
    threads = threads_in(run)

    paths = [path for path in project.layout.checked_files if is_under(path, under)]
    parsed_files = [_masked(project, parsed) for parsed in map(run.files.parsed, paths) if parsed]
    files = tuple(parsed for parsed in parsed_files if parsed.is_protocol)
    states = [state for state in threads.states if all(is_under(turn.path, under) for turn in state.turns)]
    findings: dict[str, list[Diagnostic]] = {}
    for found in report.diagnostics:
        findings.setdefault(found.path, []).append(found)
    heads = project.git.heads() if project.history and project.git else []
    return Documents(
        project=project,
        made_at=made_at,
        commit=heads[0] if heads else None,
        problems=project.problems,
        report=report,
        findings=findings,
        files=files,
        runs=tuple(_runs(project, files, under)),
        threads=tuple(sorted(states, key=lambda state: state.step is Step.DONE)),
        memory=decisions_in(project, parsed_files),
        not_checked=tuple(dict.fromkeys([*report.not_checked, *threads.not_checked])),
    )


def unanswered(documents: Documents, kind: str) -> list[tuple[ParsedFile, Document]]:
    """The questions or failure reports that have no answer, and whose task no completion report names."""
    notes = (note for parsed in documents.files for note in notes_in(parsed))
    still_open = {(one.request.path, one.request.line) for one in exchanges(notes) if one.is_open}
    return [
        (parsed, document)
        for parsed, document in documents.of_kind(kind)
        if (parsed.source.path, parsed.source.position(document.root.label.start)[0]) in still_open
    ]


def waiting_since(documents: Documents, state: ThreadState) -> float | None:
    """When a thread's last document says that it was written, or else when its file was saved."""
    if state.last.moment:
        return state.last.moment.timestamp()
    try:
        return (documents.project.root / state.last.path).stat().st_mtime
    except OSError:
        return None


def _masked(project: Project, parsed: ParsedFile) -> ParsedFile:
    """Read again with its tokens masked, so that nothing can cut one short or make an address of it."""
    source = parsed.source
    if not source.has_token:
        return parsed
    return parse(Source(source.path, source.masked_text), project.settings.catalog, parsed.kind)


def _runs(project: Project, files: tuple[ParsedFile, ...], under: str) -> Iterator[CoordFile]:
    for parsed in files:
        yield from _runs_in(parsed, is_closed=False)
    for path in reversed(project.layout.archives_of("coord")):
        if is_under(path, under):
            closed = parse_file(project, path, project.settings.catalog["coord"])
            if closed:
                yield from _runs_in(_masked(project, closed), is_closed=True)


def _runs_in(parsed: ParsedFile, *, is_closed: bool) -> list[CoordFile]:
    # The report has a finding for a run that is too large to read.
    with suppress(UnreadableError):
        return [CoordFile(parsed.source.path, Run(document), is_closed) for document in parsed.of_kind("coord")]
    return []
