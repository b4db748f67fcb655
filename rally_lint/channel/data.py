"""Takes safe values out of JSON that other tools wrote, which may hold anything."""

import json
import re
from datetime import UTC, datetime
from typing import Any

from rally_lint.errors import RallyError
from rally_lint.text.wording import shorten

Json = dict[str, Any]
MAX_POST_BYTES = 64 * 1024
MAX_TEXT = 240
MAX_NAME = 128
_YEAR_9999 = 253_402_000_000


def encoded(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def parsed(line: bytes) -> Json | None:
    """None unless it is a JSON object."""
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def check_size(record: Json) -> None:
    if len(encoded(record)) > MAX_POST_BYTES:
        raise RallyError(f"That is more than {MAX_POST_BYTES // 1024} KiB. Put it in a file, and send the path.")


def text(value: object, limit: int = MAX_TEXT) -> str:
    """A peer's text is data: short, on one line, with no control characters."""
    if value is None:
        return ""
    return shorten(str(value), limit)


def inner(holder: Json, key: str) -> Json:
    value = holder.get(key)
    return value if isinstance(value, dict) else {}


def strings(value: object) -> list[str]:
    if not isinstance(value, list):
        return []
    return [item for item in value if isinstance(item, str)]


def whole_number(value: object) -> int | None:
    if type(value) is int and 0 <= value < 2**63:
        return value
    return None


def seconds(value: object) -> float | None:
    """From epoch seconds or an ISO time, which is UTC unless it says otherwise."""
    if isinstance(value, str):
        try:
            moment = datetime.fromisoformat(value)
            if moment.tzinfo is None:
                moment = moment.replace(tzinfo=UTC)
            value = moment.timestamp()
        except (ValueError, OverflowError):
            return None
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    # NaN and infinity fail this test too.
    return float(value) if 0 <= value < _YEAR_9999 else None


def iso(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="microseconds")


def file_name(name: str) -> str:
    """As build-loop cleans a tool's id. It cannot leave its folder."""
    return re.sub(r"[^A-Za-z0-9_.-]+", "_", name).strip("._")[:150] or "unknown"
