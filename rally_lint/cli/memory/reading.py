"""`memory list` and `search`."""

import json
from pathlib import Path

import click

from rally_lint.cli import output
from rally_lint.cli.memory.common import file_option, json_option, open_memory
from rally_lint.memory import entries
from rally_lint.memory.entries import Entry
from rally_lint.text import spelling
from rally_lint.text.wording import quote


def _show(found: list[Entry], everything: list[Entry], as_json: bool, *, with_text: bool) -> None:
    newer = entries.superseded_by(everything)
    if as_json:
        rows = [
            {
                "heading": entry.block.title,
                "date": entry.date or None,
                "path": entry.protected_text.source.path,
                "line": entry.line,
                "superseded_by": newer[entry.block].block.title if entry.block in newer else None,
                "text": entry.text,
            }
            for entry in found
        ]
        output.write(json.dumps(rows, indent=2) + "\n")
        return
    lines = []
    for entry in found:
        note = f"  [superseded by {quote(newer[entry.block].block.title)}]" if entry.block in newer else ""
        lines.append(f"{entry.block.title}  ({entry.protected_text.source.path}:{entry.line}){note}")
        lines += [*(f"    {line}" for line in entry.text.split("\n")[1:] if line.strip()), ""] if with_text else []
    output.say(*lines or ["No entries."])


@click.command("list")
@json_option
@file_option
def list_entries(as_json: bool, file: Path | None) -> None:
    """List the dated entries, newest first, archives included."""
    found = entries.dated_entries(open_memory(file).protected_texts())
    _show(found, found, as_json, with_text=False)


@click.command()
@click.argument("words", nargs=-1, required=True)
@json_option
@file_option
def search(words: tuple[str, ...], as_json: bool, file: Path | None) -> None:
    """Show the entries and topics that have all the WORDS."""
    protected_texts = open_memory(file).protected_texts()
    dated = entries.dated_entries(protected_texts)
    topics = [
        Entry(protected_text, block)
        for protected_text in protected_texts
        for block in protected_text.blocks
        if block.heading and not block.is_entry
    ]
    wanted = spelling.words(" ".join(words))
    said = ((entry, " ".join(spelling.words(entry.text))) for entry in dated + topics)
    _show(
        [entry for entry, text in said if wanted and all(word in text for word in wanted)],
        dated,
        as_json,
        with_text=True,
    )
