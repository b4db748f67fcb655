"""Reads out the records of one of a channel's files, for `check` to validate."""

from collections.abc import Iterator
from pathlib import Path

from rally_lint.channel.folder.files import MAX_RECORD_BYTES, lines_of


def records_in(file: Path) -> Iterator[tuple[int, bytes]]:
    """Each with its line number."""
    with file.open("rb") as stream:
        if ".jsonl" not in file.name:
            yield 1, stream.read(MAX_RECORD_BYTES)
            return
        for number, (line, _) in enumerate(lines_of(stream), 1):
            if line.strip():
                yield number, line
