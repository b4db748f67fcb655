"""Drops the entries that two versions share before parsing them, so that comparing costs what changed."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rally_lint.text.patterns import lazy

# A heading, a fence's opener or closer, or the start or end of a comment.
_LANDMARK = lazy(
    r"^(?:(?P<heading>#{1,6}) .*| {0,3}(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})(?P<info>.*))$|<!--|-->", re.MULTILINE
)
_DATED = lazy(r"#+ \d{4}-\d\d-\d\d\b")
# A fence in a list or a quote, which only the real parser can follow.
_NESTED_FENCE = lazy(r"^[ >]*(?:[-*+]|\d+[.)]) +(?:```|~~~)|^(?: {4}|>)[ >]*(?:```|~~~)", re.MULTILINE)


class Chunk(NamedTuple):
    text: str
    # It is one whole dated entry, and affects nothing around it, so the rest reads the same without it.
    is_entry: bool


@lru_cache(maxsize=4)
def chunks(text: str) -> tuple[Chunk, ...]:
    """The text cut at its headings. A dated entry keeps its subheadings."""
    cuts = [(0, False)]
    # The level of the dated entry that is being read, or 0 outside one.
    entry_level = 0
    for heading in _headings(text):
        level = len(heading["heading"])
        if _DATED.match(heading[0]):
            entry_level = level
            cuts.append((heading.start(), True))
        elif not entry_level or level <= entry_level:
            entry_level = 0
            cuts.append((heading.start(), False))
    cuts.append((len(text), False))
    found = []
    for (start, is_dated), (end, _) in pairwise(cuts):
        piece = text[start:end].rstrip("\n")
        found.append(Chunk(piece, is_dated and _is_self_contained(piece)))
    return tuple(found)


def _headings(text: str) -> Iterator[re.Match[str]]:
    """Those outside fences and comments."""
    open_fence, in_comment = "", False
    for found in _LANDMARK.finditer(text):
        if open_fence:
            if found["fence"] and found["fence"].startswith(open_fence) and not found["info"].strip():
                open_fence = ""
        elif in_comment:
            in_comment = "-->" not in found[0]
        elif found["fence"]:
            open_fence = found["fence"]
        elif found["heading"]:
            yield found
        else:
            in_comment = found[0] == "<!--"


def _is_self_contained(entry: str) -> bool:
    if "<!--" in entry or "\n==" in entry:
        return False
    has_fence = "```" in entry or "~~~" in entry
    return not (has_fence and _NESTED_FENCE.search(entry))


def without_shared_entries(text: str, others: Iterable[str]) -> str:
    shared = {chunk for other in others for chunk in chunks(other) if chunk.is_entry}
    return "\n\n".join(chunk.text for chunk in chunks(text) if chunk not in shared) + "\n"
