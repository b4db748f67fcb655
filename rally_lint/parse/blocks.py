"""Turns markdown-it's tokens into lines."""

from collections.abc import Callable

from rally_lint.parse import inline
from rally_lint.parse.joined_fields import has_joined_fields, label_joined_fields, lift_label_out_of_item
from rally_lint.parse.labels import labels_of
from rally_lint.parse.page import Fence, Line, LineType, Page
from rally_lint.parse.passage import Passage
from rally_lint.parse.tokens import Token, block_tokens, pay_in_advance
from rally_lint.text.patterns import lazy
from rally_lint.text.source import line_starts

_ODD_SPACES = lazy("[\0\u00a0\u2000-\u200a\u202f\u205f\u3000]")
# Pasted from a terminal. A marker after one moves to the front, or the blanks would make the line indented code.
_COLOUR_CODE = lazy(r"(?:\x1b\[[\d;]{0,20}m)+(#{1,6} |[-*+] )?")
_TABLE_RULE = lazy(r"(?=.*\|)[|:\s]*-[-|:\s]*")
_SKIPPED_TOKENS = frozenset({"inline", "heading_close", "bullet_list_open", "bullet_list_close"})
# Bullets pasted from a word processor, which Markdown does not know.
_LOOSE_BULLET = lazy(r"[•◦▪‣]\s+")


def read_page(passage: Passage, is_title: Callable[[str], object], body_start: int = 0) -> Page:
    """`is_title` settles whether `Name: text` above `---` is a heading. Front matter ends at `body_start`."""
    text = passage.text
    pay_in_advance(passage)
    if not text.isascii() or "\0" in text:
        text = _ODD_SPACES.sub(" ", text)
    if "\x1b" in text:
        text = _COLOUR_CODE.sub(lambda found: (found[1] or "").ljust(len(found[0])), text)
    text = inline.blanked(text, [(0, body_start)]).replace("\r", " ")
    tokens = block_tokens(text, passage.budget)
    builder = _PageBuilder(Page(passage, body_start=body_start), text, is_title)
    # Each token is let go as it is read, which keeps a large file's peak low.
    tokens.reverse()
    while tokens:
        token = tokens.pop()
        if token.type not in _SKIPPED_TOKENS:
            # The text of a heading is in the token after the one that opens it.
            following = tokens[-1] if token.nesting == 1 else token
            builder.take(token, following)
    return builder.page


