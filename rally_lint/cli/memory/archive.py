"""`memory archive`."""

from pathlib import Path

import click

from rally_lint.cli import output
from rally_lint.cli.memory.options import file_option
from rally_lint.errors import RallyError
from rally_lint.ops.memory.archive import archive
from rally_lint.ops.memory.writing import write
from rally_lint.ops.project import open_project
from rally_lint.text import dates
from rally_lint.text.wording import counted, quote


@click.command("archive")
@click.option("--before", required=True, metavar="DATE", help="Move the entries dated before this day.")
@file_option
def archive_command(before: str, file: Path | None) -> None:
    """Move old entries, unchanged, to an archive for each year."""
    try:
        day = dates.parse_moment(before).date()
    except dates.DateError as error:
        raise RallyError(f"{quote(before)} {error}. {error.remedy}") from None
    here = Path.cwd()
    archived = write(open_project(file or here), lambda project: archive(project, day, here, file))
    for path, count in archived.counts.items():
        output.say(f"Moved {counted(count, 'entry', 'entries')} to {path}.")
    if not archived.counts:
        output.say(f"No entry is dated before {day}.")
    output.say(*archived.notes)
