"""Renders a document's Markdown so that it can run nothing and fetch nothing."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from rally_lint.parse.directives import DIRECTIVE
from rally_lint.site.markup import Html, escaped, tag

_MAX_LENGTH = 200_000
# Inline parsing is slow on long runs of these.
_MAX_BRACKETS = 2000
_MAX_CELLS = 5000
_MAX_COLUMNS = 40
_WEB = re.compile(r"https?://|mailto:", re.IGNORECASE)
_TICKS = {"[x] ": "☑ ", "[X] ": "☑ ", "[ ] ": "☐ "}
SourceLink = Callable[[str], str | None]


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False, "maxNesting": 100}).enable(["table", "strikethrough"])


def prose(text: str, link: SourceLink) -> Html:
    """`link` gives the address of a relative path, or None to leave it as text."""
    if not text.strip():
        return Html("")
    if len(text) > _MAX_LENGTH:
        return tag("pre.plain", text[:_MAX_LENGTH], "\n… The rest is too long to show.")
    is_wide = text.count("|") > _MAX_CELLS or any(line.count("|") > _MAX_COLUMNS for line in text.split("\n"))
    if is_wide or text.count("[") > _MAX_BRACKETS:
        return tag("pre.plain", text)
    return tag("div.prose", Html(_rendered(_parser().parse(DIRECTIVE.sub("", text)), link)))


def _rendered(tokens: Sequence[Token], link: SourceLink) -> str:
    out, closers = [], []
    for token in tokens:
        if token.nesting == 1:
            opener, closer = _pair(token, link)
            out.append(opener)
            closers.append(closer)
        elif token.nesting == -1:
            out.append(closers.pop())
        elif token.type == "inline":
            out.append(_rendered(token.children or [], link))
        else:
            out.append(_leaf(token))
    return "".join(out)


def _pair(token: Token, link: SourceLink) -> tuple[str, str]:
    """The opening and closing tags."""
    if token.type == "link_open":
        address = _safe_address(str(token.attrGet("href")), link)
        if not address:
            return "", ""
        return f'<a href="{escaped(address)}" rel="noopener noreferrer nofollow">', "</a>"
    if token.type == "heading_open":
        return '<p class="rally-subhead">', "</p>"
    if token.type == "table_open":
        # With a class, a theme's script leaves it alone, so that a live update finds it as it was sent.
        return '<div class="rally-scroll" tabindex="0"><table class="rally-cells">', "</table></div>"
    if token.type == "ordered_list_open" and token.attrGet("start") is not None:
        return f'<ol start="{escaped(str(token.attrGet("start")))}">', "</ol>"
    if token.hidden:
        return "", ""
    return f"<{token.tag}>", f"</{token.tag}>"


def _safe_address(target: str, link: SourceLink) -> str | None:
    if _WEB.match(target):
        return target
    if ":" in target or target.startswith(("//", "#")):
        return None
    return link(target)


def _leaf(token: Token) -> str:
    if token.type in ("fence", "code_block"):
        return tag("pre.plain", token.content.rstrip("\n"))
    if token.type == "code_inline":
        return tag("code", token.content)
    if token.type in ("softbreak", "hardbreak"):
        return "<br>"
    if token.type == "hr":
        return "<hr>"
    # An image is shown as its description.
    tick = _TICKS.get(token.content[:4])
    return escaped(tick + token.content[4:] if tick else token.content)
