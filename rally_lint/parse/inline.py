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
    runs: dict[int, list[int]] = {}
    for run in _TICKS.finditer(text):
        runs.setdefault(len(run[0]), []).append(run.start())
    position, last_closer = 0, text.rfind("-->")
    while opener := _OPENER.search(text, position):
        position = opener.end()
        if opener[0] == "<!--":
            if last_closer >= position:
                position = text.index("-->", position) + 3
                yield opener.start(), position
            continue
        same = runs.get(len(opener[0]), [])
        if (index := bisect_right(same, opener.start())) < len(same):
            position = same[index] + len(opener[0])
            yield opener.start(), position


def blanked(text: str, ranges: list[tuple[int, int]], filler: str = " ") -> str:
    """`text` with the ordered ranges overwritten, and every offset unchanged."""
    pieces, position = [], 0
    for start, end in ranges:
        pieces += [text[position:start], "\n".join(filler * len(line) for line in text[start:end].split("\n"))]
        position = end
    return "".join(pieces) + text[position:]


def without_code(text: str, budget: Budget) -> str:
    return blanked(text, list(code_and_comments(text, budget)), "\x01") if "`" in text else text
