"""A file's text, and places in it."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from rally_lint.text.secrets import masked


class Span(NamedTuple):
    """Character offsets into `Source.text`; `end` is one past the last."""

    start: int
    end: int

    def holds(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end


class Source:
    """Text with LF line endings and no byte-order mark, in which lines and columns are those of the saved file."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def masked_text(self) -> str:
        """Take what is shown from this: a token is known only with its prefix, and a key only with its first line."""
        return masked(self.text)

    @property
    def has_token(self) -> bool:
        return self.masked_text is not self.text

    @cached_property
    def line_starts(self) -> list[int]:
        return line_starts(self.text)

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, both counted from 1."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def line_span(self, offset: int) -> Span:
        line = bisect_right(self.line_starts, offset)
        end = self.line_starts[line] - 1 if line < len(self.line_starts) else len(self.text)
        return Span(self.line_starts[line - 1], end)

    def slice(self, span: Span) -> str:
        return self.text[span.start : span.end]


def line_starts(text: str) -> list[int]:
    ended_lines = text.split("\n")[:-1]
    lengths = [len(line) + 1 for line in ended_lines]
    return [0, *accumulate(lengths)]
