"""`rally-lint check`."""

import sys
from pathlib import Path
from typing import Any

import click

from rally_lint.cli import wildcards
from rally_lint.cli.options import Request, run_options
from rally_lint.errors import RallyError
from rally_lint.text import limits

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

    named = [Path(path) for path in wildcards.expanded(paths) if path != _STDIN]
    if reads_stdin:
        named.append(Path(stdin_filename or _STDIN_NAME))
    project = request.open(named[0] if named else Path.cwd())
    if reads_stdin:
        project = project.with_unsaved({project.relative(named[-1]): sys.stdin.buffer.read(limits.MAX_BYTES + 1)})

    if watch:
        from rally_lint.cli.watch import keep_checking

        return keep_checking(project, named, request)
    if fix or diff:
        from rally_lint.cli import fixes

        if diff:
            return fixes.show(project, named, request, unsafe=unsafe_fixes)
        return fixes.apply(project, named, request, unsafe=unsafe_fixes)
    return request.answer(project, named, click.get_current_context().obj)


def _refuse_mixtures(request: Request, *, reads_stdin: bool, fixes: bool, unsafe_fixes: bool, watch: bool) -> None:
    if request.staged and reads_stdin:
        raise RallyError("`--staged` reads git's index, and not standard input. Leave one out.")
    if request.staged and fixes:
        raise RallyError("Fixes apply to the working tree, so they cannot go with `--staged`.")
    if unsafe_fixes and not fixes:
        raise RallyError("`--unsafe-fixes` goes with `--fix` or `--diff`.")
    if watch and (fixes or reads_stdin or request.options.write_baseline):
        raise RallyError("`--watch` only reports on saved files. Leave out fixes, `--write-baseline` and `-`.")
