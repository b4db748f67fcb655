from datetime import date

import pytest

from rally_lint.text.dates import DateError, is_future, parse_moment


@pytest.mark.parametrize(
    "text",
    [
        "2025-11-28",
        "2025-11-28T12-41-06Z",
        "2025-11-28 08:45 PST",
        "**2025-11-28** (Friday)",
        "2025-11-28–29",
        "Nov 28, 2025",
        "Friday, November 28th, 2025",
        "28 November 2025",
        "2025/11/28",
        "28.11.2025",
        "28/11/2025",
        "11/28/2025",
    ],
)
def test_spellings(text):
    assert parse_moment(text).date() == date(2025, 11, 28)


@pytest.mark.parametrize(
    ("text", "reason"),
    [("03/04/2025", "ambiguous"), ("2025-02-30", "calendar"), ("Marchh 2, 2025", "calendar"), ("soon", "not a date")],
)
def test_refusals(text, reason):
    with pytest.raises(DateError, match=reason):
        parse_moment(text)


def test_offsets_order_moments():
    assert (
        parse_moment("2025-11-28T10:00+02:00") < parse_moment("2025-11-28 9:00 am") < parse_moment("2025-11-28 1:00 pm")
    )


def test_tomorrow_is_not_the_future():
    assert not is_future("2025-11-29", date(2025, 11, 28))
    assert is_future("2025-11-30", date(2025, 11, 28))