class _PageBuilder:
    def __init__(self, page: Page, text: str, is_title: Callable[[str], object]) -> None:
        self.page = page
        self.text = text
        self.is_title = is_title
        self.raw_lines = text.split("\n")
        self.line_starts = line_starts(text)
        self.depth = 0
        self.quote_depth = 0
        self.item_is_starting = False
        self.in_quoted_document = False

    def take(self, token: Token, following: Token) -> None:
        first, last = token.map or (0, 0)
        match token.type:
            case "paragraph":
                self._paragraph(first, token.content)
            case "list_item_open" | "list_item_close":
                self.depth += token.nesting
                self.item_is_starting = token.nesting == 1
                if self.item_is_starting and self.page.lines and self.page.lines[-1].depth == self.depth == 1:
                    lift_label_out_of_item(self.page.lines)
            case "blockquote_open" | "blockquote_close":
                self.quote_depth += token.nesting
                if self.quote_depth == 0:
                    self.in_quoted_document = False
            case "heading_open" if token.markup in ("=", "-"):
                self._underlined_text(first, last - 1, following.content, token.markup)
            case "heading_open":
                self._hash_heading(first, following.content, len(token.markup))
            case "html_block":
                self._comment_block(first, token.content)
            case "fence":
                self._fence(token, first, last)
            case "code_block":
                self.page.lines += self._lines(first, token.content, LineType.EXAMPLE)
            case "hr":
                self.page.lines += self._lines(first, token.markup[-1], LineType.RULE)

    def _lines(self, first: int, content: str, line_type: LineType) -> list[Line]:
        """markdown-it strips markers from the left only, so each line's content is the end of the original line."""
        lines = []
        is_quoted = self.quote_depth > 0
        for number, written in enumerate(content.split("\n"), first):
            if text := written.strip():
                start = self.line_starts[number] + max(0, len(self.raw_lines[number].rstrip()) - len(text))
                lines.append(Line(line_type, start, text, depth=self.depth, quoted=is_quoted))
        if lines:
            lines[0].starts_paragraph = True
            lines[0].starts_item = self.item_is_starting
            self.item_is_starting = False
        return lines

    def _paragraph(self, first: int, content: str) -> list[Line]:
        lines = self._lines(first, content, LineType.EXAMPLE if self.in_quoted_document else LineType.TEXT)
        if "<!--" in content:
            self._blank_comments(lines)
        if "|" in content and not self.in_quoted_document:
            lines = _with_table(lines)
        has_left_list = False
        for line in lines:
            bullet = None if line.text.isascii() else _LOOSE_BULLET.match(line.text)
            if bullet:
                line.start += bullet.end()
                line.text = line.text[bullet.end() :]
                line.depth += 1
                line.starts_item = True
            elif line.depth and line is not lines[0]:
                # A label straight after a list joins its last item in CommonMark, but nobody means that.
                if not has_left_list:
                    has_left_list = self._at_margin(line) and bool(labels_of(line))
                if has_left_list:
                    line.depth = 0
        if lines and has_joined_fields(content):
            label_joined_fields(lines, self.page.passage.budget)
        self.page.lines += lines
        return lines

    def _at_margin(self, line: Line) -> bool:
        margin = self.text.rfind("\n", 0, line.start) + 1
        return self.text[margin : line.start] in ("", "> ", ">")

    def _blank_comments(self, lines: list[Line]) -> None:
        base = lines[0].start
        text = self.text[base : lines[-1].end]
        ranges = inline.code_and_comments(text, self.page.passage.budget)
        comments = [(start, end) for start, end in ranges if text[start] == "<"]
        self.page.comments += [(base + start, base + end) for start, end in comments]
        text = inline.blanked(text, comments)
        for line in lines:
            rest = text[line.start - base : line.end - base]
            if rest.strip():
                line.start += len(rest) - len(rest.lstrip())
                line.text = rest.strip()
            else:
                line.type = LineType.COMMENT

    def _comment_block(self, first: int, content: str) -> None:
        if "-->" in content:
            self._paragraph(first, content)
            return
        lines = self._lines(first, content, LineType.COMMENT)
        self.page.lines += lines
        self.page.comments.append((lines[0].start, lines[-1].end))
        self.page.unclosed_comment = (lines[0].start, lines[0].start + len("<!--"))

    def _hash_heading(self, number: int, content: str, level: int) -> None:
        raw = self.raw_lines[number]
        content = content.strip()
        column = raw.find(content, raw.find("#") + level)
        line = Line(LineType.HEADING, self.line_starts[number] + column, content, level)
        if "<!--" in content:
            self._blank_comments([line])
        self.item_is_starting = False
        self._as_heading(line, level)
        self.page.lines.append(line)

    def _as_heading(self, line: Line, level: int) -> None:
        if self.quote_depth:
            if self.is_title(line.text):
                self.in_quoted_document = True
            line.type = LineType.EXAMPLE
            line.level = 0
            line.quoted = True
        else:
            line.type = LineType.HEADING
            line.level = level
            line.depth = 0
            line.labels = None

    def _underlined_text(self, first: int, underline: int, content: str, markup: str) -> None:
        """Text above `---` is a heading in CommonMark, but is as often the end of a section above a divider."""
        before = self.page.lines[-1] if self.page.lines else None
        under_heading = before is not None and before.level > 0 and before.start >= self.line_starts[max(first - 1, 0)]
        lines = self._paragraph(first, content)
        if not lines:
            return
        line = lines[-1]
        is_divider = under_heading and len(self.raw_lines[underline].strip()) != len(line.text)
        if line.type is LineType.TEXT and markup == "=":
            self._as_heading(line, 1)
        elif line.type is LineType.TEXT and self._reads_as_heading(lines, is_divider):
            self._as_heading(line, 2)
        else:
            self.page.lines += self._lines(underline, markup, LineType.RULE)

    def _reads_as_heading(self, paragraph: list[Line], is_divider: bool) -> bool:
        """Whether a paragraph above `---` was meant as a heading."""
        visible = [line for line in paragraph if line.type is not LineType.COMMENT]
        if len(visible) != 1:
            return False
        line = visible[0]
        if self.is_title(line.text):
            return True
        is_prose = bool(labels_of(line)) or line.text.endswith((".", "!"))
        return not (is_prose or is_divider or line.depth)

    def _fence(self, token: Token, first: int, last: int) -> None:
        body_lines = token.content.count("\n")
        opening_line = self.raw_lines[first]
        margin = self.line_starts[first]
        opener = (margin + opening_line.find(token.markup), margin + len(opening_line.rstrip()))
        body = (self._start_of_line(first + 1), self._start_of_line(first + 1 + body_lines))
        # A closed fence takes one line more than its opener and its body.
        is_closed = last - first > body_lines + 1
        self.page.fences.append(Fence(opener, body, token.markup, is_closed, quoted=self.quote_depth > 0))
        self.page.lines += self._lines(first + 1, token.content, LineType.FENCED)

    def _start_of_line(self, number: int) -> int:
        return self.line_starts[number] if number < len(self.line_starts) else len(self.text)


def _with_table(lines: list[Line]) -> list[Line]:
    """Tables are found here because markdown-it's rule makes a token for every cell, written or not."""
    kept: list[Line] = []
    in_table = False
    for line in lines:
        if line.type is LineType.TEXT and kept and "|" in kept[-1].text and _TABLE_RULE.fullmatch(line.text[:4000]):
            if kept[-1].type is not LineType.COMMENT:
                kept[-1].type = LineType.TABLE_HEAD
            in_table = True
            continue
        if line.type is LineType.TEXT and (line.text.startswith("|") or (in_table and "|" in line.text)):
            line.type = LineType.TABLE_ROW
        kept.append(line)
    return kept
