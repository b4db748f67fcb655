"""Runs markdown-it's block parser, within limits, and without the work that no reader here needs."""

from functools import cache
from itertools import chain, islice
from typing import Any

from markdown_it import MarkdownIt, rules_block
from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.rules_block import StateBlock

from rally_lint.parse.passage import Passage
from rally_lint.text import limits
from rally_lint.text.patterns import lazy
from rally_lint.text.source import line_starts

# For estimating the work: a line that may start a block, and a list or quote marker after another.
_BLOCK_START = lazy(r"\n[ \t]*+(?:[-*+#>`~<]|\d{1,9}[.)]|\n(?![-*+#>`~<\n]))")
_INNER_MARKER = lazy(r"[-*+>](?:(?<=[-*+.>] [-*+]) |(?<=[-*+.>] >)|(?<=>>))")
_UNDERLINE = lazy(r"\n[ \t>]*+[-=]++[ \t]*+\n")
# Going back over the last few lines is usual, and going back further is what makes parsing quadratic.
_FREE_LOOKAHEAD = 16
# A list or quote opens two token levels, or one.
_MAX_LEVEL = limits.MAX_NESTING * 2


class Token:
    """What the block rules set and read of markdown-it's own token, which takes five times as long to make."""

    map: list[int] | None = None
    content = markup = ""

    def __init__(self, type: str, nesting: int, level: int) -> None:
        self.type = type
        self.nesting = nesting
        self.level = level


class _State(StateBlock):
    """markdown-it counts columns one character at a time, which only a text with a tab needs."""

    def __init__(self, text: str, budget: limits.Budget) -> None:
        self.has_tab = "\t" in text
        super().__init__(text if self.has_tab else "", _parser(), {}, [])
        if not self.has_tab:
            self._mark_lines(text)
        self.budget = budget
        self.furthest = 0
        self.has_underline = bool(_UNDERLINE.search(text))

    def _mark_lines(self, text: str) -> None:
        """Where each line starts and ends, and its indent. An empty line follows the last, as markdown-it expects."""
        lines = text.split("\n")
        self.src = text
        self.lineMax = len(lines) - 1
        self.bMarks = line_starts(text)
        self.eMarks = [start - 1 for start in self.bMarks[1:]] + [len(text)]
        self.tShift = [len(line) - len(line.lstrip(" ")) for line in lines]
        self.sCount = self.tShift.copy()
        self.bsCount = [0] * len(lines)

    def push(self, ttype: str, tag: str, nesting: int) -> Any:
        # A closing token has the level of the one that it closes.
        level = self.level - 1 if nesting < 0 else self.level
        token: Any = Token(ttype, nesting, level)
        self.level += nesting
        self.tokens.append(token)
        return token

    def getLines(self, begin: int, end: int, indent: int, keepLastLF: bool) -> str:
        if self.has_tab:
            return super().getLines(begin, end, indent, keepLastLF)
        lines = []
        for line in range(begin, end):
            start = self.bMarks[line] + min(indent, self.tShift[line])
            lines.append(self.src[start : self.eMarks[line] + 1])
        text = "".join(lines)
        return text if keepLastLF else text.removesuffix("\n")


def _paragraph(state: Any, start: int, _end: int, _silent: bool) -> bool:
    """markdown-it's rule makes three tokens for a paragraph, and most blocks are paragraphs. This makes one."""
    outer_type, state.parentType = state.parentType, "paragraph"
    end = start + 1
    while end < state.lineMax and not _ends_paragraph(state, end):
        end += 1
    state.line, state.parentType = end, outer_type
    token = state.push("paragraph", "p", 0)
    token.map = [start, end]
    token.content = state.getLines(start, end, state.blkIndent, False).strip(" \t\n")
    return True


def _ends_paragraph(state: Any, line: int) -> bool:
    at = state.bMarks[line] + state.tShift[line]
    if at >= state.eMarks[line]:
        return True
    if state.src[at] not in _STARTING_A_BLOCK:
        return False
    # A line that is indented like code, or that a quote has marked as its own, goes on with the paragraph.
    if state.sCount[line] - state.blkIndent > 3 or state.sCount[line] < 0:
        return False
    return _starts_block(state, line, state.lineMax, True)


def _indented_code(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    return state.sCount[start] - state.blkIndent > 3 and rules_block.code(state, start, end, silent)


def _comment_only(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Other HTML is read as text, or `<details>` and `<a hint>` would hide the fields under them."""
    at = state.bMarks[start] + state.tShift[start]
    if not state.src.startswith("<!--", at):
        return False
    return rules_block.html_block(state, start, end, silent)


def _divider(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Nearly every line that starts with a dash or a star is a list item, which ends in something else."""
    return state.src[state.eMarks[start] - 1] in "*-_ \t" and rules_block.hr(state, start, end, silent)


# markdown-it tries every rule on every line. These are the ones that can apply, by the line's first character.
_ENDING_A_LIST: dict[str, tuple[RuleFuncBlockType, ...]] = {
    **dict.fromkeys("`~", (rules_block.fence,)),
    **dict.fromkeys("*-_", (_divider,)),
    ">": (rules_block.blockquote,),
}
_STARTING_A_BLOCK = _ENDING_A_LIST | {
    **dict.fromkeys("*-", (_divider, rules_block.list_block)),
    **dict.fromkeys("+0123456789", (rules_block.list_block,)),
    "<": (_comment_only,),
    "#": (rules_block.heading,),
}


def _one_of(rules: dict[str, tuple[RuleFuncBlockType, ...]]) -> RuleFuncBlockType:
    def choose(state: Any, start: int, end: int, silent: bool) -> bool:
        # Left alone, markdown-it is quadratic on some input and silently drops deep text.
        if start > state.furthest:
            state.furthest = start
        elif start < state.furthest - _FREE_LOOKAHEAD:
            state.budget.spend(4)
        if state.level > _MAX_LEVEL:
            raise limits.too_deep()
        at = state.bMarks[start] + state.tShift[start]
        for rule in rules.get(state.src[at : at + 1], ()):
            if rule(state, start, end, silent):
                return True
        if silent or not state.has_underline:
            return False
        return rules_block.lheading(state, start, end, silent)

    return choose


_starts_block = _one_of(_STARTING_A_BLOCK)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_LEVEL + 8})
    ruler = parser.block.ruler
    ruler.at("code", _indented_code)
    ruler.at("paragraph", _paragraph)
    ruler.before("paragraph", "start", _starts_block, {"alt": ["paragraph", "blockquote"]})
    # It follows `paragraph`, which takes any line, so only a list ever asks it.
    ruler.push("list_end", _one_of(_ENDING_A_LIST), {"alt": ["list"]})
    ruler.enableOnly(["code", "start", "paragraph", "list_end"])
    return parser


def block_tokens(text: str, budget: limits.Budget) -> list[Token]:
    state = _State(text + "\n", budget)
    _parser().block.tokenize(state, 0, state.lineMax)
    tokens: list[Any] = state.tokens
    return tokens


def pay_in_advance(passage: Passage) -> None:
    """Estimates the work first, so that a refusal is quick."""
    lines = limits.count_lines(passage.text)
    starts = chain(_BLOCK_START.finditer(passage.text), _INNER_MARKER.finditer(passage.text))
    blocks = sum(1 for _ in islice(starts, limits.MAX_BLOCKS + 1))
    if blocks > limits.MAX_BLOCKS:
        raise limits.past_limit(f"it has more than {limits.MAX_BLOCKS:,} paragraphs, headings, list items and quotes")
    passage.budget.spend(lines // 2 + blocks)
