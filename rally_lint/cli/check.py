"""`rally-lint check`."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from rally_lint.cli import diffs, output, wildcards
from rally_lint.cli.options import Request, run_options
from rally_lint.cli.progress import Progress
from rally_lint.cli.watch import keep_checking
from rally_lint.errors import RallyError
from rally_lint.ops import check as checking
from rally_lint.ops import fix as fixing
from rally_lint.ops.project import Project
from rally_lint.ops.replay import Answer
from rally_lint.own_files import BASELINE
from rally_lint.results import Report
from rally_lint.text import limits
from rally_lint.text.wording import printable

_STDIN = "-"
_STDIN_NAME = "stdin.md"


@click.command()
@click.argument("paths", nargs=-1, callback=wildcards.expanded)
@click.option("--stdin-filename", metavar="PATH", help="The file that standard input (-) stands for.")
@click.option("--kind", metavar="KIND", help="Read the named files as this kind.")
@click.option("--write-baseline", is_flag=True, help="Accept the present findings, so that only new ones show.")
@click.option("--fix", is_flag=True, help="Apply the safe fixes.")
@click.option("--diff", is_flag=True, help="Show the fixes, and change nothing.")
@click.option("--unsafe-fixes", is_flag=True, help="Include nearest values and skeletons of missing parts.")
@click.option("--watch", is_flag=True, help="Check again whenever something changes.")
@run_options
def check(
    paths: tuple[str, ...],
    stdin_filename: str | None,
    fix: bool,
    diff: bool,
    unsafe_fixes: bool,
    watch: bool,
    **given: Any,
) -> int:
    """Check protocol documents: PATHS, or else the whole repository.

    Exits with 0 if there are no errors, 1 if there are, and 2 if it could not run.
    """
    request = Request.from_options(**given)
    reads_stdin = _STDIN in paths or (stdin_filename is not None and not paths)
    if request.options.kind and not (paths or stdin_filename):
        raise RallyError("`--kind` needs the files to read as that kind. Name them.")
    if stdin_filename is not None and not reads_stdin:
        raise RallyError("`--stdin-filename` names standard input, so add `-` to the paths.")
    _refuse_mixtures(request, reads_stdin=reads_stdin, fixes=fix or diff, unsafe_fixes=unsafe_fixes, watch=watch)

    named = [Path(path) for path in paths if path != _STDIN]
    if reads_stdin:
        named.append(Path(stdin_filename or _STDIN_NAME))
    project = request.open(named[0] if named else Path.cwd())
    if reads_stdin:
        project = project.with_unsaved({project.relative(named[-1]): sys.stdin.buffer.read(limits.MAX_BYTES + 1)})

    if watch:
        return keep_checking(project, named, request)
    if diff:
        return diffs.show(fixing.fix(project, named, request.options, unsafe=unsafe_fixes))
    if fix:
        return _fix(project, named, request, unsafe=unsafe_fixes)
    if _may_be_replayed(project, named, request):
        return _check_for_replay(project, request)
    return request.reporter.show(_checked(project, named, request))


def _refuse_mixtures(request: Request, *, reads_stdin: bool, fixes: bool, unsafe_fixes: bool, watch: bool) -> None:
    if request.staged and reads_stdin:
        raise RallyError("`--staged` reads git's index, and not standard input. Leave one out.")
    if request.staged and fixes:
        raise RallyError("Fixes apply to the working tree, so they cannot go with `--staged`.")
    if unsafe_fixes and not fixes:
        raise RallyError("`--unsafe-fixes` goes with `--fix` or `--diff`.")
    if watch and (fixes or reads_stdin or request.options.write_baseline):
        raise RallyError("`--watch` only reports on saved files. Leave out fixes, `--write-baseline` and `-`.")


def _checked(project: Project, named: list[Path], request: Request) -> Report:
    with Progress("files") as progress:
        report = checking.check(project, named, replace(request.options, progress=progress))
    if request.options.write_baseline:
        print(f"Wrote {BASELINE}.", file=sys.stderr)
    return report


def _may_be_replayed(project: Project, named: list[Path], request: Request) -> bool:
    """Only a run that reads the whole working folder, and does nothing but print."""
    options = request.options
    writes = options.write_baseline or request.reporter.destination
    reads_otherwise = request.staged or project.unsaved or options.kind or not options.use_cache
    is_whole = named in ([], [Path()]) and (not named or os.path.samefile(".", project.root))
    return is_whole and not (writes or reads_otherwise)


def _check_for_replay(project: Project, request: Request) -> int:
    def answer_to(report: Report) -> Answer:
        request.reporter.add_to_job_summary(report)
        return Answer(request.reporter.for_terminal(report), request.reporter.exit_code(report))

    as_typed = click.get_current_context().obj
    with Progress("files") as progress:
        answer = checking.check_for_replay(project, replace(request.options, progress=progress), as_typed, answer_to)
    output.write(answer.output)
    return answer.status


def _fix(project: Project, named: list[Path], request: Request, *, unsafe: bool) -> int:
    plan = fixing.fix(project, named, replace(request.options, write_baseline=False), unsafe=unsafe)
    if project.unsaved:
        # What came from standard input goes to standard output, and no file is written.
        fixed = {draft.path: draft.data for draft in plan.changes if draft.path in project.unsaved}
        project = project.with_unsaved(fixed)
        sys.stdout.buffer.writelines(project.unsaved.values())
        return request.reporter.exit_code(_checked(project, named[-1:], request))
    for path, problem in fixing.save_fixes(plan).items():
        print(printable(f"Not fixed: {problem}" if problem else f"Fixed {path}."), file=sys.stderr)
    return request.reporter.show(_checked(project.afresh(), named, request))
