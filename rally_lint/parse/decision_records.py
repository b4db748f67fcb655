"""The decisions in another convention's records: a file that is one decision, or a design that lists several."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from rally_lint.parse.document import ParsedFile
from rally_lint.parse.page import LineType, Page
from rally_lint.text import dates
from rally_lint.text.patterns import lazy

_HEAD_OF_A_RECORD = 2000
_TITLE_HEADING = lazy(r"#{1,2}[ \t]+(.+)")
_TITLE_FIELD = lazy(r"(?m)^title:(.+)")
_STATUS_FIELD = lazy(r"(?m)^status:[ '\"]*([^'\"\n]+)")
# As a field, in a table, or under a heading. Only the day is taken.
_DATE_FIELD = lazy(rf"(?im)^[-*#|> ]{{0,8}}(?:date|created|decided)[\W_]{{1,12}}?({dates.DATE_PATTERN})")
# spec-kit and OpenSpec ask for a feature's decisions in these.
_DESIGNS = ("research.md", "design.md")
_DECISION = r"(?:decision|決定|決策|决定|决策)"
_DECISION_LABEL = lazy(rf"(?i)[*_]{{0,2}}{_DECISION}[*_]{{0,2}}(?: ?[:：]|$)")
_NUMBERED_DECISION = lazy(rf"(?i){_DECISION} ?\d")
_LIST_OF_DECISIONS = lazy(r"(?i)(?:\d+\. )?(?:\w+ )?decisions$")


class Record(NamedTuple):
    line: int
    title: str
    # Empty if the file gives none.
    date: str
    body: str


class _Section(NamedTuple):
    title: str
    # Places among the page's lines: its heading, and the first line that is not in it.
    first: int
    end: int


def records_in(parsed: ParsedFile) -> list[Record]:
    about, path = parsed.classification, parsed.source.path.lower()
    if not about.is_foreign or about.role != "record" or parsed.unreadable:
        return []
    if about.convention == "adr" or "decisions" in path.split("/"):
        return [_whole_file(parsed)]
    if parsed.page and posixpath.basename(path) in _DESIGNS:
        return list(_in_design(parsed, parsed.page))
    return []


def _whole_file(parsed: ParsedFile) -> Record:
    """Its title and date are in its front matter, or at the top of its text."""
    text = parsed.source.text
    body_start = parsed.page.body_start if parsed.page else 0
    front_matter, body = text[:body_start], text[body_start:].lstrip()
    title = posixpath.splitext(posixpath.basename(parsed.source.path))[0]
    if heading := _TITLE_HEADING.match(body):
        title, body = heading[1].strip(), body[heading.end() :]
    elif field := _TITLE_FIELD.search(front_matter):
        title = field[1].strip(" '\"")
    if status := _STATUS_FIELD.search(front_matter):
        body = f"Status: {status[1]}\n\n{body}"
    return Record(1, title, _date_of(parsed), body)


def _date_of(parsed: ParsedFile) -> str:
    """From the top of the file, or else from the name of its folder, which OpenSpec dates when it archives it."""
    field = _DATE_FIELD.search(parsed.source.text[:_HEAD_OF_A_RECORD])
    written = dates.moment_or_none(field[1] if field else _folder_of(parsed)[:10])
    return written.date().isoformat() if written else ""


def _folder_of(parsed: ParsedFile) -> str:
    return posixpath.basename(posixpath.dirname(parsed.source.path))


def _in_design(parsed: ParsedFile, page: Page) -> Iterator[Record]:
    source, date = parsed.source, _date_of(parsed)
    lines = source.text.split("\n")

    def line_of(place: int) -> int:
        return source.position(page.span(page.lines[place]).start)[0] if place < len(page.lines) else len(lines) + 1

    for section in _decisions_under(page, 0, len(page.lines)):
        title = section.title
        if _LIST_OF_DECISIONS.match(title):
            title = f"{title} of {_folder_of(parsed)}"
        start = line_of(section.first)
        yield Record(start, title, date, "\n".join(lines[start : line_of(section.end) - 1]))


def _decisions_under(page: Page, first: int, end: int) -> Iterator[_Section]:
    for section in _sections(page, first, end):
        inner = _sections(page, section.first + 1, section.end)
        if _LIST_OF_DECISIONS.match(section.title):
            yield from inner or [section]
        elif page.lines[section.first].level > 1 and _is_one_decision(page, section, inner):
            yield section
        else:
            yield from _decisions_under(page, section.first + 1, section.end)


def _is_one_decision(page: Page, section: _Section, inner: list[_Section]) -> bool:
    """Its heading says so, or it has a field of that name, or one heading of that name."""
    if _NUMBERED_DECISION.match(section.title) or _DECISION_LABEL.match(section.title):
        return True
    own_lines = page.lines[section.first + 1 : inner[0].first if inner else section.end]
    if any(line.type is LineType.TEXT and _DECISION_LABEL.match(line.text) for line in own_lines):
        return True
    return sum(bool(_DECISION_LABEL.match(one.title)) for one in inner) == 1


def _sections(page: Page, first: int, end: int) -> list[_Section]:
    """The outermost ones between those places."""
    headings: list[int] = []
    for place in range(first, end):
        level = page.lines[place].level
        if level and (not headings or level <= page.lines[headings[-1]].level):
            headings.append(place)
    ends = [*headings[1:], end]
    return [_Section(page.lines[one].text.strip("# "), one, stop) for one, stop in zip(headings, ends, strict=False)]
