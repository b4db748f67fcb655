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
    def __init__(self, text: str, budget: limits.Budget) -> None:
        super().__init__(text, _parser(), {}, [])
        self.budget = budget
        self.furthest = 0
        self.has_underline = bool(_UNDERLINE.search(text))

    def push(self, ttype: str, tag: str, nesting: int) -> Any:
        # A closing token has the level of the one that it closes.
        level = self.level - 1 if nesting < 0 else self.level
        token: Any = Token(ttype, nesting, level)
        self.level += nesting
        self.tokens.append(token)
        return token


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


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_LEVEL + 8})
    ruler = parser.block.ruler
    ruler.before("paragraph", "start", _one_of(_STARTING_A_BLOCK), {"alt": ["paragraph", "blockquote"]})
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
