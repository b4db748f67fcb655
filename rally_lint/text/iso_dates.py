"""Dates written as YYYY-MM-DD, and days as numbers that can be subtracted."""

from datetime import date

from rally_lint.text.patterns import lazy

# No digit may stand before it. A pattern that opens with a character is searched for several times as fast.
ISO_DATE = lazy(r"[12](?<![0-9].)[0-9]{3}-[01][0-9]-[0-3][0-9](?![0-9])")
_SECONDS_A_DAY = 86_400
_FIRST_UNIX_DAY = date(1970, 1, 1).toordinal()


def day_number(iso_date: str) -> int | None:
    """None if there is no such day."""
    try:
        return date.fromisoformat(iso_date).toordinal()
    except ValueError:
        return None


def day_of(unix_time: int) -> int:
    """In UTC."""
    return _FIRST_UNIX_DAY + unix_time // _SECONDS_A_DAY


def written(day: int) -> str:
    return date.fromordinal(min(day, date.max.toordinal())).isoformat()
