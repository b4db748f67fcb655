"""Reads a protected file's lines as rows: the words that must survive, without the formatting that may change."""

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass

from rally_lint.parse.directives import DIRECTIVE
from rally_lint.parse.document import ParsedFile
from rally_lint.parse.labels import labels_of
from rally_lint.parse.page import Line, LineType, Page
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Source, Span
from rally_lint.text.spelling import UNSPACED

_UNSPACED = lazy(f"[{UNSPACED}\uff00-\uff65]")
_MARKERS = lazy(r"(?:\s*(?:>|[-*+•◦▪‣](?=\s)|\d{1,9}[.)](?=\s)|#{1,6}(?=\s))){0,1000}")
_REGION = lazy(r"<!--\s*rally-lint:\s*(mutable|end)\s*-->")


@dataclass(slots=True, eq=False)
class Row:
    """A line, without what may change freely: white space, bullets and heading marks. A divider has no words."""

    words: str
    span: Span
    line: Line
    # Inside a fence or a comment.
    hidden: bool
    # Inside a region that a comment has marked as free to change.
    mutable: bool = False
    # Nothing can be said of the structure of such a row.
    after_unclosed_fence: bool = False
    # In a closed fence, the indentation and signs before the words, which matter in code.
    margin: str | None = None

    @property
    def is_field(self) -> bool:
        return any(label.strong for label in labels_of(self.line))

    @property
    def is_comment(self) -> bool:
        return self.line.type is LineType.COMMENT


def normalised(text: str) -> str:
    """Single spaces between words. A table's bar is a word, and so is each letter of a script that has no spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\ufeff", "")
        text = _UNSPACED.sub(r" \g<0> ", text)
    if "|" in text:
        text = text.replace("|", " | ")
    return " ".join(text.split())


def mutable_regions(page: Page) -> list[Span]:
    """A region that is never ended frees nothing."""
    regions = []
    region_start = None
    for start, end in page.comments:
        directive = _REGION.fullmatch(page.passage.text, start, end)
        if directive is None:
            continue
        if directive[1] == "mutable":
            region_start = start
        elif region_start is not None:
            regions.append(Span(region_start, end))
            region_start = None
    return regions


def read_rows(source: Source, parsed: ParsedFile, page: Page, regions: list[Span]) -> list[Row]:
    """`parsed` and `page` are what `parse_protected` gave for `source`."""
    text = parsed.source.text
    unclosed_at = min((opener.span.start for opener in parsed.unclosed), default=len(text))
    fence_starts = [fence.opener[0] for fence in page.fences]
    rows = []
    for line in _front_matter_lines(text, page) + page.lines:
        whole = source.line_span(line.start)
        written = text[whole.start : whole.end]
        words = _words_of(line, written)
        if not words and line.type is not LineType.RULE:
            continue
        is_hidden = line.type in (LineType.FENCED, LineType.COMMENT)
        row = Row(words, Span(line.start, line.end), line, is_hidden)
        row.mutable = any(region.start <= line.start < region.end for region in regions)
        row.after_unclosed_fence = line.start >= unclosed_at
        if line.type is LineType.FENCED and not row.after_unclosed_fence:
            fence_start = fence_starts[bisect_right(fence_starts, line.start) - 1]
            row.margin = _margin(written, fence_column=fence_start - source.line_span(fence_start).start)
        rows.append(row)
    return rows


def _front_matter_lines(text: str, page: Page) -> list[Line]:
    stripped = re.finditer(r"\S(?:[^\n]*\S)?", text[: page.body_start])
    return [Line(LineType.TEXT, one.start(), one[0], starts_paragraph=True) for one in stripped if one[0] != "---"]


def _words_of(line: Line, written: str) -> str:
    if line.type is LineType.RULE:
        return ""
    # A line's own text has its comments blanked, and they must survive too.
    is_plain_heading = line.level > 0 and "<!--" not in written
    content = line.text if is_plain_heading else _without_markers(written)
    if "rally-lint:" in content:
        content = DIRECTIVE.sub("", content)
    return normalised(content)


def _without_markers(written: str) -> str:
    """Without the bullets, numbers, quote signs and heading marks that start the line."""
    markers = _MARKERS.match(written)
    return written[markers.end() :] if markers else written


def _margin(written: str, fence_column: int) -> str:
    words_column = len(written) - len(_without_markers(written).lstrip())
    return written[fence_column:words_column]
