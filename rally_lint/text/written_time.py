"""Tells a moment that a document pins down from a date or a time that only its writer could place."""

import re
from typing import NamedTuple

from rally_lint.text import dates
from rally_lint.text.patterns import lazy

_ZONE = r"(?-i:[A-Z]{2,5})\b(?:[+-]\d{1,2}(?::?\d\d)?)?"
_WRITTEN = lazy(
    rf"[\W_]{{0,12}}?(?P<all>{dates.DATE_PATTERN}(?:(?P<time>{dates.TIME_PATTERN})(?: ?\(?(?P<zone>{_ZONE})\)?)?)?)",
    re.IGNORECASE,
)
_HAS_OFFSET = lazy(r"\d:\d\d.*(?:Z|[+-]\d\d:?\d\d)$", re.IGNORECASE)


class WrittenTime(NamedTuple):
    text: str
    # None for a bare date, and for a time whose zone is missing or unknown.
    seconds: float | None


def written_time(text: str) -> WrittenTime | None:
    """The date that the text starts with, with its time and zone if they follow."""
    found = _WRITTEN.match(text)
    if found is None:
        return None
    has_offset = _HAS_OFFSET.search(found["time"] or "")
    moment = dates.moment_or_none(text)
    if moment and (has_offset or dates.is_known_zone(found["zone"] or "")):
        return WrittenTime(found["all"], moment.timestamp())
    return WrittenTime(found["all"], None)
