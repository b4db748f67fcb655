"""Drops the entries that two versions share before parsing them, so that comparing costs what changed."""

import re
from collections.abc import Iterable
from functools import lru_cache

from rally_lint.text.patterns import lazy

_LANDMARK = lazy(
    r"^(?:(?P<heading>#{1,6}) .*| {0,3}(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})(?P<info>.*))$|<!--|-->", re.MULTILINE
)
_RESHAPES = lazy(r"```|~~~|<!--|-->|^[ \t]*(?:==|--)", re.MULTILINE)
_DATED = lazy(r"#+ \d{4}-\d\d-\d\d\b")
_LIST_FENCE = lazy(r"^[ >]*(?:[-*+]|\d+[.)]) +(?:```|~~~)|^(?: {4}|>)[ >]*(?:```|~~~)", re.MULTILINE)


@lru_cache(maxsize=4)
def chunks(text: str) -> tuple[tuple[str, bool], ...]:
    """The text cut at headings, with whether each piece is one whole dated entry that affects nothing around it."""
    cuts: list[tuple[int, bool]] = [(0, False)]
    fence, in_comment, level = "", False, 0
    for found in _LANDMARK.finditer(text):
        if fence:
            fence = "" if (found["fence"] or "").startswith(fence) and not found["info"].strip() else fence
        elif in_comment or not (found["heading"] or found["fence"]):
            in_comment = found[0] == "<!--" or (in_comment and "-->" not in found[0])
        elif found["fence"]:
            fence = found["fence"]
        elif (is_dated := bool(_DATED.match(found[0]))) or not level or len(found["heading"]) <= level:
            level = len(found["heading"]) if is_dated else 0
            cuts.append((found.start(), is_dated))
    ends = [start for start, _ in cuts[1:]] + [len(text)]
    pieces = ((text[start:end].rstrip("\n"), is_dated) for (start, is_dated), end in zip(cuts, ends, strict=True))
    return tuple((piece, is_dated and _is_self_contained(piece)) for piece, is_dated in pieces)


def _is_self_contained(piece: str) -> bool:
    return (
        "<!--" not in piece
        and "\n==" not in piece
        and not (("```" in piece or "~~~" in piece) and _LIST_FENCE.search(piece))
    )


def without_shared_entries(text: str, others: Iterable[str]) -> str:
    shared = {piece for other in others for piece in chunks(other) if piece[1]}
    return "\n\n".join(piece[0] for piece in chunks(text) if piece not in shared) + "\n"


def only_adds_lines(old: str, new: str) -> bool:
    """Whether `new` is `old` with one run of harmless whole lines put in. False leaves the question open."""
    extra = len(new) - len(old)
    low, high = 0, len(old)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if old[low:middle] == new[low:middle] else (low, middle - 1)
    at = old.rfind("\n", 0, low) + 1
    added, rest = new[at : at + extra], old[at:]
    if extra <= 0 or new[at + extra :] != rest or not added.endswith("\n") or _RESHAPES.search(added):
        return False
    # A new heading would take over the lines below it, and a new line above an underline would take its heading.
    return (
        not rest.strip() or bool(re.match(r"\n*#{1,6} ", rest)) or not ("#" in added or re.match(r"\s*(?:==|--)", rest))
    )
