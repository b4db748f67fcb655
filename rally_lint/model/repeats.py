"""Finds the sections of a log that repeat earlier ones, and the headings that take an id again."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from rally_lint.parse.page import Line, LineType, Page
from rally_lint.parse.prose import with_headings
from rally_lint.text.patterns import lazy

# Shorter bodies are stock phrases, such as "All tests pass".
_MIN_BODY = 100
_WORD = lazy(r"[^\W_]+")
# `memory add` numbers a heading that is taken.
_COPY_NUMBER = lazy(r" \(\d\)$")
_DATE = lazy(r"\d{4}-\d\d-\d\d")
# The ids of decisions and lessons. A ticket's id may well head several entries.
_ID = lazy(r"(?i)[\[*`]*(?P<prefix>ADR|AD|DEC|DECISION|DR|D|LESSON|L)-(?P<number>\d{1,9})(?!\w|[.-]\d)")
_RETURNS_TO_IT = lazy(
    r"(?i)\b(?:updated?|amend\w*|addendum|revis\w+|supersed\w+|follow-?up|continued|correct\w+|clarif\w+)\b"
)


class Repeat(NamedTuple):
    """One or more sections in a row, from `heading` to the offset `end`."""

    heading: Line
    end: int
    original: Line


class _Section(NamedTuple):
    heading: Line
    end: int
    title: str
    # The titles of the sections that it is in, outermost first.
    parents: tuple[str, ...]


def repeated_sections(page: Page) -> Iterator[Repeat]:
    sections = _sections(page)
    originals = _originals(page, sections)
    _add_short_sections(page, sections, originals)
    titles = Counter(section.title for section in sections)
    copies = Counter(sections[index].title for index in originals)
    for run in _runs(sorted(originals)):
        first, original = sections[run[0]], sections[originals[run[0]]]
        is_dated = bool(_DATE.search(first.heading.text))
        # A section with no date may be only a part of an entry, and different entries can have a part in common.
        if not is_dated and first.parents != original.parents:
            continue
        # Many entries have a section such as "Checks", and now and then two of them truly say the same.
        is_stock = titles[first.title] > copies[first.title] + 1 and not is_dated
        if len(run) > 1 or not is_stock:
            yield Repeat(first.heading, sections[run[-1]].end, original.heading)


def _sections(page: Page) -> list[_Section]:
    sections: list[_Section] = []
    above: list[_Section] = []
    for line in page.lines:
        if line.level:
            above = [section for section in above if section.heading.level < line.level]
            title = _words(_COPY_NUMBER.sub("", line.text))
            sections.append(_Section(line, line.end, title, tuple(section.title for section in above)))
            above.append(sections[-1])
        elif sections and line.type is not LineType.RULE:
            sections[-1] = sections[-1]._replace(end=line.end)
    return sections


def _originals(page: Page, sections: list[_Section]) -> dict[int, int]:
    """For each section that repeats another, by index, the one that it repeats."""
    titles = Counter(section.title for section in sections)
    compared = []
    for index, section in enumerate(sections):
        if titles[section.title] > 1:
            body = _body(page, section)
            if len(body) >= _MIN_BODY:
                compared.append((section.title, body + " ", index))
    originals = {}
    # Sorting puts a body next to those that it begins.
    for (title, body, index), (next_title, next_body, next_index) in pairwise(sorted(compared)):
        if title == next_title and next_body.startswith(body):
            originals[max(index, next_index)] = min(index, next_index)
    return originals


def _add_short_sections(page: Page, sections: list[_Section], originals: dict[int, int]) -> None:
    """A copied entry has parts too short to judge alone. They are copies if they stand beside one."""
    for index, original in sorted(originals.items()):
        for step in (-1, 1):
            copy, model = index + step, original + step
            while model >= 0 and original < copy < len(sections) and model < index and copy not in originals:
                one, other = sections[copy], sections[model]
                if one.title != other.title or _body(page, one) != _body(page, other):
                    break
                originals[copy] = model
                copy, model = copy + step, model + step


def _body(page: Page, section: _Section) -> str:
    return _words(page.passage.text[section.heading.end : section.end])


def _runs(indexes: list[int]) -> list[list[int]]:
    runs: list[list[int]] = []
    for index in indexes:
        if runs and runs[-1][-1] == index - 1:
            runs[-1].append(index)
        else:
            runs.append([index])
    return runs


def reused_ids(page: Page) -> Iterator[tuple[str, Line, Line]]:
    """Each id that heads a second entry of another title, with that heading and the first."""
    firsts: dict[tuple[int, str, int], Line] = {}
    clashes = []
    parents = dict(with_headings([line for line in page.lines if line.level]))
    for line in parents:
        found = _ID.match(line.text)
        if found is None or _RETURNS_TO_IT.search(line.text):
            continue
        first = firsts.setdefault((line.level, found["prefix"].upper(), int(found["number"])), line)
        if not _words(line.text).startswith(_words(first.text)):
            clashes.append((found, line, first))
    # Where the first number comes again, each section counts afresh.
    restarted = {found["prefix"].upper() for found, _, _ in clashes if int(found["number"]) == 1}
    # Where few entries have an id, it is that of what they are about, as in a diary of the work on a decision.
    entries = Counter(line.level for line in parents)
    with_an_id = Counter(line.level for line in parents if _ID.match(line.text))
    for found, line, first in clashes:
        if with_an_id[line.level] * 2 <= entries[line.level]:
            continue
        if found["prefix"].upper() not in restarted or parents[first] == parents[line]:
            yield f"{found['prefix']}-{found['number']}", line, first


def _words(text: str) -> str:
    return " ".join(_WORD.findall(text.casefold()))
