"""`rally-lint init`."""

import sys
from pathlib import Path

import click

from rally_lint.cli import output
from rally_lint.ops import init as setting_up
from rally_lint.ops.plan import Plan, apply
from rally_lint.ops.project import open_project
from rally_lint.own_files import BASELINE


@click.command()
@click.option("--ci", type=click.Choice(["github", "gitlab"]), help="Add a CI job.")
@click.option("--pre-commit", is_flag=True, help="Add a pre-commit configuration.")
@click.option("--source", metavar="URL@REV", help="The git address from which those install rally-lint.")
@click.option("--starter", is_flag=True, help="Add the protocol's starter files, even beside another convention.")
@click.option("--guard-logs", is_flag=True, help="Guard the logs that it finds, even if that edits your configuration.")
@click.option("--dry-run", is_flag=True, help="Show the files, and write none.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
def init(
    ci: str | None, pre_commit: bool, source: str | None, starter: bool, guard_logs: bool, dry_run: bool, yes: bool
) -> None:
    """Set a project up.

    It writes starter files, or settings that fit the documents that you have. It replaces nothing.

    Beside another convention it makes no starter files, and guards that convention's logs.
    """
    project = open_project(Path.cwd())
    plan = setting_up.init(project, ci=ci, pre_commit=pre_commit, source=source, starter=starter, guard_logs=guard_logs)
    if dry_run:
        _preview(plan, with_baseline=True)
        return
    asks = bool(plan.changes) and not yes and sys.stdin.isatty() and sys.stdout.isatty()
    if asks:
        _preview(plan, with_baseline=False)
        if not click.confirm("Write these files?", default=True):
            return
    written = [f"Wrote {draft.path}." for draft in plan.changes]
    apply(project, plan)
    output.say(*written)
    if not asks:
        output.say(*plan.notes)
    output.say("Run `rally-lint` to check." if written else "There is nothing to add.")


def _preview(plan: Plan, *, with_baseline: bool) -> None:
    for draft in plan.changes:
        output.say(f"Would write {draft.path}")
        if with_baseline or draft.path != BASELINE:
            output.say(*(f"    {line}" for line in draft.source.text.splitlines()))
        output.say("")
    output.say(*plan.notes)
