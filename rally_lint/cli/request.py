"""A request to `check` or `gate`. It needs no click, so a `check` of plain paths starts without that."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from rally_lint.cli import output, wildcards
from rally_lint.cli.progress import Progress
from rally_lint.cli.reporting import Reporter
from rally_lint.ops.check import CheckOptions, check, check_for_replay
from rally_lint.ops.project import Project, open_project
from rally_lint.ops.replay import Answer
from rally_lint.own_files import BASELINE
from rally_lint.results import Report


class Request(NamedTuple):
    """What the options ask for: which state of the project, how to check it, and how to report."""

    staged: bool
    base: str | None
    options: CheckOptions
    reporter: Reporter

    @classmethod
    def from_options(
        cls,
        *,
        staged: bool = False,
        base: str | None = None,
        no_cache: bool = False,
        form: str = "text",
        destination: Path | None = None,
        strict: bool = False,
        **rest: Any,
    ) -> "Request":
        options = CheckOptions(use_cache=not no_cache, use_workers=True, **rest)
        return cls(staged, base, options, Reporter(form, destination, strict))

    def open(self, start: Path) -> Project:
        return open_project(start, staged=self.staged, base=self.base)

    def check(self, project: Project, named: list[Path]) -> Report:
        with Progress("files") as progress:
            report = check(project, named, replace(self.options, progress=progress))
        if self.options.write_baseline:
            print(f"Wrote {BASELINE}.", file=sys.stderr)
        return report

    def answer(self, project: Project, named: list[Path], as_typed: object) -> int:
        """Checks, prints the report and gives the exit code."""
        if _may_be_replayed(project, named, self):
            return self._check_all(project, as_typed)
        return self.reporter.show(self.check(project, named))

    def _check_all(self, project: Project, as_typed: object) -> int:
        """Prints the report on the whole project, keeps it for a replay, and gives the exit code."""

        def answer_to(report: Report) -> Answer:
            self.reporter.add_to_job_summary(report)
            return Answer(self.reporter.for_terminal(report), self.reporter.exit_code(report))

        with Progress("files") as progress:
            answer = check_for_replay(project, replace(self.options, progress=progress), as_typed, answer_to)
        output.write(answer.output)
        return answer.status


def _may_be_replayed(project: Project, named: list[Path], request: Request) -> bool:
    """Only a run that reads the whole working folder, and does nothing but print."""
    options = request.options
    writes = options.write_baseline or request.reporter.destination
    reads_otherwise = request.staged or project.unsaved or options.kind or not options.use_cache
    is_whole = named in ([], [Path()]) and (not named or os.path.samefile(".", project.root))
    return is_whole and not (writes or reads_otherwise)


def check_paths(paths: list[str], as_typed: object, *, no_cache: bool) -> int:
    """`check` with no option for click to read."""
    request = Request.from_options(no_cache=no_cache)
    named = list(map(Path, wildcards.expanded(paths)))
    return request.answer(request.open(named[0] if named else Path.cwd()), named, as_typed)
