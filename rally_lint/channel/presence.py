"""Who is here, and which paths each is working on."""

import hashlib
import time
from contextlib import suppress
from typing import NamedTuple

from rally_lint.channel import data
from rally_lint.channel.store import Store

DEFAULT_MINUTES = 15
_MAX_PATHS = 500


class Peer(NamedTuple):
    session_id: str
    tool: str
    phase: str
    cwd: str
    paths: tuple[str, ...]
    until: float


def file_of(session_id: str) -> str:
    """Two ids that clean to one name still get two files."""
    name = data.file_name(session_id)
    suffix = "" if name == session_id else "-" + hashlib.sha256(ascii(session_id).encode()).hexdigest()[:8]
    return f"sessions/{name}{suffix}.json"


def lifetime(store: Store) -> float:
    with suppress(data.DamagedError):
        return 60 * (
            data.whole_number((data.read_object(store, "config.json") or {}).get("heartbeat_minutes"))
            or DEFAULT_MINUTES
        )
    return 60 * DEFAULT_MINUTES


def live_sessions(store: Store, now: float, problems: list[str]) -> list[Peer]:
    span, found = lifetime(store), []
    for name in (name for name in store.names("sessions") if name.endswith(".json")):
        try:
            session = data.read_object(store, f"sessions/{name}") or {}
        except data.DamagedError as error:
            problems.append(str(error))
            continue
        if session.get("heartbeat_ts") is not None and data.seconds(session["heartbeat_ts"]) is None:
            problems.append(f"sessions/{data.text(name)} has a heartbeat that is no time")
        until = (data.seconds(session.get("heartbeat_ts")) or 0) + span
        if until > now:
            paths = dict.fromkeys([*data.strings(session.get("owns")), *data.strings(session.get("files_in_flight"))])
            if len(paths) > _MAX_PATHS:
                problems.append(f"sessions/{data.text(name)} lists more than {_MAX_PATHS} paths")
            about = (data.text(session.get(key), 128) for key in ("tool", "phase"))
            identity = data.text(session.get("session_id") or name.removesuffix(".json"), 128)
            found.append(
                Peer(identity, next(about), next(about), str(session.get("cwd", "")), tuple(paths)[:_MAX_PATHS], until)
            )
    return found


def renew(store: Store, about: data.Json, changes: data.Json) -> None:
    """Keeps whatever else the file has, such as build-loop's cursor."""
    name = file_of(about["session_id"])
    with store.lock("rally/presence.lock"):
        last: data.Json = {}
        with suppress(data.DamagedError):
            last = data.read_object(store, name) or {}
        start = {"phase": "active", "files_in_flight": [], "owns": [], "cursor": {"revision": 0, "changes_offset": 0}}
        store.write(name, data.encoded(start | last | about | changes | {"heartbeat_ts": time.time()}))
