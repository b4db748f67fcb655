"""Splits a page into paragraphs and fenced blocks, each with the headings and the line that lead to it."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import cached_property

from rally_lint.parse import inline
from rally_lint.parse.page import PROSE, Line, LineType, Page
from rally_lint.text.language import is_english
from rally_lint.text.limits import Budget
from rally_lint.text.patterns import lazy

_BOX = lazy(r"\[([ xX~-])\](?![(\[])")
_LEADS_ON = lazy(r"(?:[:：][*_\s]{0,4}|^\*\*[^*]{1,80}\*\*)$")
_SENTENCE_END = lazy(r"(?<!e\.g)(?<!i\.e)(?<!\bvs)(?<!etc)[.!?][*_)\"]{0,3}\s|。")
_LANGUAGE = lazy(r"[`~]+\s*(\S*)")
_SHELLS = ("", "bash", "sh", "shell", "zsh", "console", "powershell", "pwsh", "cmd", "fish", "terminal")
_MAX_LEAD = 300


@dataclass(eq=False)
class Paragraph:
    """A paragraph, a heading, the text of a list item, or a table's row. Offsets count from `start`."""

    start: int
    text: str
    # From the outermost in, without the page's title.
    headings: tuple[str, ...]
    # The lines that introduce its list or table, without their code, from the outermost in.
    leads: tuple[str, ...]
    opens_item: bool
    is_row: bool
    # The mark in its checkbox, or else in that of the item around it.
    box: str = ""
    has_own_box: bool = False

    @cached_property
    def code_spans(self) -> list[tuple[int, int]]:
        """With their backticks."""
        if "`" not in self.text:
            return []
        return list(inline.code_and_comments(self.text, Budget()))

    @cached_property
    def words(self) -> str:
        """The text with its code blanked."""
        return inline.blanked(self.text, self.code_spans)

    @cached_property
    def _sentence_ends(self) -> list[int]:
        return [0, *(found.end() for found in _SENTENCE_END.finditer(self.words)), len(self.text)]

    def code(self) -> list[tuple[int, str]]:
        """The offset and text of each code span's content."""
        contents = []
        for start, end in self.code_spans:
            written = self.text[start:end]
            content = written.strip("` ")
            contents.append((start + len(written) - len(written.lstrip("` ")), content))
        return contents

    def around(self, start: int, end: int, reach: int) -> tuple[str, str]:
        """The words of the same sentence before and after a place, up to `reach` characters of each."""
        ends = self._sentence_ends
        first = ends[bisect_right(ends, start) - 1]
        last = ends[bisect_left(ends, end)]
        return self.words[max(first, start - reach) : start], self.words[end : min(last, end + reach)]


@dataclass(eq=False)
class FencedBlock:
    language: str
    headings: tuple[str, ...]
    # The end of the paragraph above it, without its code.
    lead: str
    lines: list[Line] = field(default_factory=list)

    @property
    def is_shell(self) -> bool:
        return self.language in _SHELLS


class Prose:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.paragraphs: list[Paragraph] = []
        self.fenced: list[FencedBlock] = []
        self._headings: list[Line] = []
        self._has_title = False
        # The latest paragraph at each depth of list, from the outermost in.
        self._above: list[tuple[int, Paragraph]] = []
        self._table_head = ""
        for lines in _runs_of(page.lines):
            self._take(lines)

    @cached_property
    def is_english(self) -> bool:
        return is_english(" ".join(paragraph.words for paragraph in self.paragraphs))

    def _take(self, lines: list[Line]) -> None:
        first = lines[0]
        if first.type is LineType.HEADING:
            self._take_heading(first)
        elif first.type is LineType.FENCED:
            self._take_fence(lines)
        elif first.type in PROSE:
            self._take_paragraph(lines)

    def _take_heading(self, heading: Line) -> None:
        self._above = []
        self._headings = [outer for outer in self._headings if outer.level < heading.level]
        if heading.level > 1 or self._has_title:
            self._headings.append(heading)
        self._has_title = True
        self.paragraphs.append(Paragraph(heading.start, heading.text, self._heading_texts(), (), False, False))

    def _heading_texts(self) -> tuple[str, ...]:
        return tuple(heading.text[:_MAX_LEAD] for heading in self._headings)

    def _take_fence(self, lines: list[Line]) -> None:
        fences = self.page.fences
        fence = fences[bisect_right(fences, lines[0].start, key=lambda one: one.body[0]) - 1]
        opener = _LANGUAGE.match(self.page.passage.text, *fence.opener)
        language = opener[1].lower() if opener else ""
        lead = self._above[-1][1].words[-_MAX_LEAD:] if self._above else ""
        self.fenced.append(FencedBlock(language, self._heading_texts(), lead, lines))

    def _take_paragraph(self, lines: list[Line]) -> None:
        first = lines[0]
        is_row = first.type is not LineType.TEXT
        # A table belongs to the paragraph above it, as a list does.
        depth = first.depth + 1 if is_row else first.depth
        while self._above and self._above[-1][0] >= depth:
            self._above.pop()
        leads = [_last_sentence(outer) for at, outer in self._above if at or _LEADS_ON.search(outer.words[-90:])]
        if first.type is LineType.TABLE_ROW:
            leads.append(self._table_head)
        paragraph = Paragraph(
            first.start, _joined(lines), self._heading_texts(), tuple(leads), first.starts_item, is_row
        )
        if first.type is LineType.TABLE_HEAD:
            self._table_head = paragraph.words[:_MAX_LEAD]
        box = _BOX.match(first.text)
        if box:
            paragraph.box, paragraph.has_own_box = box[1].lower(), True
        elif self._above:
            paragraph.box = self._above[-1][1].box
        self._above.append((depth, paragraph))
        self.paragraphs.append(paragraph)


def _last_sentence(paragraph: Paragraph) -> str:
    end = len(paragraph.text)
    return paragraph.around(end - 1, end, _MAX_LEAD)[0] + paragraph.words[-1]


def _runs_of(lines: list[Line]) -> list[list[Line]]:
    """The lines of each paragraph and each fence. Any other line stands alone."""
    runs: list[list[Line]] = []
    for line in lines:
        goes_on = line.type in (LineType.TEXT, LineType.FENCED) and not (line.starts_paragraph or line.starts_item)
        if goes_on and runs and runs[-1][0].type is line.type:
            runs[-1].append(line)
        else:
            runs.append([line])
    return runs


def _joined(lines: list[Line]) -> str:
    """With spaces for line breaks and margins, so that every offset holds."""
    pieces, position = [], lines[0].start
    for line in lines:
        pieces += [" " * (line.start - position), line.text]
        position = line.end
    return "".join(pieces)
