"""What a page says, as against what it shows as code or hides in comments."""

from collections.abc import Iterator

from rally_lint.parse import inline
from rally_lint.parse.page import Line, LineType, Page
from rally_lint.text.limits import Budget

# It is no space, so that what is around the code does not join up.
FILLER = "\x01"
_NOT_PROSE = (LineType.FENCED, LineType.EXAMPLE, LineType.COMMENT)


def prose_of(page: Page) -> str:
    """The page's text with code and comments overwritten, and every offset unchanged."""
    text, budget = page.passage.text, Budget()
    hidden = []
    for block in _blocks(page.lines):
        start, end = block[0].start, block[-1].end
        if block[0].type in _NOT_PROSE:
            hidden.append((start, end))
        elif text.find("`", start, end) >= 0:
            spans = inline.code_and_comments(text[start:end], budget)
            hidden += [(start + first, start + last) for first, last in spans]
    return inline.blanked(inline.blanked(text, hidden, FILLER), sorted(page.comments), FILLER)


def with_headings(lines: list[Line]) -> Iterator[tuple[Line, tuple[Line, ...]]]:
    """Each line, with the headings that it is under, outermost first."""
    above: tuple[Line, ...] = ()
    for line in lines:
        if line.level:
            above = tuple(heading for heading in above if heading.level < line.level)
        yield line, above
        if line.level:
            above += (line,)


def _blocks(lines: list[Line]) -> Iterator[list[Line]]:
    """The lines that one code span can run across."""
    block: list[Line] = []
    for line in lines:
        goes_on = bool(block) and line.type is block[-1].type is LineType.TEXT and not line.starts_paragraph
        if block and not goes_on:
            yield block
            block = []
        block.append(line)
    if block:
        yield block
