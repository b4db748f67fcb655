"""Reads a protected file's lines as rows: the words that must survive, without the formatting that may change."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from rally_lint.history.formatting import Code, language_of, normalised
from rally_lint.parse.directives import DIRECTIVE
from rally_lint.parse.document import ParsedFile
from rally_lint.parse.labels import labels_of
from rally_lint.parse.page import Line, LineType, Page
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Source, Span

__all__ = ["Row", "mutable_regions", "normalised", "read_rows"]

_MARKERS = lazy(r"(?:\s*(?:>|[-*+•◦▪‣](?=\s)|\d{1,9}[.)](?=\s)|#{1,6}(?=\s))){0,1000}")
_LINK_DEFINITION = lazy(r"\[[^\[\]]+\]: \S+(?: [\"(].*)?")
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
    # The whole block of code that it is a line of.
    code: Code | None = None

    @property
    def exact_words(self) -> str:
        """In code, every sign counts."""
        if self.margin is None:
            return self.words
        return self.margin + " ".join(_without_markers(self.line.text).split())

    @property
    def is_field(self) -> bool:
        return any(label.strong for label in labels_of(self.line))

    @property
    def is_comment(self) -> bool:
        return self.line.type is LineType.COMMENT

    @property
    def is_link_definition(self) -> bool:
        return self.words.startswith("[") and not self.hidden and bool(_LINK_DEFINITION.fullmatch(self.words))

    @property
    def may_stand_anywhere(self) -> bool:
        """It belongs to no entry or topic. mdformat, for one, moves the definitions of links to the end."""
        return self.after_unclosed_fence or self.is_comment or self.is_link_definition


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
    rows: list[Row] = []
    for line in _front_matter_lines(text, page) + page.lines:
        whole = source.line_span(line.start)
        if rows and rows[-1].span.start >= whole.start:
            continue  # The parser has read this line in two parts.
        written = text[whole.start : whole.end]
        words = _words_of(line, written)
        if not words and line.type is not LineType.RULE:
            continue
        is_hidden = line.type in (LineType.FENCED, LineType.COMMENT)
        row = Row(words, Span(line.start, line.end), line, is_hidden)
        row.mutable = _is_inside(line.start, regions)
        row.after_unclosed_fence = line.start >= unclosed_at
        if line.type is LineType.FENCED and not row.after_unclosed_fence:
            fence_start = fence_starts[bisect_right(fence_starts, line.start) - 1]
            row.margin = _margin(written, fence_column=fence_start - source.line_span(fence_start).start)
        rows.append(row)
    _note_code(rows, source, page)
    return rows


def _is_inside(offset: int, regions: list[Span]) -> bool:
    before = bisect_right(regions, offset, key=lambda region: region.start)
    return before > 0 and offset < regions[before - 1].end


def _note_code(rows: list[Row], source: Source, page: Page) -> None:
    fence_starts = [fence.opener[0] for fence in page.fences]
    blocks: list[tuple[str, list[Row]]] = []
    if page.body_start:
        blocks.append(("yaml", [row for row in rows if row.span.start < page.body_start]))
    for row in rows:
        line = row.line
        is_indented = line.type is LineType.EXAMPLE and not line.quoted
        if row.margin is None and not is_indented:
            continue
        if line.starts_paragraph or not blocks:
            language = ""
            if not is_indented:
                opener = page.fences[bisect_right(fence_starts, line.start) - 1].opener
                language = language_of(source.slice(Span(*opener)))
            blocks.append((language, []))
        blocks[-1][1].append(row)
    for language, lines in blocks:
        code = Code(language, "\n".join(source.slice(source.line_span(row.span.start)) for row in lines))
        for row in lines:
            row.code = code


def _front_matter_lines(text: str, page: Page) -> list[Line]:
    stripped = re.finditer(r"\S(?:[^\n]*\S)?", text[: page.body_start])
    return [Line(LineType.TEXT, one.start(), one[0], starts_paragraph=True) for one in stripped if one[0] != "---"]


def _words_of(line: Line, written: str) -> str:
    if line.type is LineType.RULE:
        return ""
    # A line's own text has its comments blanked, and they must survive too.
    is_plain_heading = line.level > 0 and "<!--" not in written
    is_inside_paragraph = line.type is LineType.TEXT and not (line.starts_paragraph or line.starts_item)
    if is_plain_heading:
        content = line.text
    elif is_inside_paragraph:
        # A number that wrapping has put at the start of a line is no list's.
        content = written.lstrip("> \t")
    else:
        content = _without_markers(written)
    if line.type in (LineType.TABLE_HEAD, LineType.TABLE_ROW):
        # The outer bars are optional.
        content = f"|{content.strip().removeprefix('|').removesuffix('|')}|"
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
