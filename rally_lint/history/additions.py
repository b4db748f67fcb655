"""Recognises the usual edit, a plain addition of lines, without parsing either version."""

import re

from rally_lint.text.patterns import lazy
from rally_lint.text.splice import shared_start

# A fence, a comment or a heading's underline changes how the lines around it are read.
_AFFECTS_NEIGHBOURS = lazy(r"```|~~~|<!--|-->|^[ \t]*(?:==|--)", re.MULTILINE)
_HEADING = lazy(r"\n*#{1,6} ")
_UNDERLINE = lazy(r"\s*(?:==|--)")


def only_adds_lines(old: str, new: str) -> bool:
    """Whether `new` is `old` with one run of harmless whole lines put in. False leaves the question open."""
    added_length = len(new) - len(old)
    if added_length <= 0:
        return False
    start = old.rfind("\n", 0, shared_start(old, new)) + 1
    end = start + added_length
    added, rest = new[start:end], old[start:]
    if new[end:] != rest or not added.endswith("\n") or _AFFECTS_NEIGHBOURS.search(added):
        return False
    if not rest.strip() or _HEADING.match(rest):
        return True
    # A new heading would take over the lines below it, and a new line above an underline would take its heading.
    return "#" not in added and not _UNDERLINE.match(rest)
