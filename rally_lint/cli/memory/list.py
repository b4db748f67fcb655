"""`memory list`."""

import json
import sys
from dataclasses import asdict
from pathlib import Path

import click

from rally_lint.cli import output
from rally_lint.cli.memory.options import file_option, json_option
from rally_lint.ops.memory.entries import MemoryEntries, MemoryEntry, list_entries
from rally_lint.ops.project import open_project
from rally_lint.results import Part
from rally_lint.text.wording import quote


@click.command("list")
@click.option("--limit", type=click.IntRange(min=0), metavar="N", help="Show only the newest N.")
@json_option
@file_option
def list_command(limit: int | None, as_json: bool, file: Path | None) -> None:
    """List the dated entries, newest first, archives included."""
    project = open_project(file or Path.cwd()).require(Part.REPOSITORY, Part.CONFIGURATION)
    show_entries(list_entries(project, Path.cwd(), file, limit=limit or None), as_json=as_json, with_text=False)


def show_entries(found: MemoryEntries, *, as_json: bool, with_text: bool) -> None:
    more = f"{found.left_out:,} more not shown. `--limit 0` shows all."
    not_read = [f"Not read: {logs}." for logs in found.not_checked]
    if as_json:
        output.write(json.dumps([asdict(entry) for entry in found.entries], indent=2) + "\n")
        if found.left_out:
            print(more, file=sys.stderr)
        for line in not_read:
            print(line, file=sys.stderr)
        return
    lines = []
    for entry in found.entries:
        lines.append(_headline(entry))
        if with_text:
            lines += [f"    {line}" for line in entry.text.split("\n")[1:] if line.strip()]
            lines.append("")
    if not lines:
        lines.append("No entries.")
    if found.left_out:
        lines.append(more)
    output.say(*lines, *not_read)


def _headline(entry: MemoryEntry) -> str:
    line = f"{entry.heading}  ({entry.path}:{entry.line})"
    if entry.superseded_by:
        line += f"  [superseded by {quote(entry.superseded_by)}]"
    return line
