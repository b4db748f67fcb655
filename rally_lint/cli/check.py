"""`rally-lint check`."""

import sys
from pathlib import Path
from typing import Any

import click

from rally_lint import limits
from rally_lint.cli import fixing, reporting
from rally_lint.errors import RallyError
from rally_lint.workspace.fixing import fixed_drafts
from rally_lint.workspace.project import Project
from rally_lint.workspace.session import Options, Session
from rally_lint.workspace.staged import StagedProject

_STDIN = "-"
_STDIN_NAME = "stdin.md"


@click.command()
@click.argument("paths", nargs=-1)
@click.option("--stdin-filename", metavar="PATH", help="The file that standard input (-) stands for.")
@click.option("--kind", metavar="KIND", help="Read the named files as this kind.")
@click.option("--write-baseline", is_flag=True, help="Accept the present findings, so that only new ones show.")
@click.option("--fix", is_flag=True, help="Apply the safe fixes.")
@click.option("--diff", is_flag=True, help="Show the fixes, and change nothing.")
@click.option("--unsafe-fixes", is_flag=True, help="Include nearest values and skeletons of missing parts.")
@reporting.run_options
def check(
    paths: tuple[str, ...],
    stdin_filename: str | None,
    fix: bool,
    diff: bool,
    unsafe_fixes: bool,
    staged: bool,
    strict: bool,
    form: str,
    destination: Path | None,
    **options: Any,
) -> int:
    """Check protocol documents: PATHS, or else the whole repository.

    Exits with 0 if there are no errors, 1 if there are, and 2 if it could not run.
    """
    if options["kind"] and not (paths or stdin_filename):
        raise RallyError("`--kind` needs the files to read as that kind. Name them.")
    reads_stdin = _STDIN in paths or (stdin_filename is not None and not paths)
    if stdin_filename is not None and not reads_stdin:
        raise RallyError("`--stdin-filename` names standard input, so add `-` to the paths.")
    if staged and reads_stdin:
        raise RallyError("`--staged` reads git's index, and not standard input. Leave one out.")
    if (fix or diff) and staged:
        raise RallyError("Fixes apply to the working tree, so they cannot go with `--staged`.")
    if unsafe_fixes and not (fix or diff):
        raise RallyError("`--unsafe-fixes` goes with `--fix` or `--diff`.")
    stdin_path = Path(stdin_filename or _STDIN_NAME)
    named = [Path(path) for path in paths if path != _STDIN] + [stdin_path] * reads_stdin
    project = (StagedProject if staged else Project).around(named[0] if named else Path.cwd())
    if reads_stdin:
        project.unsaved[project.relative(stdin_path)] = sys.stdin.buffer.read(limits.MAX_BYTES + 1)
    session = Session(project, Options(**options))
    report = session.check(named)
    if fix or diff:
        drafts = fixed_drafts(session, report, unsafe=unsafe_fixes)
        if diff:
            return fixing.show(drafts)
        if reads_stdin:
            return fixing.to_standard_output(session, project.relative(stdin_path), drafts, strict=strict)
        if fixing.save(drafts):
            report = Session(Project(project.root, project.git), Options(**options)).check(named)
    return reporting.finish(report, form, destination, strict=strict)
