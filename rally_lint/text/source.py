"""A file's text, and places in it."""

import codecs
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from rally_lint.errors import UnreadableError
from rally_lint.text import limits

# UTF-32's marks begin with UTF-16's, so they come first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROLS = bytes([*range(0x01, 0x09), *range(0x0E, 0x1B), *range(0x1C, 0x20)])
_SAMPLE = 4096
_SAVE_AS_TEXT = "Save it as UTF-8 text."
# Maps the stand-ins that `surrogateescape` leaves for bytes that are not UTF-8.
_WINDOWS_1252 = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)}


class Span(NamedTuple):
    """Character offsets into `Source.text`; `end` is one past the last."""

    start: int
    end: int

    def holds(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end


class Source:
    """Text with LF line endings and no BOM, in which lines and columns are those of the saved file."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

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
    return [0, *accumulate([len(line) + 1 for line in text.split("\n")[:-1]])]


def decode(data: bytes) -> str:
    """Read bytes as editors save them. Stray non-UTF-8 bytes are Windows-1252, even in a file that is mostly UTF-8."""
    if len(data) > limits.MAX_BYTES:
        raise limits.too_large()
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return _decode_wide(data, encoding)
    if b"\0" in data:
        raise UnreadableError("it has NUL bytes, so it is binary, or UTF-16 with no byte-order mark", _SAVE_AS_TEXT)
    sample = data[:_SAMPLE]
    if len(sample) - len(sample.translate(None, _CONTROLS)) > max(4, len(sample) // 20):
        raise UnreadableError("it is binary", _SAVE_AS_TEXT)
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("utf-8", "surrogateescape").translate(_WINDOWS_1252)


def _decode_wide(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        raise UnreadableError(f"it is damaged {encoding.upper()}", _SAVE_AS_TEXT) from None
