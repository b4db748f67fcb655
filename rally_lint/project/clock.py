"""The date, which a run reads once and hands to the engine."""

from datetime import UTC, date, datetime


def utc_today() -> date:
    return datetime.now(UTC).date()
