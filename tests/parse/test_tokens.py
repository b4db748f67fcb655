"""The trimmed block parser must read as markdown-it's own does."""

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from rally_lint.parse.tokens import block_tokens
from rally_lint.text.limits import Budget

STOCK = MarkdownIt("commonmark").disable(["inline", "reference"])
STARTS = ["", "", " ", "  ", "    ", "\t", "- ", "* ", "+ ", "1. ", "2) ", "> ", ">"]
ENDS = ["", "a", "a b", "# h", "## h #", "#", "---", "===", "- -", "***", "___", "```", "~~~ x", "<!--", "-->", "1"]
LINES = st.tuples(st.sampled_from(STARTS), st.sampled_from(STARTS), st.sampled_from(ENDS)).map("".join)


def shown(tokens):
    return [(token.type, token.map, token.level, token.markup, token.content) for token in tokens]


def with_one_token_for_a_paragraph(tokens):
    tokens = iter(tokens)
    for token in tokens:
        if token.type == "paragraph_open":
            text, _closing = next(tokens), next(tokens)
            token = token.copy(type="paragraph", content=text.content)
        yield token


@settings(max_examples=1000)
@given(st.lists(LINES, max_size=10).map("\n".join))
def test_blocks_are_those_of_commonmark(text):
    stock = with_one_token_for_a_paragraph(STOCK.parse(text + "\n"))
    assert shown(block_tokens(text, Budget(10**6, "parse"))) == shown(stock)
