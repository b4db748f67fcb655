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
_WEB = re.compile(r"https?://|mailto:", re.IGNORECASE)
_TICKS = {"[x] ": "☑ ", "[X] ": "☑ ", "[ ] ": "☐ "}
SourceLink = Callable[[str], str | None]


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False, "maxNesting": 100}).enable(["table", "strikethrough"])


def prose(text: str, link: SourceLink) -> Html:
    """`link` gives the address of a relative path, or None to leave it as text."""
    is_wide = text.count("|") > _MAX_CELLS or any(line.count("|") > 40 for line in text.split("\n"))
    if len(text) > _MAX_LENGTH or text.count("[") > _MAX_BRACKETS or is_wide:
        return tag("pre.plain", text[:_MAX_LENGTH], "\n…" * (len(text) > _MAX_LENGTH))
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
    if token.type == "link_open":
        target = str(token.attrGet("href"))
        address = (
            target if _WEB.match(target) else None if ":" in target or target.startswith(("//", "#")) else link(target)
        )
        return (f'<a href="{escaped(address)}" rel="noopener noreferrer nofollow">', "</a>") if address else ("", "")
    if token.type == "heading_open":
        return '<p class="rally-subhead">', "</p>"
    return ("", "") if token.hidden else (f"<{token.tag}>", f"</{token.tag}>")


def _leaf(token: Token) -> str:
    if token.type in ("fence", "code_block"):
        return tag("pre.plain", token.content.rstrip("\n"))
    if token.type == "code_inline":
        return tag("code", token.content)
    if token.type in ("softbreak", "hardbreak", "hr"):
        return "<hr>" if token.type == "hr" else "<br>"
    # An image is shown as its description.
    tick = _TICKS.get(token.content[:4])
    return escaped(tick + token.content[4:] if tick else token.content)
