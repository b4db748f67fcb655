"""Cuts another convention's log into entries. No schema describes such a file, so dates, ids and headings decide."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from rally_lint.text import spelling
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Span

_ISO_DATE = r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_OTHER_DATE = (
    rf"\b\d{{1,4}}[/.]\d\d?[/.]\d{{4}}\b|\b\d{{4}}/\d\d/\d\d|\b{_MONTH} \d\d?,? \d{{4}}|\b\d\d? {_MONTH} \d{{4}}"
)
ISO_DATE = lazy(_ISO_DATE)
# With the time that may follow it.
ANY_DATE = lazy(rf"(?:{_ISO_DATE}|{_OTHER_DATE})(?:[T ]\d\d?:\d\d(?::\d\d)?Z?)?")
_DATE_OR_ID = lazy(rf"{_ISO_DATE}|\b(?:ADR|DEC|D)-\d")
_LOOSE_DATE_OR_ID = lazy(rf"{_OTHER_DATE}|^\W{{0,3}}(?:#|[A-Z]{{1,8}}-)\d")
_STAMP = lazy(rf"(?:[-*+] +)?[*_\[]{{0,3}}{_ISO_DATE}[ T]\d\d?:\d\d[^\n]{{0,16}}?[*_\]]{{0,3}} *[-–—] ")
_DATED_LINE = lazy(rf"(?:[-*+] +|\| *|(?=[\[*]))[*_\[(]{{0,3}}{_ISO_DATE}")
_HEADING = lazy(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_FENCE = lazy(r"[ \t]*(`{3,}(?!.*`)|~{3,})")
_ITEM = lazy(r"(?:[-*+]|\d{1,9}[.)])[ \t]+|\|")
# Roo writes a stamped line as an entry's title, and the entry's parts as headings below it. This is the first part.
_DECISION_BELOW = lazy(rf"\s*\n(#{{2,6}}) +Decision\b.*\n\s*(?!\s|(?:[-*+] +)?[*_\[]{{0,3}}{_ISO_DATE})")
_HEADER_LINE = lazy(r"(?i)log of updates made\W*$")
_STATUS_HEADING = lazy(r"(?:\d+ )*(?:current|status|latest|last updated|snapshot|next steps)\b")
_BELOW_ALL_HEADINGS = 7


class Form(Enum):
    # A heading with a date or an id, and all that is under it.
    HEADING = auto()
    # A line, list item or table row that starts with a date. If a `Decision` heading comes next, its sections too.
    LINE = auto()
    # Any other heading. It is only that line, and its text follows as notes.
    TOPIC = auto()
    # A paragraph, list item or table row that is in no dated entry.
    NOTE = auto()


@dataclass(eq=False)
class LogEntry:
    form: Form
    # The first line, without its heading marks or bullet.
    title: str
    start: int
    level: int
    # The headings above it, outermost first.
    parents: tuple["LogEntry", ...]
    # Whether it is a list item or a table row.
    is_item: bool = False
    # With its first line, and without the blank lines after it.
    text: str = ""
    # For a dated line whose parts have headings, the level of those.
    parts_level: int | None = None

    @property
    def is_dated(self) -> bool:
        return self.form in (Form.HEADING, Form.LINE)

    @property
    def span(self) -> Span:
        return Span(self.start, self.start + len(self.text))

    @property
    def first_line(self) -> str:
        return self.text.partition("\n")[0]

    @property
    def body(self) -> str:
        return self.text.partition("\n")[2]

    @property
    def date(self) -> str:
        """Empty unless the title has one in ISO form."""
        found = ISO_DATE.search(self.title)
        return found[0] if found else ""

    @cached_property
    def key(self) -> str:
        """The title's words alone."""
        return " ".join(spelling.words(self.title))


