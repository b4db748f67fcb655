"""Runs markdown-it's block parser, within limits, and turns its tokens into lines."""

import re
from collections.abc import Callable
from functools import cache
from itertools import chain, islice

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.token import Token

from rally_lint import limits
from rally_lint.parse import inline
from rally_lint.parse.labels import labels_of
from rally_lint.parse.page import Fence, Line, Page, Role
from rally_lint.parse.passage import Passage
from rally_lint.source import line_starts

_INTERRUPTS = ["paragraph", "reference", "blockquote", "list"]
_ODD_SPACES = re.compile("[\0\u00a0\u2000-\u200a\u202f\u205f\u3000]")
# Pasted from a terminal. A marker after one moves to the front, or the blanks would make the line indented code.
_COLOUR_CODE = re.compile(r"(?:\x1b\[[\d;]{0,20}m)+(#{1,6} |[-*+] )?")
_TABLE_RULE = re.compile(r"(?=.*\|)[|:\s]*-[-|:\s]*")
_LOOSE_BULLET = re.compile(r"[•◦▪‣]\s+")
_BLOCK_START = re.compile(r"\n[ \t]*+(?:[-*+#>`~<]|\d{1,9}[.)]|\n(?![-*+#>`~<\n]))")
_INNER_MARKER = re.compile(r"(?<=[-*+.>] )(?:[-*+] |>)|(?<=>)>")
# Going back over the last few lines is usual, and going back further is what makes parsing quadratic.
_FREE_LOOKAHEAD = 16
# A list or quote opens two token levels, or one.
_MAX_LEVEL = limits.MAX_NESTING * 2


def _count_work(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Runs before every other rule. Left alone, markdown-it is quadratic on some input and silently drops deep text."""
    env = state.env
    if start > env["furthest"]:
        env["furthest"] = start
    elif start < env["furthest"] - _FREE_LOOKAHEAD:
        env["budget"].spend(4)
    if state.level > _MAX_LEVEL:
        raise limits.too_deep()
    return False


def _comment_only(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Other HTML is read as text, or `<details>` and `<a hint>` would hide the fields under them."""
    at = state.bMarks[start] + state.tShift[start]
    return state.src.startswith("<!--", at) and html_block(state, start, end, silent)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_LEVEL + 8}).disable("reference")
    parser.block.ruler.before("code", "count_work", _count_work, {"alt": _INTERRUPTS})
    parser.block.ruler.at("html_block", _comment_only, {"alt": _INTERRUPTS[:3]})
    return parser


def read_page(passage: Passage, is_title: Callable[[str], object], body_start: int = 0) -> Page:
    """`is_title` settles whether `Name: text` above `---` is a heading. Front matter ends at `body_start`."""
    text = passage.text
    _pay_in_advance(passage)
    if not text.isascii() or "\0" in text:
        text = _ODD_SPACES.sub(" ", text)
    if "\x1b" in text:
        text = _COLOUR_CODE.sub(lambda found: (found[1] or "").ljust(len(found[0])), text)
    text = inline.blanked(text, [(0, body_start)]).replace("\r", " ")
    tokens: list[Token] = []
    parser = _parser()
    parser.block.parse(text + "\n", parser, {"budget": passage.budget, "furthest": 0}, tokens)
    builder = _PageBuilder(Page(passage, body_start=body_start), text, is_title)
    for index, token in enumerate(tokens):
        builder.take(token, tokens[index + 1] if token.nesting == 1 else token)
    return builder.page


