"""Reads what other tools wrote, which may be anything."""

import json
import math
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, BinaryIO

from rally_lint.channel.store import Store
from rally_lint.text.wording import shorten

Json = dict[str, Any]
MAX_RECORD_BYTES = 1024 * 1024
MAX_TEXT = 240
_MAX_SALVAGE_TRIES = 50
_YEAR_9999 = 253_402_000_000


class DamagedError(Exception):
    pass


def encoded(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def parsed(line: bytes) -> Json | None:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def salvaged(line: bytes) -> Json | None:
    """The whole record that another tool appended to a torn line."""
    starts = [found.start() for found in re.finditer(rb'\{"', line[1:])][:_MAX_SALVAGE_TRIES]
    return next(filter(None, (parsed(line[start + 1 :]) for start in starts)), None)


def lines_of(file: BinaryIO) -> Iterator[tuple[bytes, int]]:
    """Each line with its true length. One that is too long comes cut, and so does not parse."""
    while line := file.readline(MAX_RECORD_BYTES):
        length, rest = len(line), line
        while not rest.endswith(b"\n") and len(rest) == MAX_RECORD_BYTES and (rest := file.readline(MAX_RECORD_BYTES)):
            length += len(rest)
        yield line if length == len(line) else line[:100] + b"\n", length


def read_small(store: Store, name: str) -> bytes | None:
    try:
        with store.open(name)[0] as file:
            return file.read(MAX_RECORD_BYTES)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise DamagedError(f"{name} cannot be read ({error.strerror})") from None


def read_object(store: Store, name: str) -> Json | None:
    """None if it is absent."""
    content = read_small(store, name)
    value = parsed(content) if content is not None else None
    if content is not None and value is None:
        raise DamagedError(f"{text(name)} is damaged")
    return value


def text(value: object, limit: int = MAX_TEXT) -> str:
    """A peer's text is data: short, on one line, with no control characters."""
    return shorten(value if isinstance(value, str) else "" if value is None else str(value), limit)


def inner(holder: Json, key: str) -> Json:
    value = holder.get(key)
    return value if isinstance(value, dict) else {}


def strings(value: object) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def whole_number(value: object) -> int | None:
    return value if type(value) is int and 0 <= value < 2**63 else None


def seconds(value: object) -> float | None:
    """From epoch seconds or an ISO time, which is UTC unless it says otherwise."""
    if isinstance(value, str):
        try:
            moment = datetime.fromisoformat(value)
            value = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
        except (ValueError, OverflowError):
            return None
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return float(value) if 0 <= value < _YEAR_9999 and math.isfinite(value) else None


def iso(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="microseconds")


def file_name(name: str) -> str:
    """As build-loop cleans a tool's id. It cannot leave its folder."""
    return re.sub(r"[^A-Za-z0-9_.-]+", "_", name).strip("._")[:150] or "unknown"
