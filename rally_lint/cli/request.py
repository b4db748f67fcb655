"""A request to `check` or `gate`. It needs no click, so `check` with no argument starts without that."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from rally_lint.cli import output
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

    def check_all(self, project: Project, as_typed: object) -> int:
        """Prints the report on the whole project, keeps it for a replay, and gives the exit code."""

        def answer_to(report: Report) -> Answer:
            self.reporter.add_to_job_summary(report)
            return Answer(self.reporter.for_terminal(report), self.reporter.exit_code(report))

        with Progress("files") as progress:
            answer = check_for_replay(project, replace(self.options, progress=progress), as_typed, answer_to)
        output.write(answer.output)
        return answer.status


def check_here(as_typed: object) -> int:
    """`check` with no argument."""
    request = Request.from_options()
    return request.check_all(request.open(Path.cwd()), as_typed)
