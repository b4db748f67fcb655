"""Markdown as a list of lines, each with its type. Fields are written line by line, so lines are the unit to read."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from rally_lint.parse.passage import Passage
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Span
from rally_lint.text.spelling import label_key

# A letter, a digit or an ellipsis: what makes text more than punctuation.
HAS_WORD = lazy(r"[^\W_]|\.\.\.|…")


class LineType(Enum):
    HEADING = auto()
    TEXT = auto()
    TABLE_HEAD = auto()
    TABLE_ROW = auto()
    FENCED = auto()
    EXAMPLE = auto()  # Indented code, a quoted document, or a block of YAML.
    COMMENT = auto()
    RULE = auto()  # A divider, such as `---`.


PROSE = (LineType.TEXT, LineType.TABLE_HEAD, LineType.TABLE_ROW)
CONTENT = (*PROSE, LineType.FENCED, LineType.EXAMPLE)


class Label(NamedTuple):
    """`name` is the label's own words, `whole` includes its markup, and `value` is what follows on the line."""

    text: str
    name: tuple[int, int]
    whole: tuple[int, int]
    value: str
    value_start: int
    # Bold or a heading, as against a plain `Name:`.
    strong: bool
    # What stands in brackets after the name.
    remark: str = ""
    # It follows another field on its line, because a formatter has joined their lines.
    is_run_in: bool = False

    @property
    def key(self) -> str:
        return label_key(self.text)

    @property
    def stands_alone(self) -> bool:
        return self.strong and not HAS_WORD.search(self.value)


@dataclass(slots=True, eq=False)
class Line:
    """A line that is not blank. `text` starts after any list or quote marker, and has its comments blanked."""

    type: LineType
    start: int
    text: str
    # A heading's level. It is 0 on any other line.
    level: int = 0
    # How many lists it is inside.
    depth: int = 0
    starts_item: bool = False
    starts_paragraph: bool = False
    quoted: bool = False
    # Filled in by `labels_of`, when first asked for.
    labels: list[Label] | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Fence(NamedTuple):
    opener: tuple[int, int]
    body: tuple[int, int]
    marker: str
    closed: bool
    quoted: bool


@dataclass(slots=True, eq=False, repr=False)
class Page:
    """All offsets are into `passage`."""

    passage: Passage
    lines: list[Line] = field(default_factory=list)
    fences: list[Fence] = field(default_factory=list)
    comments: list[tuple[int, int]] = field(default_factory=list)
    unclosed_comment: tuple[int, int] | None = None
    body_start: int = 0

    def span(self, line: Line) -> Span:
        return self.passage.span(line.start, line.end)

    def section_end(self, index: int, limit: int) -> int:
        """Where the heading at `index` stops: at the next one of its level or higher."""
        lines, level = self.lines, self.lines[index].level
        end = limit
        for later in range(index + 1, limit):
            if 0 < lines[later].level <= level:
                end = later
                break
        self.passage.budget.spend((end - index) // 64)
        return end
