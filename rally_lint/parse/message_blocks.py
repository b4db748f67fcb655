"""Finds the YAML blocks and `SendMessage` calls that are written in Markdown."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from rally_lint.parse.inline import blanked
from rally_lint.parse.page import Fence, LineType, Page
from rally_lint.parse.passage import Passage
from rally_lint.text.patterns import lazy

MESSAGE_KEY = "SendMessage"
OWNERSHIP_KEY = "ownership_map"
_DATA_KEYWORDS = (MESSAGE_KEY, OWNERSHIP_KEY, "_HANDOFF:", "_CONTEXT:", "_REQUEST:")

_BLOCK = lazy(
    rf"^(?P<indent> *+(?:- +)?)(?P<key>{MESSAGE_KEY}|{OWNERSHIP_KEY}|[A-Z][A-Z0-9_]{{0,130}}_(?:HANDOFF|"
    r"CONTEXT|REQUEST))"
    r":[ \t]*(?:[#{].*)?$",
    re.MULTILINE,
)
_CALL = lazy(rf"""(?<![\w.]){MESSAGE_KEY}(?:\((?=\s*(?:\{{|\w+\s*[=:]))|"\s*:(?=\s*\{{))""")
_INNER_FENCE = lazy(r"^ {0,3}(`{3,}(?=[^`\n]*$)|~{3,})(.*)$", re.MULTILINE)


class Block(NamedTuple):
    key: str
    passage: Passage
    is_fenced: bool


class Call(NamedTuple):
    """`passage` is the whole fence; the arguments start at `arguments`."""

    passage: Passage
    start: int
    arguments: int


def may_hold_data(text: str) -> bool:
    return any(keyword in text for keyword in _DATA_KEYWORDS)


def blocks_and_calls(page: Page) -> Iterator[Block | Call]:
    """Also marks the lines of an unfenced block, so that they are not read as Markdown too."""
    if not may_hold_data(page.passage.text):
        return
    for fence in page.fences:
        if not fence.quoted and may_hold_data(page.passage.text[slice(*fence.body)]):
            yield from _in_fence(page.passage, fence)
    starts = [line.start for line in page.lines]
    hidden = {line.start for line in page.lines if line.type in (LineType.FENCED, LineType.COMMENT) or line.quoted}
    position = page.body_start
    while found := _BLOCK.search(page.passage.text, position):
        position = found.end()
        first = bisect_right(starts, found.start("key")) - 1
        if first < 0 or starts[first] in hidden or page.lines[first].end < found.start("key"):
            continue
        end = _block_end(page.passage, found)
        if end == found.end() and "{" not in found[0]:
            continue
        position = end
        for line in page.lines[first : bisect_right(starts, end)]:
            line.type = LineType.EXAMPLE
            line.level = 0
            line.labels = None
        yield Block(found["key"], page.passage.part(found.start(), end), is_fenced=False)


def _in_fence(page: Passage, fence: Fence) -> Iterator[Block | Call]:
    passage = page.part(*fence.body)
    text = blanked(passage.text, _inner_fences(passage.text))
    position = 0
    blocks = []
    while found := _BLOCK.search(text, position):
        position = _block_end(passage, found)
        blocks.append((found.start(), position))
        yield Block(found["key"], passage.part(found.start(), position), is_fenced=True)
    for found in _CALL.finditer(blanked(text, blocks)):
        page.budget.spend(16)
        yield Call(passage, found.start(), found.end())


def _inner_fences(text: str) -> list[tuple[int, int]]:
    ranges: list[tuple[int, int]] = []
    opener = None
    for found in _INNER_FENCE.finditer(text):
        if opener is None:
            opener = found
        elif found[1].startswith(opener[1]) and not found[2].strip():
            ranges.append((opener.start(), found.end()))
            opener = None
    if opener:
        ranges.append((opener.start(), len(text)))
    return ranges


def _block_end(passage: Passage, found: re.Match[str]) -> int:
    """After the last line that is indented deeper than the key."""
    passage.budget.spend(16)
    least_indent = min(len(found["indent"]), 200) + 1
    deeper = re.compile(rf"(?:\s*\n(?:[ \u00a0]{{{least_indent}}}| *\t| *\}}).*)*")
    lines = deeper.match(passage.text, found.end())
    return lines.end() if lines else found.end()
