"""Finds where each labelled part of a document starts and ends."""

from collections.abc import Container
from dataclasses import dataclass
from enum import IntEnum

from rally_lint.kinds.shape import Part, Shape
from rally_lint.parse.labels import labels_of
from rally_lint.parse.page import Label, Line, LineType, Page
from rally_lint.text import dates
from rally_lint.text.spelling import label_key

# Bold labels that start a new subject, and so are never a subheading of the part above them.
_ASIDES = ("note", "notes", "summary", "risks", "questions")
_COLUMN_NAMES = ("value", "description", "details", "result", "notes")
_MAX_BARE_LABEL = 40


class Standing(IntEnum):
    """How surely a label is the document's own; the lowest wins."""

    HEADER = 0
    HEADING = 1
    BODY = 2
    NESTED = 3


@dataclass(slots=True, eq=False, repr=False)
class Occurrence:
    """A known label on line `index`, whose content runs to just before line `end`."""

    part: Part
    label: Label
    line: Line
    index: int
    end: int
    standing: Standing
    # Its content starts with a bold label, so later ones are its subheadings too.
    is_grouped: bool = False


class Outline:
    def __init__(self) -> None:
        self.occurrences: dict[str, list[Occurrence]] = {}
        self.unknown: list[Label] = []


def outline_of(page: Page, first: int, limit: int, shape: Shape, skipped: Container[int]) -> Outline:
    outliner = _Outliner(shape, limit)
    page.passage.budget.spend((limit - first) // 16)
    for index in range(first, limit):
        if index not in skipped:
            outliner.take(index, page.lines[index])
    return outliner.outline


class _Outliner:
    def __init__(self, shape: Shape, limit: int) -> None:
        self.shape = shape
        self.limit = limit
        self.outline = Outline()
        # The parts that the current line is inside, outermost first.
        self.open: list[Occurrence] = []
        self.has_bare_parts = any(part.flag("bare") for part in shape.parts.values())
        self.in_header = True
        self.has_text = False
        self.previous: Line | None = None

    def take(self, index: int, line: Line) -> None:
        if line.type is LineType.COMMENT:
            return
        if labels := labels_of(line):
            labels = [label for label in labels if not self._is_date_stamp(label)]
        elif not (self.open or self.has_bare_parts):
            # Plain text outside every part, as most lines are.
            self.has_text = True
            self.previous = line
            return
        if not labels and self.has_bare_parts:
            labels = self._bare_label(line)
        if line.type is LineType.TABLE_HEAD and labels and self._is_column_name(labels[0].value):
            labels = []
        label = labels[0] if labels else None
        part = self.shape.by_label.get(label.key) if label else None
        while self.open and self._closes(self.open[-1], line, label, part):
            self.open.pop().end = index
        if not line.level:
            self.has_text = True
        elif self.has_text and (part is None or part.role == "section"):
            # A title above the fields starts no section, so only a heading after some text ends the header.
            self.in_header = False
        for label in labels:
            self._note(index, line, label, is_last=label is labels[-1])
        self.previous = line

    def _is_date_stamp(self, label: Label) -> bool:
        """`**Created:** 2026-05-04` lists no files."""
        if not label.value:
            return False
        part = self.shape.by_label.get(label.key)
        if part is None or part.format != "paths":
            return False
        after_date = label.value[len("YYYY-MM-DD") :]
        if "/" in after_date or "." in after_date:
            return False
        return dates.moment_or_none(label.value) is not None

    def _bare_label(self, line: Line) -> list[Label]:
        """A section that needs no content may be a plain line."""
        if len(line.text) >= _MAX_BARE_LABEL or line.type is not LineType.TEXT:
            return []
        part = self.shape.by_label.get(label_key(line.text))
        if part is None or not part.flag("bare") or part.layout:
            return []
        place = (line.start, line.end)
        return [Label(line.text, name=place, whole=place, value="", value_start=line.end, strong=True)]

    def _is_column_name(self, cell: str) -> bool:
        key = label_key(cell[:80])
        return key in _COLUMN_NAMES or key in self.shape.by_label

    def _note(self, index: int, line: Line, label: Label, *, is_last: bool) -> None:
        part = self.shape.by_label.get(label.key)
        around = next((current for current in reversed(self.open) if current.part.role != "field"), None)
        if part is None:
            if label.strong or around is None:
                self.outline.unknown.append(label)
            if label.stands_alone and not line.level:
                self.in_header = False
            return
        if around and _belongs_to(around, line, label):
            return
        if part.role == "section":
            self.in_header = False
        # Of several labels on one line, only the last can have content below it.
        end = self.limit if is_last else index + 1
        found = Occurrence(part, label, line, index, end, self._standing(line, around))
        self.outline.occurrences.setdefault(part.name, []).append(found)
        if is_last:
            self.open.append(found)

    def _standing(self, line: Line, around: Occurrence | None) -> Standing:
        if around:
            return Standing.NESTED
        if self.in_header:
            return Standing.HEADER
        return Standing.HEADING if line.level else Standing.BODY

    def _closes(self, current: Occurrence, line: Line, label: Label | None, part: Part | None) -> bool:
        """Whether `line`, with its first label and the part that this names, ends the open part `current`."""
        if current.part.role == "field" and part is not None:
            return True
        if current.line.level:
            if line.level and line.level <= current.line.level:
                return True
            # A section may hold any label, short of one that starts another section which the document must have.
            if label is None or not label.strong or line.depth:
                return False
            return self._starts_required(current, part)
        if line.level or line.type is LineType.RULE or current.line.type is not LineType.TEXT:
            return True
        if line.depth != current.line.depth:
            return line.depth < current.line.depth
        return line.starts_item or self._closes_label(current, line, label, part)

    def _starts_required(self, current: Occurrence, part: Part | None) -> bool:
        if part is None or part is current.part or (current.part.role == "section" and part.role != "section"):
            return False
        needed = part.name in self.shape.required or part.name in self.shape.sometimes_required
        return needed and part.name not in self.outline.occurrences

    def _closes_label(self, current: Occurrence, line: Line, label: Label | None, part: Part | None) -> bool:
        """Whether a line ends the text under a label at its own depth."""
        inner = current.part.shape
        if label is None:
            is_prose = line.starts_paragraph and line.type is LineType.TEXT
            return is_prose and current.part.role != "section" and bool(current.label.value)
        if inner and (label.key in inner.by_label or (current.part.layout and part is None)):
            return False
        if part is None and label.strong and current.part.role != "field" and not current.label.value:
            is_first_line = self.previous is current.line
            if is_first_line and label.stands_alone:
                current.is_grouped = True
            if (current.is_grouped or is_first_line) and label.key not in _ASIDES:
                return False
        if current.part.role != "section":
            return part is not None or label.strong or bool(current.label.value)
        if part is None:
            return label.stands_alone
        return part.name not in self.outline.occurrences or (part.role == "section" and label.strong)


def _belongs_to(around: Occurrence, line: Line, label: Label) -> bool:
    """Whether a known label inside another part is only that part's content, like `- To: the new queue`."""
    if around.part.shape:
        is_own_label = label.key in around.part.shape.by_label
        has_entries = bool(around.part.layout)
        if is_own_label and has_entries:
            return True
        if is_own_label or has_entries:
            return not line.level
    is_list = around.part.role == "section" or not around.label.value
    return is_list and not label.strong and line.depth > around.line.depth