def read_entries(text: str, *, loosely: bool = False) -> list[LogEntry]:
    """All of a text with `\\n` line ends, in order.

    `loosely` also takes other forms of date and id, and a line that has a date and no time, to start an entry.
    """
    entries: list[LogEntry] = []
    above: list[LogEntry] = []
    after_blank = False
    for start, line, is_fenced in _lines(text):
        if not line.strip():
            after_blank = not is_fenced
            continue
        current = entries[-1] if entries else None
        new = None
        heading = None if is_fenced else _HEADING.match(line)
        if heading:
            new = _at_heading(start, heading, current, above, loosely=loosely)
        elif not is_fenced:
            new = _at_line(start, line, current, above, loosely=loosely, after_blank=after_blank)
        elif current is None or current.form is Form.TOPIC:
            new = LogEntry(Form.NOTE, line, start, _BELOW_ALL_HEADINGS, tuple(above))
        if new:
            entries.append(new)
            if new.form is Form.LINE and not new.is_item:
                new.parts_level = _parts_level(text, start + len(line), line)
        after_blank = False
    ends = [*(entry.start for entry in entries[1:]), len(text)]
    for entry, end in zip(entries, ends, strict=False):
        entry.text = text[entry.start : end].rstrip()
    return entries


def is_header_line(entry: LogEntry) -> bool:
    """A dated line that only says that updates follow."""
    return bool(_HEADER_LINE.search(entry.key))


def is_status(key: str) -> bool:
    """Whether a heading with these words says how things stand now."""
    return bool(_STATUS_HEADING.match(key))


def _parts_level(text: str, line_end: int, line: str) -> int | None:
    found = _DECISION_BELOW.match(text, line_end)
    return len(found[1]) if found and not _HEADER_LINE.search(line) else None


def _lines(text: str) -> Iterator[tuple[int, str, bool]]:
    """Each line's offset and text, and whether it belongs to a fence."""
    start, opener = 0, ""
    for line in text.split("\n"):
        fence = _FENCE.match(line)
        yield start, line, bool(opener or fence)
        if fence and not opener:
            opener = fence[1]
        elif fence and fence[1].startswith(opener) and not line[fence.end() :].strip():
            opener = ""
        start += len(line) + 1


def _at_heading(
    start: int, heading: re.Match[str], current: LogEntry | None, above: list[LogEntry], *, loosely: bool
) -> LogEntry | None:
    """None for a subheading of the current entry. `above` is brought up to date."""
    level, title = len(heading[1]), heading[2].rstrip(" \t#")
    is_dated = bool(_DATE_OR_ID.search(title) or (loosely and _LOOSE_DATE_OR_ID.search(title)))
    if not is_dated and current and _is_part_of(current, level, title):
        return None
    while above and above[-1].level >= level:
        above.pop()
    entry = LogEntry(Form.HEADING if is_dated else Form.TOPIC, title, start, level, tuple(above))
    above.append(entry)
    return entry


def _is_part_of(entry: LogEntry, level: int, title: str) -> bool:
    """Whether an undated heading goes on with the entry above it."""
    if entry.parts_level is None:
        return entry.form is Form.HEADING and level > entry.level
    return level > entry.parts_level or (level == entry.parts_level and not is_status(" ".join(spelling.words(title))))


def _at_line(
    start: int, line: str, current: LogEntry | None, above: list[LogEntry], *, loosely: bool, after_blank: bool
) -> LogEntry | None:
    """None for a line that goes on with the current entry."""
    item = _ITEM.match(line)
    title = line[item.end() :].strip() if item else line.strip()
    is_in_section = current is not None and (current.form is Form.HEADING or current.parts_level is not None)
    if _STAMP.match(line) or (loosely and not is_in_section and _DATED_LINE.match(line)):
        return LogEntry(Form.LINE, title, start, _BELOW_ALL_HEADINGS, tuple(above), bool(item))
    if current is None or current.form is Form.TOPIC:
        starts_note = True
    elif current.form is Form.NOTE:
        starts_note = bool(item) or (after_blank and not line[0].isspace())
    else:
        # A dated list item ends at the next item. A dated line that is no item has the list below it as its text.
        starts_note = current.form is Form.LINE and bool(item) and current.is_item
    if not starts_note:
        return None
    return LogEntry(Form.NOTE, title, start, _BELOW_ALL_HEADINGS, tuple(above), bool(item))
