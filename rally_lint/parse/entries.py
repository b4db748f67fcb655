"""Splits a section into its repeated entries."""

import re
from collections.abc import Container, Iterator
from itertools import pairwise

from rally_lint.kinds.shape import Part, Shape
from rally_lint.parse.labels import labels_of
from rally_lint.parse.page import Line, Page
from rally_lint.text.patterns import lazy

_SPECIMEN = lazy(r"\W*(?:YYYY-MM-DD|entry (?:format|template)\W*$)", re.IGNORECASE)


class Stretch:
    """An entry's heading is on line `index`, and it stops before line `end`."""

    def __init__(self, index: int, end: int, found: re.Match[str] | None = None) -> None:
        self.index = index
        self.end = end
        self.found = found


def heading_match(shape: Shape, line: Line) -> re.Match[str] | None:
    if not line.level:
        return None
    return _form_match(shape, line.text)


def _form_match(shape: Shape, text: str) -> re.Match[str] | None:
    for form in shape.headings:
        if found := form.match(text):
            return found
    return None


def specimen_lines(page: Page, first: int, limit: int) -> set[int]:
    """The lines of an entry template that a live file keeps for its writers."""
    found, inside = set(), False
    for index in range(first, limit):
        if page.lines[index].level:
            inside = bool(_SPECIMEN.match(page.lines[index].text[:80]))
        if inside:
            found.add(index)
    return found


def headed_entries(page: Page, first: int, limit: int, shape: Shape) -> list[Stretch]:
    """Every entry whose heading has one of the shape's forms."""
    matches = {}
    for index in range(first, limit):
        if found := heading_match(shape, page.lines[index]):
            matches[index] = found
    return [Stretch(index, page.section_end(index, end), matches[index]) for index, end in pairwise([*matches, limit])]


def entries_in(page: Page, first: int, limit: int, part: Part, skipped: Container[int]) -> Iterator[Stretch]:
    """The entries of a section, well headed or not."""
    shape = part.shape
    assert shape is not None
    if not any(page.lines[index].level for index in range(first, limit)):
        yield from _listed_entries(page, first, limit, part, shape)
        return
    headed = {stretch.index: stretch for stretch in headed_entries(page, first, limit, shape)}
    index = first
    while index < limit:
        stretch = headed.get(index)
        if stretch is None and page.lines[index].level and index not in skipped:
            stretch = _unheaded_entry(page, index, limit, part, headed)
        if stretch:
            yield stretch
            index = stretch.end
        else:
            index += 1


def _unheaded_entry(page: Page, index: int, limit: int, part: Part, headed: Container[int]) -> Stretch | None:
    """An entry whose heading has no set form or a wrong one, unless the heading only groups entries or adds a note."""
    lines, end = page.lines, page.section_end(index, limit)
    own_end = next((at for at in range(index + 1, end) if at in headed), end)
    has_fields = any(_has_known_label(line, part) for line in lines[index + 1 : own_end])
    if not has_fields and (own_end < end or part.flag("loose")):
        return None
    if part.flag("loose") and lines[index + 1].level and not _has_known_label(lines[index + 1], part):
        return None
    return Stretch(index, own_end)


def _has_known_label(line: Line, part: Part) -> bool:
    return part.shape is not None and any(label.key in part.shape.by_label for label in labels_of(line))


def _listed_entries(page: Page, first: int, limit: int, part: Part, shape: Shape) -> Iterator[Stretch]:
    """Entries that start at a bold label or a list item."""
    lines = page.lines
    unknown = [index for index in range(first, limit) if not _has_known_label(lines[index], part)]
    starts = [index for index in unknown if not lines[index].depth and _is_bold(lines[index], alone=True)]
    if not starts and not shape.headings:
        depth = min((lines[index].depth for index in range(first, limit) if lines[index].starts_item), default=0)
        items = [index for index in unknown if lines[index].starts_item and lines[index].depth == depth]
        starts = [index for index in items if part.layout == "items" or _is_bold(lines[index], alone=False)]
    for index, end in pairwise([*starts, limit]):
        found = _form_match(shape, lines[index].text)
        needs_fields = part.flag("loose") or (bool(shape.headings) and not found)
        if not needs_fields or any(_has_known_label(line, part) for line in lines[index + 1 : end]):
            yield Stretch(index, end, found)


def _is_bold(line: Line, *, alone: bool) -> bool:
    labels = labels_of(line)
    if not labels:
        return False
    return labels[0].stands_alone if alone else labels[0].strong
