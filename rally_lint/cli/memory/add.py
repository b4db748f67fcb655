"""`memory add`."""

from pathlib import Path

import click

from rally_lint.cli import output
from rally_lint.cli.memory.options import file_option
from rally_lint.ops.memory.add import Decision, add_memory
from rally_lint.ops.memory.writing import write
from rally_lint.ops.project import open_project
from rally_lint.text.wording import quote


@click.command()
@click.argument("title")
@click.option("--decision", required=True, help="What was decided.")
@click.option("--rationale", required=True, help="Why, and what it was chosen over.")
@click.option("--pattern", help="How to apply it.")
@click.option("--supersedes", multiple=True, metavar="HEADING", help="An entry that this one outdates.")
@click.option(
    "--amends", is_flag=False, flag_value=".", metavar="[PATH]", help="Permit this change to the system rules."
)
@file_option
def add(
    title: str,
    decision: str,
    rationale: str,
    pattern: str | None,
    supersedes: tuple[str, ...],
    amends: str | None,
    file: Path | None,
) -> None:
    """Add a dated decision, safely beside other writers."""
    new = Decision(
        title=title, decision=decision, rationale=rationale, pattern=pattern, supersedes=supersedes, amends=amends
    )
    here = Path.cwd()
    added = write(open_project(file or here), lambda project: add_memory(project, new, here, file))
    if not added.is_new:
        output.say(f"{added.path} already has {quote(added.heading, 200)}. Nothing was added.")
        return
    output.say(f"Added {quote(added.heading, 200)} to {added.path}.", *added.notes)
