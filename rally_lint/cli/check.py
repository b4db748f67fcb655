"""`rally-lint check`."""

from pathlib import Path
from typing import Any

import click

from rally_lint.cli.checking import STDIN, run_check
from rally_lint.cli.options import run_options
from rally_lint.errors import RallyError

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
def check(paths: tuple[str, ...], stdin_filename: str | None, **options: Any) -> int:
    """Check protocol documents: PATHS, or else the whole repository.

    Exits with 0 if there are no errors, 1 if there are, and 2 if it could not run.
    """
    staged, fixes = options["staged"], options["fix"] or options["diff"]
    if options["kind"] and not (paths or stdin_filename):
        raise RallyError("`--kind` needs the files to read as that kind. Name them.")
    reads_stdin = STDIN in paths or (stdin_filename is not None and not paths)
    if stdin_filename is not None and not reads_stdin:
        raise RallyError("`--stdin-filename` names standard input, so add `-` to the paths.")
    if staged and reads_stdin:
        raise RallyError("`--staged` reads git's index, and not standard input. Leave one out.")
    if fixes and staged:
        raise RallyError("Fixes apply to the working tree, so they cannot go with `--staged`.")
    if options["unsafe_fixes"] and not fixes:
        raise RallyError("`--unsafe-fixes` goes with `--fix` or `--diff`.")
    if options["watch"] and (fixes or reads_stdin or options["write_baseline"]):
        raise RallyError("`--watch` only reports on saved files. Leave out fixes, `--write-baseline` and `-`.")
    return run_check(paths, stdin_path=Path(stdin_filename or _STDIN_NAME) if reads_stdin else None, **options)
