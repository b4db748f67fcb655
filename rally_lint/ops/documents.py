"""All of a project's documents, parsed once and checked, for a front end that shows them."""

import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from rally_lint.errors import RallyError, UnreadableError
from rally_lint.lint.cache import Cache
from rally_lint.lint.options import CheckOptions
from rally_lint.lint.reporting import report_on
from rally_lint.lint.run import LintRun
from rally_lint.model.run import Run, Verdict
from rally_lint.ops.audit import audit_in, for_audit
from rally_lint.ops.check import start_run
from rally_lint.ops.current_state import CurrentState, current_states
from rally_lint.ops.decisions import Decisions, decisions_in
from rally_lint.ops.gate import gate_in
from rally_lint.ops.threads import ThreadState, threads_in
from rally_lint.parse.document import Document, ParsedFile
from rally_lint.parse.file import parse
from rally_lint.project.parsing import parse_file
from rally_lint.project.project import Project
from rally_lint.results import AuditReport, Diagnostic, Problem, Report
from rally_lint.text.paths import is_under
from rally_lint.text.secrets import masked_as_in
from rally_lint.text.source import Source

_OPTIONS = CheckOptions(despite_problems=True)


@dataclass(frozen=True)
class CoordFile:
    path: str
    run: Run
    is_closed: bool
    # Each verdict, by the line of its heading.
    verdict_lines: Mapping[int, Verdict]
    # The other worktree that it was read in, if any.
    worktree: str | None = None


@dataclass(frozen=True, kw_only=True)
class Documents:
    project: Project
    # The folder that they are in, from the root. It is empty for the root.
    under: str
    made_at: float
    # HEAD, if there is one.
    commit: str | None
    # The broken parts of the project. Defaults stood in for them.
    problems: tuple[Problem, ...]
    # What `check` says, and its findings by path.
    report: Report
    findings: Mapping[str, list[Diagnostic]]
    # The protocol's files, and those that another convention gives a role.
    files: tuple[ParsedFile, ...]
    foreign_files: tuple[ParsedFile, ...]
    # The live runs, and then the closed ones.
    runs: tuple[CoordFile, ...]
    threads: tuple[ThreadState, ...]
    memory: Decisions
    not_checked: tuple[str, ...]
    # The run that read them. Later runs start from what it has parsed.
    first_run: LintRun = field(repr=False)
    _gate_answers: dict[int, Report | RallyError | None] = field(default_factory=dict, init=False, repr=False)

    def of_kind(self, *names: str) -> list[tuple[ParsedFile, Document]]:
        return [(parsed, one) for parsed in self.files for one in parsed.of_kind(*names) if not one.is_instruction]

    @cached_property
    def current_states(self) -> tuple[CurrentState, ...]:
        return tuple(state for state in current_states(self.project) if is_under(state.path, self.under))

    @cached_property
    def audit(self) -> AuditReport:
        """It reads the whole history, so it waits until it is asked for."""
        run = self.start_run(self.project, for_audit(_OPTIONS))
        return audit_in(run, [self.project.root / self.under])

    def gate(self, channel_revision: int) -> Report | RallyError | None:
        """What the gate says of this checkout, or why it refuses to say. None if nothing differs from the base.

        It reads the channel too, so an answer is kept only for one revision of that.
        """
        if channel_revision not in self._gate_answers:
            self._gate_answers.clear()
            self._gate_answers[channel_revision] = self._ask_gate()
        return self._gate_answers[channel_revision]

    def _ask_gate(self) -> Report | RallyError | None:
        history = self.project.history
        if history is None or not history.changed:
            return None
        try:
            return gate_in(self.start_run(self.project, CheckOptions()))
        except RallyError as error:
            return error

    def copy_of_cache(self) -> Cache:
        """An entry is used only for a file with the same content, so it serves any branch."""
        cache = Cache()
        cache.use_for(self.project.settings)
        cache.entries = dict(self.first_run.cache.entries)
        return cache

    def start_run(self, project: Project, options: CheckOptions = _OPTIONS) -> LintRun:
        """Of this project, or of another worktree or branch. It does not parse again what has been parsed."""
        run = start_run(project, options)
        if project.settings.origin == self.project.settings.origin:
            run.cache.entries = self.copy_of_cache().entries
        run.files.kept = {}
        if project is self.project:
            run.files.kept = dict(self.first_run.files.kept or {})
            # The cache has no entry for a file that could not be read.
            for path, parsed in list(run.files.kept.items()):
                if run.files.known(path) is None:
                    run.files.remember(parsed)
        return run


def read_documents(project: Project, folder: Path | None = None) -> Documents:
    """Those in a folder, by default the root. It goes on if a part of the project is broken."""
    made_at = time.time()
    folder = folder or project.root
    under = project.relative(folder)
    run = start_run(project, _OPTIONS)
    run.files.kept = {}
    report = report_on(run, [folder])
    threads = threads_in(run)

    parsed_files = files_to_show(run, (path for path in project.layout.checked_files if is_under(path, under)))
    files = tuple(parsed for parsed in parsed_files if parsed.is_protocol)
    findings: dict[str, list[Diagnostic]] = {}
    for found in report.diagnostics:
        findings.setdefault(found.path, []).append(found)
    heads = project.git.heads() if project.history and project.git else []
    return Documents(
        project=project,
        under=under,
        made_at=made_at,
        commit=heads[0] if heads else None,
        problems=project.problems,
        report=report,
        findings=findings,
        files=files,
        foreign_files=tuple(one for one in parsed_files if one.classification.is_foreign and not one.is_protocol),
        runs=tuple(_runs(project, files, under)),
        threads=tuple(state for state in threads.states if all(is_under(turn.path, under) for turn in state.turns)),
        memory=decisions_in(project, parsed_files),
        not_checked=tuple(dict.fromkeys([*report.not_checked, *threads.not_checked])),
        first_run=run,
    )


def files_to_show(run: LintRun, paths: Iterable[str]) -> list[ParsedFile]:
    return [_masked(run.project, parsed) for parsed in map(run.files.parsed, paths) if parsed]


def runs_at(project: Project, path: str, *, is_closed: bool) -> list[CoordFile]:
    parsed = parse_file(project, path, project.settings.catalog["coord"])
    return _runs_in(_masked(project, parsed), is_closed=is_closed) if parsed else []


def _masked(project: Project, parsed: ParsedFile) -> ParsedFile:
    """Read again with its tokens masked, so that nothing can cut one short or make an address of it."""
    source = parsed.source
    if not source.has_token:
        return parsed
    text = masked_as_in(source.text, source.text)
    return parse(Source(source.path, text), project.settings.catalog, parsed.kind)


def _runs(project: Project, files: tuple[ParsedFile, ...], under: str) -> Iterator[CoordFile]:
    for parsed in files:
        yield from _runs_in(parsed, is_closed=False)
    for path in reversed(project.layout.archives_of("coord")):
        if is_under(path, under):
            yield from runs_at(project, path, is_closed=True)


def _runs_in(parsed: ParsedFile, *, is_closed: bool) -> list[CoordFile]:
    # The report has a finding for a run that is too large to read.
    with suppress(UnreadableError):
        files, source = [], parsed.source
        for run in map(Run, parsed.of_kind("coord")):
            lines = {source.position(entry.node.label.start)[0]: entry for entry in run.verdicts}
            files.append(CoordFile(source.path, run, is_closed, lines))
        return files
    return []
