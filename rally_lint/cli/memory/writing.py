"""`memory add`, `archive` and `redact`."""

from contextlib import suppress
from pathlib import Path

import click

from rally_lint.cli import output
from rally_lint.cli.memory.common import file_option, open_memory
from rally_lint.conventions.protection import Guard
from rally_lint.disk.editing import editing
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.memory import last_good
from rally_lint.memory.files import MemoryFiles
from rally_lint.text import dates
from rally_lint.text.wording import counted, quote


@click.command()
@click.argument("title")
@click.option("--decision", required=True, help="What was decided.")
@click.option("--rationale", required=True, help="Why, and what it was chosen over.")
@click.option("--pattern", help="How to apply it.")
@click.option("--supersedes", multiple=True, metavar="HEADING", help="An entry that this one outdates.")
@click.option(
    "--amends", is_flag=False, flag_value="SYSTEM.md", metavar="[PATH]", help="Permit this change to the system rules."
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
    files = open_memory(file)
    fields = {
        "Decision": [decision],
        "Rationale": [rationale],
        "Pattern": [pattern] if pattern else [],
        "Supersedes": list(supersedes),
    }
    heading = files.add(title, fields | {"Amends": [_system_path(files, amends)] if amends else []})
    _update_copy(files)
    output.say(f"Added {quote(heading, 200)} to {files.path}.")


def _update_copy(files: MemoryFiles) -> None:
    """The write is done, so a copy that cannot be kept is no failure."""
    with suppress(RallyError, UnreadableError, OSError), editing(files.project.root):
        last_good.keep(files.project, files.path)


def _system_path(files: MemoryFiles, given: str) -> str:
    folder = files.archive_folder.removesuffix("archive")
    paths = (folder + given, folder.removesuffix(".ai/") + given.removeprefix("./"), given.removeprefix("./"))
    found = [path for path in paths if files.project.settings.layout.classify(path).protection is Guard.SYSTEM]
    if not found:
        raise RallyError(
            f"Only the system rules can be amended, and {quote(given)} is not that file. Use {folder}SYSTEM.md."
        )
    return next((path for path in found if files.project.tree.exists(path)), found[-1])


@click.command()
@click.option("--before", required=True, metavar="DATE", help="Move the entries dated before this day.")
@file_option
def archive(before: str, file: Path | None) -> None:
    """Move old entries, unchanged, to .ai/archive/YEAR.md."""
    try:
        day = dates.parse_moment(before).date().isoformat()
    except dates.DateError as error:
        raise RallyError(f"{quote(before)} {error}. {error.remedy}") from None
    moved = open_memory(file).archive(day)
    lines = [f"Moved {counted(count, 'entry', 'entries')} to {path}." for path, count in moved.items()]
    output.say(*lines or [f"No entry is dated before {day}."])


@click.command()
@click.argument("heading")
@click.option("--reason", "--rationale", required=True, help="Why, for the record. Do not repeat the secret.")
@click.option("--text", "secret", help="Remove only this text, and keep the rest of the entry.")
@file_option
def redact(heading: str, reason: str, secret: str | None, file: Path | None) -> None:
    """Remove an entry or topic on purpose, and record that."""
    record = (files := open_memory(file)).redact(heading, reason, secret)
    _update_copy(files)
    output.say(
        f"Removed it, and added {quote(record)}.",
        "Git's history may still have the text. If it was a secret, revoke it.",
    )
