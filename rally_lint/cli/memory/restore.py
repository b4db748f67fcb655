"""`memory restore`."""

from pathlib import Path

import click

from rally_lint.cli import output
from rally_lint.cli.memory.options import FILE
from rally_lint.ops.memory.audit import restore_lost_in
from rally_lint.ops.memory.restore import restore
from rally_lint.ops.memory.writing import write
from rally_lint.ops.project import open_project


@click.command("restore")
@click.option("--base", metavar="REV", help="Restore what the merge base of HEAD and REV had.")
@click.option("--file", type=FILE, help="Restore only this file.")
@click.option("--commit", metavar="REV", help="Also restore what this commit added, if a force push dropped it.")
@click.option("--lost-in", metavar="REV", help="Only add back what this commit removed, as `memory audit` advises.")
def restore_command(base: str | None, commit: str | None, file: Path | None, lost_in: str | None) -> None:
    """Put back lost entries and verdicts, and keep the new ones."""
    if lost_in and (base or commit):
        raise click.UsageError("`--lost-in` takes no `--base` or `--commit`.")
    opened = open_project(file or Path.cwd(), base=base)
    if lost_in:
        done = write(opened, lambda project: restore_lost_in(project, lost_in, file))
    else:
        done = write(opened, lambda project: restore(project, file, commit))
    for one in done.files:
        output.say(f"Restored in {one.path}:", *(f"  {name}" for name in one.restored))
        if one.backup:
            output.say(f"Reworded lines gave way to the old ones. The file as it was found is in {one.backup}.")
    if lost_in and not done.drafts:
        output.say(f"Nothing that {done.against} removed is still missing.")
    elif not done.drafts:
        output.say(
            f"Nothing is lost against {done.against}. If only the index lacks it, run `git add`. "
            "`memory audit` looks further back."
        )
    output.say(*done.notes)
