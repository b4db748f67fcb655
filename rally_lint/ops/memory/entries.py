"""Lists and searches the memory's entries."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rally_lint.errors import RallyError
from rally_lint.memory import entries, logs, searching
from rally_lint.memory.entries import Entry
from rally_lint.memory.files import MemoryFiles
from rally_lint.project.project import Project
from rally_lint.results import Part
from rally_lint.text.wording import printable, safe_text, shorten

_LOGS_NAMED = 5
# An entry of a log may be one long line.
_LONGEST_HEADING = 300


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
    # The logs that were passed over, when that left nothing to show.
    not_checked: tuple[str, ...] = ()


def open_memory(project: Project, folder: Path, file: Path | None = None) -> MemoryFiles:
    """The memory `file`, or else the one that belongs to `folder`."""
    return MemoryFiles.chosen(project.require(Part.REPOSITORY, Part.CONFIGURATION), folder, file)


def open_to_write(project: Project, folder: Path, file: Path | None = None) -> MemoryFiles:
    """As `open_memory`. But a project that keeps another convention's logs is not given a memory beside them."""
    memory = open_memory(project, folder, file)
    is_in_use = project.tree.exists(memory.path) or memory.entry_folder is not None
    others = [] if file or is_in_use else logs.guarded_logs(project)
    if len(others) > 1:
        names = ", ".join(map(printable, others[:_LOGS_NAMED]))
        raise RallyError(f"This project keeps {len(others)} logs, such as {names}. Name one with `--file`.")
    return MemoryFiles(project, others[0]) if others else memory


def list_entries(
    project: Project, folder: Path, file: Path | None = None, *, limit: int | None = None
) -> MemoryEntries:
    """The entries, newest first, with those of archives and guarded logs. A broken configuration does not stop it."""
    return _result(project, _read(project, folder, file, with_topics=False), limit)


def search_entries(
    project: Project, query: str, folder: Path, file: Path | None = None, *, limit: int | None = None
) -> MemoryEntries:
    """The entries and topics that have every word of the query, best first."""
    return _result(project, searching.ranked(_read(project, folder, file, with_topics=True), query), limit)


def _read(project: Project, folder: Path, file: Path | None, *, with_topics: bool) -> list[MemoryEntry]:
    memory, log_paths = MemoryFiles.chosen(project, folder, file), logs.guarded_logs(project)
    found = [] if memory.path in log_paths else _in_memory(memory, with_topics=with_topics)
    neighbours = [] if file else memory.neighbours
    if file:
        log_paths = [path for path in log_paths if path == memory.path]
    if not (log_paths or neighbours):
        return found
    for path in neighbours:
        # They share their archives, which have been read.
        found += [one for one in _in_memory(MemoryFiles(project, path), with_topics=with_topics) if one.path == path]
    for path in log_paths:
        listed = [one for one in logs.read_log(project, path) if one.is_entry or with_topics]
        superseded = logs.superseded_by(listed)
        found += [_described_in_log(one, superseded.get(one)) for one in listed]
    return sorted(found, key=lambda entry: entry.date or "", reverse=True)


def _in_memory(memory: MemoryFiles, *, with_topics: bool) -> list[MemoryEntry]:
    texts = memory.protected_texts()
    found = entries.dated_entries(texts)
    superseded = entries.superseded_by(found)
    if with_topics:
        found += [Entry(text, block) for text in texts for block in text.blocks if block.heading and not block.is_entry]
    return [_described(entry, superseded.get(entry.block)) for entry in found]


def about_unguarded_logs(project: Project) -> tuple[str, ...]:
    """Words for the logs that the memory's commands neither read nor write, if there are any."""
    paths = logs.unguarded_logs(project)
    if not paths:
        return ()
    names = ", ".join(map(printable, paths[:_LOGS_NAMED]))
    if len(paths) > _LOGS_NAMED:
        names += f" and {len(paths) - _LOGS_NAMED:,} more"
    return (f"{names} (a log is used only once it is guarded; run `rally-lint init`)",)


def _result(project: Project, found: Sequence[MemoryEntry], limit: int | None) -> MemoryEntries:
    if not found:
        return MemoryEntries((), not_checked=about_unguarded_logs(project))
    shown = tuple(found[:limit])
    return MemoryEntries(shown, left_out=len(found) - len(shown))


def _described_in_log(entry: logs.Listed, newer: logs.Listed | None) -> MemoryEntry:
    return MemoryEntry(
        heading=shorten(entry.title, _LONGEST_HEADING),
        date=entry.date or None,
        path=entry.path,
        line=entry.line,
        superseded_by=shorten(newer.title, _LONGEST_HEADING) if newer else None,
        text=safe_text(entry.text),
    )


def _described(entry: Entry, newer: Entry | None) -> MemoryEntry:
    return MemoryEntry(
        heading=safe_text(entry.block.title),
        date=entry.date or None,
        path=entry.protected_text.source.path,
        line=entry.line,
        superseded_by=safe_text(newer.block.title) if newer else None,
        text=safe_text(entry.text),
    )
