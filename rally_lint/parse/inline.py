"""Finds code spans and comments in a paragraph, in linear time. markdown-it's inline tokens have no positions."""

from bisect import bisect_right
from collections.abc import Iterator

from rally_lint.text.limits import Budget
from rally_lint.text.patterns import lazy

_TICKS = lazy(r"`+")
_OPENER = lazy(r"(?<!\\)`+|<!--")


def code_and_comments(text: str, budget: Budget) -> Iterator[tuple[int, int]]:
    """Ranges of either; the first character tells which."""
    budget.spend(text.count("`") // 8 + text.count("<!--"))
    starts_by_length: dict[int, list[int]] = {}
    for run in _TICKS.finditer(text):
        starts_by_length.setdefault(len(run[0]), []).append(run.start())
    position, last_closer = 0, text.rfind("-->")
    while opener := _OPENER.search(text, position):
        position = opener.end()
        if opener[0] == "<!--":
            if last_closer >= position:
                position = text.index("-->", position) + len("-->")
                yield opener.start(), position
            continue
        # A code span ends at the next run of exactly as many backticks.
        same_length = starts_by_length.get(len(opener[0]), [])
        closer = bisect_right(same_length, opener.start())
        if closer < len(same_length):
            position = same_length[closer] + len(opener[0])
            yield opener.start(), position


def blanked(text: str, ranges: list[tuple[int, int]], filler: str = " ") -> str:
    """`text` with the ordered ranges overwritten, and every offset unchanged."""
    pieces, position = [], 0
    for start, end in ranges:
        overwritten = "\n".join(filler * len(line) for line in text[start:end].split("\n"))
        pieces += [text[position:start], overwritten]
        position = end
    return "".join(pieces) + text[position:]


def without_code(text: str, budget: Budget) -> str:
    if "`" not in text:
        return text
    # The filler is no space, so that what is around the code does not join up.
    return blanked(text, list(code_and_comments(text, budget)), "\x01")
