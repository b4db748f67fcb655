"""What a project's memories and their archives record."""

import posixpath
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from rally_lint.conventions.protection import Guard
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.history.protected_text import ProtectedText
from rally_lint.memory import logs
from rally_lint.memory.entries import Entry, dated_entries, superseded_by
from rally_lint.parse.document import ParsedFile
from rally_lint.project.project import Project
from rally_lint.text import dates
from rally_lint.text.patterns import lazy
from rally_lint.text.wording import safe_text

_HEAD_OF_A_RECORD = 2000
_TITLE_HEADING = lazy(r"#{1,2}[ \t]+(.+)")
_TITLE_FIELD = lazy(r"(?m)^title:(.+)")
_STATUS_FIELD = lazy(r"(?m)^status:[ '\"]*([^'\"\n]+)")
# As a field, in a table, or under a heading. Only the day is taken.
_DATE_FIELD = lazy(rf"(?im)^[-*#|> ]{{0,8}}(?:date|created|decided)[\W_]{{1,12}}?({dates.DATE_PATTERN})")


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
    """From those of the files that are memories, archives, another convention's logs or records of a decision."""
    memories, records, paths = [], [], set()
    for parsed in files:
        paths.add(parsed.source.path)
        if _is_decision_record(parsed):
            records.append(_recorded_decision(parsed))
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
    # Records are numbered, so where they have no dates the last name is the newest.
    decisions += reversed(records)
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
    return [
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


def _is_decision_record(parsed: ParsedFile) -> bool:
    about = parsed.classification
    if not about.is_foreign or about.role != "record" or parsed.unreadable:
        return False
    return about.convention == "adr" or "decisions" in parsed.source.path.lower().split("/")


def _recorded_decision(parsed: ParsedFile) -> Decision:
    """A file that is one decision. Its title and date are in its front matter, or at the top of its text."""
    path, text = parsed.source.path, parsed.source.text
    body_start = parsed.page.body_start if parsed.page else 0
    front_matter, body = text[:body_start], text[body_start:].lstrip()
    title = posixpath.splitext(posixpath.basename(path))[0]
    if heading := _TITLE_HEADING.match(body):
        title, body = heading[1].strip(), body[heading.end() :]
    elif field := _TITLE_FIELD.search(front_matter):
        title = field[1].strip(" '\"")
    if status := _STATUS_FIELD.search(front_matter):
        body = f"Status: {status[1]}\n\n{body}"
    date_field = _DATE_FIELD.search(text[:_HEAD_OF_A_RECORD])
    written = dates.moment_or_none(date_field[1]) if date_field else None
    return Decision(
        path=path,
        line=1,
        heading=title,
        title=title,
        date=written.date().isoformat() if written else "",
        body=body,
        is_archived=parsed.classification.is_archived,
        superseded_by=None,
    )


def _newest_first(decisions: list[Decision]) -> list[Decision]:
    order = sorted(range(len(decisions)), key=lambda place: decisions[place].date, reverse=True)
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
