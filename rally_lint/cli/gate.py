"""`rally-lint gate` and `rally-lint digest`."""

from pathlib import Path
from typing import Any

import click

from rally_lint.cli import output, reporting
from rally_lint.cli.checking import open_project, session_for
from rally_lint.cli.options import run_options
from rally_lint.cli.progress import Progress
from rally_lint.errors import RallyError
from rally_lint.lint.run import Options
from rally_lint.lint.siblings import Siblings
from rally_lint.ops.gate import run_gate
from rally_lint.project.project import Project
from rally_lint.review.reviewing import digest_of
from rally_lint.text.wording import printable


@click.command()
@run_options
def gate(staged: bool, no_cache: bool, strict: bool, form: str, destination: Path | None, **options: Any) -> int:
    """Check that a change may merge.

    Runs `check`, then requires that each changed file was handed off, approved by another agent and not changed since,
    and that no verdict or escalation is open.
    """
    project = open_project(Path.cwd(), staged=staged, no_cache=no_cache)
    with Progress("files") as progress:
        report = run_gate(session_for(project, Options(**options), progress))
    return reporting.finish(report, form, destination, strict=strict)


@click.command()
@click.argument("thread", type=click.Path(path_type=Path))
def digest(thread: Path) -> None:
    """Print the value for an approval's `Reviewed` field.

    THREAD is a file of the thread, or its folder.
    """
    project = Project.around(thread)
    path = project.relative(thread)
    threads = Siblings(project).all_threads()
    found = [one for one in threads if any(f"{turn.path}/".startswith(f"{path}/") for turn in one)]
    if len(found) != 1:
        raise RallyError(f"{printable(path)} holds {len(found) or 'no'} threads. Name a file with a handoff in it.")
    output.write(digest_of(found[0], project.entries()) + "\n")
