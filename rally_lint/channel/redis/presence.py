"""What a session says of itself, to the server and back."""

from collections.abc import Sequence

from rally_lint.channel import data
from rally_lint.channel.data import Json
from rally_lint.channel.redis.script import Script
from rally_lint.channel.types import Agent, Session, Sessions

_MAX_PATHS = 500


def said_by(agent: Agent, phase: str | None = None, owns: Sequence[str] | None = None) -> Json:
    """The server keeps what this leaves out."""
    said: Json = agent._asdict()
    if phase is not None:
        said["phase"] = phase
    if owns is not None:
        # As text, since Lua would turn an empty list into an object. One too many is enough to report.
        said["owns"] = data.encoded({"paths": list(dict.fromkeys(owns))[: _MAX_PATHS + 1]}).decode()
    return said


def last_seen(script: Script, session_id: str) -> Agent | None:
    stored = data.parsed(script.read("session", session_id=session_id).result or b"")
    if not stored:
        return None
    said = (data.text(stored.get(key), data.MAX_NAME) for key in ("tool", "model", "run_id", "own_name"))
    return Agent(session_id, *said)


def sessions(script: Script) -> Sessions:
    live = []
    problems = []
    for text in script.read("sessions").result:
        stored = data.parsed(text)
        if stored is None:
            problems.append("a session on the server is damaged")
            continue
        session_id = data.text(stored.get("session_id"), data.MAX_NAME)
        owns = data.parsed(str(stored.get("owns")).encode(errors="replace")) or {}
        paths = data.strings(owns.get("paths"))
        if len(paths) > _MAX_PATHS:
            problems.append(f"the session {session_id} lists more than {_MAX_PATHS} paths")
        session = Session(
            session_id=session_id,
            tool=data.text(stored.get("tool"), data.MAX_NAME),
            phase=data.text(stored.get("phase", "active"), data.MAX_NAME),
            paths=tuple(paths[:_MAX_PATHS]),
            until=data.seconds(stored.get("ends_at")) or 0,
            own_name=data.text(stored.get("own_name"), data.MAX_NAME),
        )
        live.append(session)
    return Sessions(tuple(sorted(live)), tuple(problems))
