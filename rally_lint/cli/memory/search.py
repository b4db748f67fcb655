"""`memory search`."""

from pathlib import Path

import click

from rally_lint.cli.memory.list import show_entries
from rally_lint.cli.memory.options import file_option, json_option
from rally_lint.ops.memory.entries import search_entries
from rally_lint.ops.project import open_project
from rally_lint.results import Part

_USUAL_LIMIT = 20


@click.command()
@click.argument("words", nargs=-1, required=True)
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    metavar="N",
    help=f"Show only the best N, or all for 0. The default is {_USUAL_LIMIT}, and all with --json.",
)
@json_option
@file_option
def search(words: tuple[str, ...], limit: int | None, as_json: bool, file: Path | None) -> None:
    """Show the entries and topics that have all the WORDS, best first."""
    if limit is None and not as_json:
        limit = _USUAL_LIMIT
    project = open_project(file or Path.cwd()).require(Part.REPOSITORY, Part.CONFIGURATION)
    found = search_entries(project, " ".join(words), Path.cwd(), file, limit=limit or None)
    show_entries(found, as_json=as_json, with_text=True)
