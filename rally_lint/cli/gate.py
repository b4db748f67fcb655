"""`rally-lint gate` and `rally-lint digest`."""

from dataclasses import replace
from pathlib import Path
from typing import Any, TextIO

import click

from rally_lint.cli import output
from rally_lint.cli.options import Request, run_options
from rally_lint.cli.progress import Progress
from rally_lint.ops import gate as gating
from rally_lint.ops import threads
from rally_lint.ops.project import open_project


@click.command()
@run_options
@click.option(
    "--approvals",
    metavar="FILE",
    type=click.File(encoding="utf-8-sig", errors="replace"),
    help="The code host's JSON about the request and its approvals.",
)
def gate(approvals: TextIO | None, **given: Any) -> int:
    """Check that a change may merge.

    Runs `check`, then requires that each changed file was handed off, approved by another agent and not changed since,
    and that no verdict or escalation is open.
    """
    request = Request.from_options(**given)
    replies = approvals.read() if approvals else None
    with Progress("files") as progress:
        options = replace(request.options, progress=progress)
        report = gating.gate(request.open(Path.cwd()), options, host_replies=replies)
    return request.reporter.show(report)


@click.command()
@click.argument("thread", type=click.Path(path_type=Path))
def digest(thread: Path) -> None:
    """Print the value for an approval's `Reviewed` field.

    THREAD is a file of the thread, or its folder.
    """
    output.write(threads.digest(open_project(thread), thread) + "\n")
