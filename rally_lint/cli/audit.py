"""`rally-lint audit`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from rally_lint.cli.options import Request, run_options
from rally_lint.cli.progress import Progress
from rally_lint.ops import audit as auditing


@click.command()
@click.option("--all", "shows_all", is_flag=True, help="Show every finding, and not one screen of them.")
@run_options
def audit(shows_all: bool, **given: Any) -> int:
    """Check every agent file against the repository's whole history.

    It needs no set-up, and shows the worst findings first. Every format but `text` holds all the findings.

    Exits with 0 if there are no errors, 1 if there are, and 2 if it could not run.
    """
    request = Request.from_options(**given)
    with Progress("commits") as commits, Progress("files") as files:
        options = replace(request.options, history_progress=commits, progress=files)
        report = auditing.audit(request.open(Path.cwd()), options)
    return request.reporter._replace(fits_one_screen=not shows_all).show(report)
