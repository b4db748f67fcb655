"""Markdown as a list of lines, each with its role. Fields are written line by line, so lines are the unit to read."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from rally_lint.parse.passage import Passage
from rally_lint.text.source import Span

if TYPE_CHECKING:
    from rally_lint.parse.labels import Label


class LineType:
    """No `Enum`, whose members take seven times as long to look up in Python 3.11."""

    HEADING: "LineType"
    TEXT: "LineType"
    TABLE_HEAD: "LineType"
    TABLE_ROW: "LineType"
    FENCED: "LineType"
    EXAMPLE: "LineType"  # Indented code, a quoted document, or a block of YAML.
    COMMENT: "LineType"
    RULE: "LineType"


for _name in LineType.__annotations__:
    setattr(LineType, _name, LineType())

PROSE = (LineType.TEXT, LineType.TABLE_HEAD, LineType.TABLE_ROW)
CONTENT = (*PROSE, LineType.FENCED, LineType.EXAMPLE)


@dataclass(slots=True, eq=False)
class Line:
    """A line that is not blank. `text` starts after any list or quote marker, and has its comments blanked."""

    role: LineType
    start: int
    text: str
    level: int = 0
    depth: int = 0
    starts_item: bool = False
    starts_paragraph: bool = False
    quoted: bool = False
    labels: "list[Label] | None" = None

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Fence(NamedTuple):
    opener: tuple[int, int]
    body: tuple[int, int]
    marker: str
    closed: bool
    quoted: bool


@dataclass(slots=True, eq=False)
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
        end = next((at for at in range(index + 1, limit) if 0 < lines[at].level <= level), limit)
        self.passage.budget.spend((end - index) // 64)
        return end
