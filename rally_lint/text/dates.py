"""Dates as people write them."""

import re
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

from rally_lint.text.patterns import lazy

_MONTHS = ("january february march april may june july august september october november december").split()  # noqa: SIM905
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,?\s+)?"
_SEPARATOR = r"[-/.\u2010-\u2013]"
# What is written like a date, whether or not the day exists. Ignore case with it.
DATE_PATTERN = (
    rf"{_WEEKDAY}(?:\d{{4}}{_SEPARATOR}\d{{1,2}}{_SEPARATOR}\d{{1,2}}|\d{{1,2}}{_SEPARATOR}\d{{1,2}}{_SEPARATOR}\d{{4}}"
    rf"|{_MONTH}\s+{_DAY},?\s+\d{{4}}|{_DAY}\.?[\s-]+(?:of\s+)?{_MONTH},?[\s-]+\d{{4}})(?!\d)"
)
TIME_PATTERN = r"(?:T|,?\s+(?:at\s+)?)\d{1,2}(?:[:-]\d\d){1,2}(?:\.\d+)?(?:\s?[ap]m\b)?(?:Z|\s?[+-]\d\d:?\d\d)?"

_HOURS_FROM_UTC = {
    "PST": -8,
    "PDT": -7,
    "MST": -7,
    "MDT": -6,
    "CDT": -5,
    "EST": -5,
    "EDT": -4,
    "CET": 1,
    "CEST": 2,
    "JST": 9,
    "KST": 9,
}
# A date, after any markup or emoji.
_DATE = lazy(rf"[\W_]{{0,12}}?({DATE_PATTERN})", re.IGNORECASE)
_TIME = lazy(
    r"(?:T|,?\s+(?:at\s+)?)(\d{1,2})[:-](\d\d)(?:[:-](\d\d))?(?:\.\d+)?\s?([ap]m\b)?\s?(?:([+-])(\d\d):?(\d\d))?",
    re.IGNORECASE,
)


class DateError(ValueError):
    """The text is no date. The message completes the sentence `"<text>" ...`."""

    def __init__(self, reason: str, remedy: str = "Write it as YYYY-MM-DD.") -> None:
        super().__init__(reason)
        self.remedy = remedy


def parse_moment(text: str) -> datetime:
    """The date that `text` starts with, and its time if one follows. A time with no offset is taken as UTC."""
    found = _DATE.match(text)
    if not found:
        raise DateError("is not a date")
    year, month, day = _year_month_day(found[1].lower())
    try:
        midnight = datetime(year, month, day, tzinfo=UTC)
        return midnight + _time_of_day(text, found.end())
    except (ValueError, OverflowError):
        raise DateError("is not a day in the calendar", "Write the day that was meant, as YYYY-MM-DD.") from None


@lru_cache(maxsize=1024)
def moment_or_none(text: str) -> datetime | None:
    try:
        return parse_moment(text)
    except DateError:
        return None


def _year_month_day(text: str) -> tuple[int, int, int]:
    digits = re.findall(r"\d+", text)
    numbers = [int(number) for number in digits]
    if len(numbers) == 2:
        day, year = numbers
        return year, _named_month(text), day
    if len(digits[0]) == 4:
        year, month, day = numbers
        return year, month, day
    first, second, year = numbers
    # Whoever writes a date with dots puts the day first.
    if re.search(r"\d\.\d", text) or first > 12 or first == second:
        return year, second, first
    # With a zero, neither order gives a day in the calendar.
    if second > 12 or first == 0 or second == 0:
        return year, first, second
    raise DateError(
        "is ambiguous: the day and the month could be either way round",
        f"Write {year}-{first:02}-{second:02} or {year}-{second:02}-{first:02}.",
    )


def _named_month(text: str) -> int:
    """The number of the month that `text` names, or 0 for a word that only starts like a month."""
    name = re.findall(rf"\b{_MONTH}", text)[-1].rstrip(".")
    for number, full_name in enumerate(_MONTHS, 1):
        if full_name.startswith(name):
            return number
    return 0


def _time_of_day(text: str, start: int) -> timedelta:
    """How long after midnight UTC the time at `start` is. It is zero if no time is written there."""
    found = _TIME.match(text, start)
    if not found or int(found[1]) > 24:
        return timedelta()
    hour, minute, second, am_or_pm, sign, offset_hours, offset_minutes = found.groups()
    hours = int(hour)
    if am_or_pm:
        hours %= 12
        if am_or_pm.lower() == "pm":
            hours += 12
    offset = timedelta()
    if sign:
        offset = timedelta(hours=int(sign + offset_hours), minutes=int(sign + offset_minutes))
    if not offset:
        offset = _named_zone_offset(text[found.end() :])
    return timedelta(hours=hours, minutes=int(minute), seconds=int(second or 0)) - offset


def is_known_zone(zone: str) -> bool:
    """Whether a time in this zone, or with this offset, is read as the moment that it means."""
    return zone in ("UTC", "GMT", "Z") or zone in _HOURS_FROM_UTC or zone.startswith(("+", "-"))


def _named_zone_offset(after_time: str) -> timedelta:
    words = after_time.split(maxsplit=1)
    if not words:
        return timedelta()
    return timedelta(hours=_HOURS_FROM_UTC.get(words[0].strip("(),."), 0))


def is_future(text: str, today: date) -> bool:
    """More than a day ahead, since some time zones are a day ahead of UTC."""
    moment = moment_or_none(text)
    return moment is not None and (moment.date() - today).days > 1


def iso_time(moment: float | None) -> str | None:
    return None if moment is None else f"{datetime.fromtimestamp(moment, UTC):%Y-%m-%dT%H:%M:%SZ}"
