"""`rally-lint init`."""

import sys
from pathlib import Path

import click

from rally_lint.authoring.starting import plan_for
from rally_lint.cli import output
from rally_lint.disk.editing import Draft
from rally_lint.ops.project import open_project
from rally_lint.own_files import BASELINE
from rally_lint.results import Part


@click.command()
@click.option("--ci", type=click.Choice(["github", "gitlab"]), help="Add a CI job.")
@click.option("--pre-commit", is_flag=True, help="Add a pre-commit configuration.")
@click.option("--source", metavar="URL@REV", help="The git address from which those install rally-lint.")
@click.option("--dry-run", is_flag=True, help="Show the files, and write none.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
def init(ci: str | None, pre_commit: bool, source: str | None, dry_run: bool, yes: bool) -> None:
    """Set a project up.

    It writes starter files, or settings that fit the documents that you have. It replaces nothing.
    """
    project = open_project(Path.cwd()).require(Part.REPOSITORY, Part.CONFIGURATION)
    plan = plan_for(project, ci, pre_commit=pre_commit, source=source)
    files = {path: text for path, text in plan.files.items() if not project.tree.exists(path)}
    asks = bool(files) and not (yes or dry_run) and sys.stdin.isatty() and sys.stdout.isatty()
    for path, text in files.items() if dry_run or asks else []:
        shown = text.splitlines() if dry_run or path != BASELINE else []
        output.say(f"Would write {path}", *(f"    {line}" for line in shown), "")
    output.say(*plan.notes if dry_run or asks else ())
    if dry_run or (asks and not click.confirm("Write these files?", default=True)):
        return
    for path, text in files.items():
        draft = Draft(project.root, path)
        draft.data = text.encode()
        draft.save()
    output.say(
        *(f"Wrote {path}." for path in files),
        *(() if asks else plan.notes),
        "Run `rally-lint` to check." if files else "There is nothing to add.",
    )
