"""Reads the logs of other conventions, which stand in for the memory in a project that has adopted them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rally_lint.conventions.protection import Guard
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.history.log_entries import Form, LogEntry, is_header_line, read_entries
from rally_lint.project.project import Project
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Source
from rally_lint.text.wording import printable

_SUPERSEDES = lazy(r"(?m)^\*\*Supersedes:\*\* (.+)")


class Listed(NamedTuple):
    """An entry of a log, or a topic with all its notes."""

    title: str
    date: str
    path: str
    line: int
    text: str
    # If not, it is a topic that stands beside the entries. It can be searched, and is not listed.
    is_entry: bool


def guarded_logs(project: Project) -> list[str]:
    if not project.settings.conventions.guarded:
        return []
    layout = project.settings.layout.over(project.listing.paths)
    return [path for path, guard in layout.protected().items() if guard is Guard.LOG]


def unguarded_logs(project: Project) -> list[str]:
    """Those of a convention that `guard-logs` does not name. The memory's commands pass over them."""
    layout = project.settings.layout.over(project.listing.paths)
    abouts = ((path, layout.classify(path)) for path in layout.checked_files)
    return [path for path, about in abouts if about.is_foreign and about.role == "log" and not about.protection]


def superseded_by(entries: Sequence[Listed]) -> dict[Listed, Listed]:
    """For each entry that a `Supersedes` line of the same log names, the entry that has the line."""
    by_title = {(entry.path, entry.title): entry for entry in entries}
    found = {}
    for newer in entries:
        for title in _SUPERSEDES.findall(newer.text):
            older = by_title.get((newer.path, title.strip()))
            if older is not None and older is not newer:
                found[older] = newer
    return found


def read_log(project: Project, path: str) -> list[Listed]:
    """The newest first, as far as dates and the file's order tell."""
    try:
        source = project.tree.source(path)
    except FileNotFoundError:
        return []
    except UnreadableError as error:
        raise RallyError(f"{printable(path)} was not read, because {error.reason}. {error.remedy}") from None
    entries = read_entries(source.text, loosely=True)
    dated = [entry for entry in entries if entry.is_dated and not is_header_line(entry)]
    listed = [_listed(source, entry, entry.text, is_entry=True) for entry in dated]
    listed += _undated(source, entries, are_entries=not dated)
    dates = [entry.date for entry in dated if entry.date]
    if not (dates and dates[0] > dates[-1]):
        listed.reverse()
    return listed


def _undated(source: Source, entries: list[LogEntry], *, are_entries: bool) -> Iterator[Listed]:
    """Each topic with its notes. Where there are no topics to speak of, each note."""
    topics: dict[LogEntry | None, list[LogEntry]] = {}
    level = _entry_level(entries)
    for note in entries:
        if note.form is Form.NOTE and note.key:
            topic = next((parent for parent in note.parents if parent.level >= level), None)
            topics.setdefault(topic, []).append(note)
    loose_notes = topics.pop(None, [])
    has_list = any(note.is_item for note in loose_notes)
    for note in loose_notes:
        is_entry = are_entries and not topics and (note.is_item or not has_list)
        yield _listed(source, note, note.text, is_entry=is_entry)
    for topic, notes in topics.items():
        assert topic is not None
        yield _listed(source, topic, source.text[topic.start : notes[-1].span.end], is_entry=are_entries)


def _entry_level(entries: list[LogEntry]) -> int:
    """The highest level that several headings have. A lone heading above them is the file's title."""
    levels = sorted(entry.level for entry in entries if entry.form is Form.TOPIC)
    repeated = [level for level, following in pairwise(levels) if level == following]
    return min(repeated, default=max(levels, default=0) + 1)


def _listed(source: Source, entry: LogEntry, text: str, *, is_entry: bool) -> Listed:
    line, _ = source.position(entry.start)
    return Listed(entry.title, entry.date, source.path, line, text, is_entry)
