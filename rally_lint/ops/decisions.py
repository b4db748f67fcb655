"""What a project's memories and their archives record."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from rally_lint.conventions.protection import Guard
from rally_lint.errors import UnreadableError
from rally_lint.history.protected_text import ProtectedText
from rally_lint.memory.entries import Entry, dated_entries, superseded_by
from rally_lint.parse.document import ParsedFile
from rally_lint.project.project import Project


@dataclass(frozen=True)
class Topic:
    path: str
    heading: str
    # The Markdown under the heading.
    body: str


@dataclass(frozen=True, kw_only=True)
class Decision:
    path: str
    line: int
    heading: str
    title: str
    date: str
    body: str
    is_archived: bool
    # The place, among the decisions, of the one that supersedes it.
    superseded_by: int | None


@dataclass(frozen=True)
class Decisions:
    paths: tuple[str, ...]
    # Newest first.
    decisions: tuple[Decision, ...]
    topics: tuple[Topic, ...]


def decisions_in(project: Project, files: Iterable[ParsedFile]) -> Decisions:
    """From those of the files that are memories or archives."""
    memories = []
    for parsed in files:
        guard = project.settings.layout.classify(parsed.source.path).protection
        if guard and guard.kind == "memory" and guard is not Guard.LOG and not parsed.unreadable:
            with suppress(UnreadableError):
                memories.append(ProtectedText(parsed.source, project.settings.catalog, "memory", parsed))

    entries = dated_entries(memories)
    places = {entry.block: place for place, entry in enumerate(entries)}
    superseded = {block: places[newer.block] for block, newer in superseded_by(entries).items()}
    decisions = (_decision(project, entry, superseded.get(entry.block)) for entry in entries)
    topics = (
        Topic(memory.source.path, block.title, _body(Entry(memory, block)))
        for memory in memories
        for block in memory.blocks
        if block.heading and block.rows and not block.is_entry
    )
    return Decisions(tuple(memory.source.path for memory in memories), tuple(decisions), tuple(topics))


def _decision(project: Project, entry: Entry, newer: int | None) -> Decision:
    path = entry.protected_text.source.path
    about = project.layout.classify(path)
    return Decision(
        path=path,
        line=entry.line,
        heading=entry.block.title,
        title=entry.field("Title") or entry.block.title,
        date=entry.date,
        body=_body(entry),
        is_archived=about.archive_of == "memory" and not about.is_entry_file,
        superseded_by=newer,
    )


def _body(entry: Entry) -> str:
    return entry.text.partition("\n")[2]