def _pay_in_advance(passage: Passage) -> None:
    """Estimates the work first, so that a refusal is quick."""
    lines = limits.count_lines(passage.text)
    starts = chain(_BLOCK_START.finditer(passage.text), _INNER_MARKER.finditer(passage.text))
    blocks = sum(1 for _ in islice(starts, limits.MAX_BLOCKS + 1))
    if blocks > limits.MAX_BLOCKS:
        raise limits.past_limit(f"it has more than {limits.MAX_BLOCKS:,} paragraphs, headings, list items and quotes")
    passage.budget.spend(lines // 2 + blocks)


class _PageBuilder:
    def __init__(self, page: Page, text: str, is_title: Callable[[str], object]) -> None:
        self.page = page
        self.text = text
        self.is_title = is_title
        self.raw = text.split("\n")
        self.starts = line_starts(text)
        self.depth = 0
        self.quotes = 0
        self.new_item = False
        self.in_quoted_document = False

    def take(self, token: Token, inner: Token) -> None:
        first, last = token.map or (0, 0)
        match token.type:
            case "list_item_open" | "list_item_close":
                self.depth += token.nesting
                self.new_item = token.nesting == 1
            case "blockquote_open" | "blockquote_close":
                self.quotes += token.nesting
                self.in_quoted_document &= self.quotes > 0
            case "paragraph_open":
                self._paragraph(first, inner.content)
            case "heading_open" if token.markup in ("=", "-"):
                self._underlined(first, last - 1, inner.content, token.markup)
            case "heading_open":
                self._hashed(first, inner.content, len(token.markup))
            case "html_block":
                self._comment_block(first, token.content)
            case "fence":
                self._fence(token, first, last)
            case "code_block":
                self.page.lines += self._lines(first, token.content, Role.EXAMPLE)
            case "hr":
                self.page.lines += self._lines(first, token.markup[-1], Role.RULE)

    def _lines(self, first: int, content: str, role: Role) -> list[Line]:
        """markdown-it strips markers from the left only, so each line's content is the end of the original line."""
        lines = []
        for number, written in enumerate(content.split("\n"), first):
            if text := written.strip():
                start = self.starts[number] + max(0, len(self.raw[number].rstrip()) - len(text))
                lines.append(Line(role, start, text, 0, self.depth, False, False, self.quotes > 0))
        if lines:
            lines[0].starts_paragraph = True
            lines[0].starts_item, self.new_item = self.new_item, False
        return lines

    def _paragraph(self, first: int, content: str) -> list[Line]:
        lines = self._lines(first, content, Role.EXAMPLE if self.in_quoted_document else Role.TEXT)
        if "<!--" in content:
            self._blank_comments(lines)
        if "|" in content and not self.in_quoted_document:
            lines = _with_table(lines)
        outdented = False
        for line in lines:
            if bullet := not line.text.isascii() and _LOOSE_BULLET.match(line.text):
                line.start, line.text = line.start + bullet.end(), line.text[bullet.end() :]
                line.depth, line.starts_item = line.depth + 1, True
            elif line.depth and line is not lines[0]:
                # A label straight after a list joins its last item in CommonMark, but nobody means that.
                outdented = outdented or (self._at_margin(line) and bool(labels_of(line)))
                line.depth = 0 if outdented else line.depth
        self.page.lines += lines
        return lines

    def _at_margin(self, line: Line) -> bool:
        return self.text[self.text.rfind("\n", 0, line.start) + 1 : line.start] in ("", "> ", ">")

    def _blank_comments(self, lines: list[Line]) -> None:
        base = lines[0].start
        text = self.text[base : lines[-1].end]
        comments = [
            found for found in inline.code_and_comments(text, self.page.passage.budget) if text[found[0]] == "<"
        ]
        self.page.comments += [(base + start, base + end) for start, end in comments]
        text = inline.blanked(text, comments)
        for line in lines:
            rest = text[line.start - base : line.end - base]
            if rest.strip():
                line.start, line.text = line.start + len(rest) - len(rest.lstrip()), rest.strip()
            else:
                line.role = Role.COMMENT

    def _comment_block(self, first: int, content: str) -> None:
        if "-->" in content:
            self._paragraph(first, content)
            return
        lines = self._lines(first, content, Role.COMMENT)
        self.page.lines += lines
        self.page.comments.append((lines[0].start, lines[-1].end))
        self.page.unclosed_comment = (lines[0].start, lines[0].start + len("<!--"))

    def _hashed(self, number: int, content: str, level: int) -> None:
        raw = self.raw[number]
        content = content.strip()
        line = Line(Role.HEADING, self.starts[number] + raw.find(content, raw.find("#") + level), content, level)
        if "<!--" in content:
            self._blank_comments([line])
        self.new_item = False
        self._as_heading(line, level)
        self.page.lines.append(line)

    def _as_heading(self, line: Line, level: int) -> None:
        if self.quotes:
            self.in_quoted_document = self.in_quoted_document or bool(self.is_title(line.text))
            line.role, line.level, line.quoted = Role.EXAMPLE, 0, True
        else:
            line.role, line.level, line.depth, line.labels = Role.HEADING, level, 0, None

    def _underlined(self, first: int, underline: int, content: str, markup: str) -> None:
        """Text above `---` is a heading in CommonMark, but is as often the end of a section above a divider."""
        before = self.page.lines[-1] if self.page.lines else None
        under_heading = before is not None and before.level > 0 and before.start >= self.starts[max(first - 1, 0)]
        lines = self._paragraph(first, content)
        if not lines:
            return
        line = lines[-1]
        alone = sum(other.role is not Role.COMMENT for other in lines) == 1
        is_prose = bool(labels_of(line)) or line.text.endswith((".", "!"))
        is_divider = under_heading and len(self.raw[underline].strip()) != len(line.text)
        if line.role is Role.TEXT and (
            markup == "=" or (alone and (self.is_title(line.text) or not (is_prose or is_divider or line.depth)))
        ):
            self._as_heading(line, 1 if markup == "=" else 2)
        else:
            self.page.lines += self._lines(underline, markup, Role.RULE)

    def _fence(self, token: Token, first: int, last: int) -> None:
        length = token.content.count("\n")
        start = self.starts[first] + self.raw[first].find(token.markup)
        ends = [self.starts[at] if at < len(self.starts) else len(self.text) for at in (first + 1, first + 1 + length)]
        opener = (start, self.starts[first] + len(self.raw[first].rstrip()))
        self.page.fences.append(
            Fence(opener, (ends[0], ends[1]), token.markup, last - first > length + 1, self.quotes > 0)
        )
        self.page.lines += self._lines(first + 1, token.content, Role.FENCED)


def _with_table(lines: list[Line]) -> list[Line]:
    """Tables are found here because markdown-it's rule makes a token for every cell, written or not."""
    kept: list[Line] = []
    in_table = False
    for line in lines:
        if line.role is Role.TEXT and kept and "|" in kept[-1].text and _TABLE_RULE.fullmatch(line.text[:4000]):
            kept[-1].role = Role.TABLE_HEAD if kept[-1].role is not Role.COMMENT else Role.COMMENT
            in_table = True
            continue
        if line.role is Role.TEXT and (line.text.startswith("|") or (in_table and "|" in line.text)):
            line.role = Role.TABLE_ROW
        kept.append(line)
    return kept
