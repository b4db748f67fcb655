"""One file for each session, which says that it is here and which paths it is working on."""

import time

from rally_lint.channel import data
from rally_lint.channel.data import Json
from rally_lint.channel.folder.files import Folder, stored_name
from rally_lint.channel.types import Agent, DamagedError, Session, Sessions
from rally_lint.text.digests import digest_of

_DEFAULT_MINUTES = 15
_MAX_PATHS = 500
_PATH_KEYS = ("owns", "files_in_flight")
# What build-loop takes for a session that plans no interval of its own.
_USUAL_HEARTBEAT_SECONDS = 300
_NEW_SESSION = {"phase": "active", "files_in_flight": [], "owns": [], "cursor": {"revision": 0, "changes_offset": 0}}


def file_name_of(session_id: str) -> str:
    """Two ids that clean to one name still get two files."""
    name = stored_name(session_id)
    if name != session_id:
        name += "-" + digest_of(ascii(session_id).encode())[:8]
    return f"{name}.json"


def _file_of(session_id: str) -> str:
    return f"sessions/{file_name_of(session_id)}"


def renew(folder: Folder, agent: Agent, checkout: str, changes: Json) -> None:
    """Keeps whatever else the file has, such as build-loop's cursor."""
    name = _file_of(agent.session_id)
    with folder.lock("rally/presence.lock"):
        last = folder.read_object_if_whole(name)
        session = _NEW_SESSION | {"cwd": checkout} | last | agent._asdict() | changes | {"heartbeat_ts": time.time()}
        if not agent.own_name:
            del session["own_name"]
        folder.write(name, data.encoded(session))


def remove(folder: Folder, agent: Agent) -> None:
    folder.delete(_file_of(agent.session_id))


def last_seen(folder: Folder, session_id: str) -> Agent | None:
    session = folder.read_object_if_whole(_file_of(session_id))
    if not session:
        return None
    said = (data.text(session.get(key), data.MAX_NAME) for key in ("tool", "model", "run_id", "own_name"))
    return Agent(session_id, *said)


def sessions(folder: Folder) -> Sessions:
    problems = []
    try:
        lifetime = _configured_lifetime(folder)
    except DamagedError as error:
        problems.append(f"{error}, so it is not known which sessions are live")
        lifetime = 60 * _DEFAULT_MINUTES
    now = time.time()
    live = []
    for name in folder.names("sessions"):
        if not name.endswith(".json"):
            continue
        try:
            stored = folder.read_object(f"sessions/{name}")
        except DamagedError as error:
            problems.append(str(error))
            continue
        heartbeat = data.seconds(stored.get("heartbeat_ts"))
        paths = tuple(dict.fromkeys(path for key in _PATH_KEYS for path in data.strings(stored.get(key))))
        if heartbeat is None and (paths or stored.get("heartbeat_ts") is not None):
            problems.append(f"sessions/{data.text(name)} has a heartbeat that is no time")
        until = (heartbeat or 0) + max(lifetime, _planned_lifetime(stored))
        if until <= now:
            continue
        if len(paths) > _MAX_PATHS:
            problems.append(f"sessions/{data.text(name)} lists more than {_MAX_PATHS} paths")
        if any(stored.get(key) and stored[key] != data.strings(stored[key]) for key in _PATH_KEYS):
            problems.append(f"sessions/{data.text(name)} has paths that are not a list of strings")
        session = Session(
            session_id=data.text(stored.get("session_id") or name.removesuffix(".json"), data.MAX_NAME),
            tool=data.text(stored.get("tool"), data.MAX_NAME),
            phase=data.text(stored.get("phase"), data.MAX_NAME),
            paths=paths[:_MAX_PATHS],
            until=until,
            folder=str(stored.get("cwd") or ""),
            own_name=data.text(stored.get("own_name"), data.MAX_NAME),
        )
        live.append(session)
    return Sessions(tuple(live), tuple(problems))


def _configured_lifetime(folder: Folder) -> int:
    """In seconds. Raises `DamagedError`."""
    minutes = data.whole_number(folder.read_object("config.json").get("heartbeat_minutes", _DEFAULT_MINUTES))
    if not minutes:
        raise DamagedError("`heartbeat_minutes` in config.json is no whole number above 0")
    return 60 * minutes


def _planned_lifetime(stored: Json) -> float:
    """Newer versions of build-loop hold a session live until it has missed six heartbeats, and a minute more."""
    if "planned_heartbeat_secs" not in stored:
        return 0
    return 6 * (data.seconds(stored["planned_heartbeat_secs"]) or _USUAL_HEARTBEAT_SECONDS) + 60
