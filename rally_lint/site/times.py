"""Times on a page. The script shows a known moment in the reader's zone, and all else stays as it was written."""

from datetime import UTC, datetime

from rally_lint.site.markup import Html, escaped, tag
from rally_lint.text.written_time import WrittenTime


def moment(seconds: float | None, style: str = "ago") -> Html:
    """`style` is `ago`, `exact`, `since` for both of those, or `end`. Without the script it reads as UTC."""
    if not seconds:
        return Html("")
    try:
        when = datetime.fromtimestamp(seconds, UTC)
    except (ValueError, OverflowError, OSError):
        return escaped("at an impossible time")
    return tag("time", f"{when:%Y-%m-%d %H:%M} UTC", datetime=when.isoformat(timespec="seconds"), data_rally=style)


def written(time: WrittenTime | None, style: str = "exact") -> Html:
    if time is None:
        return Html("")
    if time.seconds is None:
        return escaped(time.text)
    return moment(time.seconds, style)
