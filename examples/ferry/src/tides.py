from bisect import bisect_right
from datetime import datetime

Reading = tuple[datetime, int]


def height_at(readings: list[Reading], moment: datetime) -> int:
    """Centimetres above chart datum: the lower of the readings on either side."""
    after = bisect_right(readings, moment, key=lambda reading: reading[0])
    if not 0 < after < len(readings):
        raise LookupError(f"no tide table covers {moment:%Y-%m-%d}")
    return min(readings[after - 1][1], readings[after][1])
