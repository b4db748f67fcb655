"""Files that have outgrown what an agent loads."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rally_lint.rules.base import Check, Finding, rule
from rally_lint.text.banners import is_marked_as_old
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Source, Span

_MAX_CHARACTERS = 40_000
_OPENING_LINES = 15
_MAX_LINE_LENGTH = 500
# A file's own limit is a round number, so it is reported only well past it.
_TOLERANCE = 1.5
_CHARACTERS_IN_A_TOKEN = 4
_AMOUNT = (
    r"(?:under|below|within|at most|no more than|less than|fewer than|max(?:imum)?(?: of)?|limit(?: of| is)?|<=?|≤)"
    r"[:*~ ]*(?P<number>\d[\d,]{0,8})(?P<thousands>k\b)?[ -]?(?P<unit>lines|words|tokens|char(?:acter)?s|bytes|kb)\b"
    r"(?!\W*(?:per|each|a|for|/)\b)"
)
# A limit that names nothing is the file's own only in its preamble.
_OF_NOTHING = lazy(rf"(?i)\bkeep (?:it |this )?{_AMOUNT}")
_LINKING_WORDS = r"(?:\W+(?:should|must|stays?|be|is|kept|remains?|short|small|lean|concise|to|at|a|has|hard|and))*\W+"
_SHORTEN = "Cut what no longer holds, and move detail to files that are read when needed."
_ARCHIVE = "Move old entries to an archive."


class _Limit(NamedTuple):
    amount: int
    unit: str
    why: str
    place: Span
    tolerance: float = 1
    remedy: str | None = None


@rule("warning", roles=("instructions", "current", "log"))
def oversize(check: Check) -> Iterator[Finding]:
    """A file that agents load whole is too large.

    A host cuts it short, or it crowds out the work. A file is reported at one and a half times a limit that its first
    15 lines set for it or at which its tool trims it, or past any other size that its convention gives. Instructions
    and current state are also reported past 40,000 characters. Archives, records and other logs may be any size.

    Bad:

    ```markdown title="CLAUDE.md"
    Keep this file under 10 words.

    Deploy from a tag. Store every time in UTC. Ask before you add a dependency.
    ```

    Good:

    ```markdown title="CLAUDE.md"
    Keep this file under 100 words.

    Deploy from a tag. Store every time in UTC. Ask before you add a dependency.
    ```
    """
    about = check.file.classification
    if about.is_archived or about.archive_of:
        return
    if about.role == "current" and about.is_foreign and is_marked_as_old(check.file.source.text):
        return
    for limit in _limits(check):
        size = _size(check.file.source.text, limit.unit)
        if size > limit.amount * limit.tolerance:
            measured = f"about {size:,}" if limit.unit == "tokens" else f"{size:,}"
            message = f"The file has {measured} {limit.unit}, against {limit.amount:,}: {limit.why}"
            usual_remedy = _ARCHIVE if about.role == "log" else _SHORTEN
            yield Finding(limit.place, message, limit.remedy or usual_remedy)
            return


def _limits(check: Check) -> Iterator[_Limit]:
    source = check.file.source
    first_line = source.line_span(0)
    yield from _stated_limits(source)
    given = check.traits.get("max-size", {})
    # A log that its tool trims at some size is often a little past it, until the tool next runs.
    tolerance = _TOLERANCE if "drops-entries" in check.traits else 1
    for unit in ("lines", "bytes", "characters"):
        if unit in given:
            why = given.get("why", "the limit of its convention")
            yield _Limit(given[unit], unit, why, first_line, tolerance, given.get("remedy"))
    if check.file.classification.role != "log" and not check.traits.get("read-in-part"):
        yield _Limit(_MAX_CHARACTERS, "characters", "more than an agent should have to read whole", first_line)


def _stated_limits(source: Source) -> Iterator[_Limit]:
    """Most limits in such a file are for code, so one counts only if its subject is the file."""
    own_name = source.path.rpartition("/")[2]
    is_preamble = True
    for start in source.line_starts[:_OPENING_LINES]:
        line = source.slice(source.line_span(start))[:_MAX_LINE_LENGTH]
        is_preamble = is_preamble and not line.startswith("##")
        if not re.search(r"(?i)\dk?[ -]?(?:lines|words|tokens|char|bytes|kb)", line):
            continue
        subject = rf"(?:this (?:file|doc|document|memory|log|page)|{re.escape(own_name)})"
        found = re.search(subject + _LINKING_WORDS + _AMOUNT, line, re.IGNORECASE)
        if not found and is_preamble and not re.match(r"\s*(?:[-*+]|\d+\.) ", line):
            found = _OF_NOTHING.search(line)
        if found:
            amount, unit = _amount_in(found)
            place = Span(start + found.start(), start + found.end())
            yield _Limit(amount, unit, "the limit that it sets for itself", place, _TOLERANCE)


def _amount_in(found: re.Match[str]) -> tuple[int, str]:
    amount, unit = int(found["number"].replace(",", "")), found["unit"].lower()
    if found["thousands"]:
        amount *= 1000
    if unit == "kb":
        return amount * 1024, "bytes"
    return amount, unit.replace("chars", "characters")


def _size(text: str, unit: str) -> int:
    match unit:
        case "lines":
            return text.rstrip("\n").count("\n") + 1
        case "words":
            return len(text.split())
        case "bytes":
            return len(text.encode(errors="replace"))
        case "tokens":
            return len(text) // _CHARACTERS_IN_A_TOKEN
    return len(text)
