"""What a project's memories and their archives record."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import time

from rally_lint.conventions.protection import Guard
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.history.protected_text import ProtectedText
from rally_lint.memory import logs
from rally_lint.memory.entries import Entry, dated_entries, superseded_by
from rally_lint.parse.decision_records import records_in
from rally_lint.parse.document import ParsedFile
from rally_lint.project.project import Project
from rally_lint.text import dates
from rally_lint.text.patterns import lazy
from rally_lint.text.wording import safe_text

# As in "[2026-01-05 10:00:00] - Sell tickets by pier".
_STAMP = lazy(rf"(?i)\[(?P<stamp>{dates.DATE_PATTERN}(?:{dates.TIME_PATTERN})?)\][\s:–—-]+(?=\S)")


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
    # The date and time that stood in brackets before its title, as they were written.
    stamp: str = ""


@dataclass(frozen=True)
class Decisions:
    paths: tuple[str, ...]
    # Newest first.
    decisions: tuple[Decision, ...]
    topics: tuple[Topic, ...]


def decisions_in(project: Project, files: Iterable[ParsedFile]) -> Decisions:
    """From those of the files that are memories, archives, another convention's logs or records of a decision."""
    memories, paths = [], set()
    records: list[Decision] = []
    for parsed in files:
        paths.add(parsed.source.path)
        # Records are numbered, so where they have no dates the last name is the newest.
        records[:0] = _recorded_decisions(parsed)
        guard = project.settings.layout.classify(parsed.source.path).protection
        if guard and guard.kind == "memory" and guard is not Guard.LOG and not parsed.unreadable:
            with suppress(UnreadableError):
                memories.append(ProtectedText(parsed.source, project.settings.catalog, "memory", parsed))

    entries = dated_entries(memories)
    places = {entry.block: place for place, entry in enumerate(entries)}
    superseded = {block: places[newer.block] for block, newer in superseded_by(entries).items()}
    decisions = [_decision(project, entry, superseded.get(entry.block)) for entry in entries]
    log_paths = [path for path in (*logs.guarded_logs(project), *logs.unguarded_logs(project)) if path in paths]
    for path in log_paths:
        # The health page reports a log that cannot be read.
        with suppress(RallyError):
            decisions += _decisions_in_log(project, path, len(decisions))
    decisions += records
    if log_paths or records:
        decisions = _newest_first(decisions)
    topics = (
        Topic(memory.source.path, block.title, _body(Entry(memory, block)))
        for memory in memories
        for block in memory.blocks
        if block.heading and block.rows and not block.is_entry
    )
    return Decisions((*(memory.source.path for memory in memories), *log_paths), tuple(decisions), tuple(topics))


def _decisions_in_log(project: Project, path: str, first_place: int) -> list[Decision]:
    entries = [entry for entry in logs.read_log(project, path) if entry.is_entry]
    places = {entry: place for place, entry in enumerate(entries, first_place)}
    superseded = {older: places[newer] for older, newer in logs.superseded_by(entries).items()}
    decisions = [
        Decision(
            path=path,
            line=entry.line,
            heading=safe_text(entry.title),
            title=safe_text(entry.title),
            date=entry.date,
            body=safe_text(entry.text).partition("\n")[2],
            is_archived=False,
            superseded_by=superseded.get(entry),
        )
        for entry in entries
    ]
    return list(map(_with_stamp_apart, decisions))


def _with_stamp_apart(decision: Decision) -> Decision:
    found = _STAMP.match(decision.title)
    return replace(decision, title=decision.title[found.end() :], stamp=found["stamp"]) if found else decision


def _recorded_decisions(parsed: ParsedFile) -> list[Decision]:
    return [
        Decision(
            path=parsed.source.path,
            line=record.line,
            heading=record.title,
            title=record.title,
            date=record.date,
            body=record.body,
            is_archived=parsed.classification.is_archived,
            superseded_by=None,
        )
        for record in records_in(parsed)
    ]


def _newest_first(decisions: list[Decision]) -> list[Decision]:
    def when(place: int) -> tuple[str, time]:
        moment = dates.moment_or_none(decisions[place].stamp)
        return decisions[place].date, moment.time() if moment else time.min

    order = sorted(range(len(decisions)), key=when, reverse=True)
    new_places: dict[int | None, int] = {old: new for new, old in enumerate(order)}
    return [replace(decisions[old], superseded_by=new_places.get(decisions[old].superseded_by)) for old in order]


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
