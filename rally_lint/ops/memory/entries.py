"""Lists and searches the memory's entries."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from rally_lint.history.blocks import Block
from rally_lint.memory import entries, searching
from rally_lint.memory.entries import Entry
from rally_lint.memory.files import MemoryFiles
from rally_lint.project.project import Project
from rally_lint.results import Part
from rally_lint.text.wording import safe_text


@dataclass(frozen=True, kw_only=True)
class MemoryEntry:
    """A dated entry, or a topic, which has no date."""

    heading: str
    date: str | None
    path: str
    line: int
    # The heading of the entry that outdates it.
    superseded_by: str | None
    # With its heading.
    text: str


@dataclass(frozen=True)
class MemoryEntries:
    entries: tuple[MemoryEntry, ...]
    # How many more there are past the limit.
    left_out: int = 0


def open_memory(project: Project, folder: Path, file: Path | None = None) -> MemoryFiles:
    """The memory `file`, or else the one that belongs to `folder`."""
    return MemoryFiles.chosen(project.require(Part.REPOSITORY, Part.CONFIGURATION), folder, file)


def list_entries(
    project: Project, folder: Path, file: Path | None = None, *, limit: int | None = None
) -> MemoryEntries:
    """The dated entries, newest first, archives included. A broken configuration does not stop it."""
    dated = entries.dated_entries(MemoryFiles.chosen(project, folder, file).protected_texts())
    return _result(dated, entries.superseded_by(dated), limit)


def search_entries(
    project: Project, query: str, folder: Path, file: Path | None = None, *, limit: int | None = None
) -> MemoryEntries:
    """The entries and topics that have every word of the query, best first."""
    texts = MemoryFiles.chosen(project, folder, file).protected_texts()
    dated = entries.dated_entries(texts)
    topics = [Entry(text, block) for text in texts for block in text.blocks if block.heading and not block.is_entry]
    superseded = entries.superseded_by(dated)
    return _result(searching.ranked(dated + topics, query, superseded), superseded, limit)


def _result(found: Sequence[Entry], superseded: Mapping[Block, Entry], limit: int | None) -> MemoryEntries:
    shown = tuple(_described(entry, superseded.get(entry.block)) for entry in found[:limit])
    return MemoryEntries(shown, left_out=len(found) - len(shown))


def _described(entry: Entry, newer: Entry | None) -> MemoryEntry:
    return MemoryEntry(
        heading=safe_text(entry.block.title),
        date=entry.date or None,
        path=entry.protected_text.source.path,
        line=entry.line,
        superseded_by=safe_text(newer.block.title) if newer else None,
        text=safe_text(entry.text),
    )
