"""Recognises the usual edit, a plain addition of lines, without parsing either version."""

import re

from rally_lint.text.patterns import lazy
from rally_lint.text.splice import shared_start

# A fence, a comment or a heading's underline changes how the lines around it are read.
_AFFECTS_NEIGHBOURS = lazy(r"```|~~~|<!--|-->|^[ \t]*(?:==|--)", re.MULTILINE)
_HEADING = lazy(r"\n*#{1,6} ")
_ANY_HEADING = lazy(r"^[ \t>*+\d.)-]*#", re.MULTILINE)
_DATED_HEADING = lazy(r"^#{1,6} (\d{4}-\d\d-\d\d\b.*[^\s#])$", re.MULTILINE)
_UNDERLINE = lazy(r"\s*(?:==|--)")


def only_adds_lines(old: str, new: str) -> bool:
    """Whether `new` is `old` with one run of harmless whole lines put in. False leaves the question open."""
    return _added_lines(old, new) is not None


def added_entries(old: str, new: str) -> list[str]:
    """The headings of the dated entries that `new` has put in, if it plainly does nothing else."""
    added = _added_lines(old, new)
    if added is None or not _DATED_HEADING.match(added.lstrip("\n")):
        return []
    headings = _DATED_HEADING.findall(added)
    has_other_heading = len(headings) < len(_ANY_HEADING.findall(added))
    if has_other_heading or any(heading in old for heading in headings):
        return []
    return headings


def _added_lines(old: str, new: str) -> str | None:
    added_length = len(new) - len(old)
    if added_length <= 0:
        return None
    start = old.rfind("\n", 0, shared_start(old, new)) + 1
    end = start + added_length
    added, rest = new[start:end], old[start:]
    if new[end:] != rest or not added.endswith("\n") or _AFFECTS_NEIGHBOURS.search(added):
        return None
    if not rest.strip() or _HEADING.match(rest):
        return added
    # A new heading would take over the lines below it, and a new line above an underline would take its heading.
    if "#" in added or _UNDERLINE.match(rest):
        return None
    return added
