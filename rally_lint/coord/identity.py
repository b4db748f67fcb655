"""Who is calling. It must be the same on every call, or a lease could not be renewed."""

import hashlib
import os
from contextlib import suppress
from typing import NamedTuple

from rally_lint.channel import data, presence
from rally_lint.coord.location import ChannelLocation
from rally_lint.errors import RallyError

_HOST_SESSIONS = {"CODEX_THREAD_ID": "codex", "CLAUDE_CODE_SESSION_ID": "claude_code"}
_HOST_SIGNS = {"CODEX_SANDBOX": "codex", "CURSOR_AGENT": "cursor"}
_MAX_LENGTH = 128


class Identity(NamedTuple):
    session_id: str
    tool: str
    model: str
    run_id: str


def _host() -> str | None:
    return next((name for variable, name in (_HOST_SESSIONS | _HOST_SIGNS).items() if os.environ.get(variable)), None)


def calling_tool() -> str | None:
    """As far as the environment tells."""
    return os.environ.get("RALLY_TOOL") or _host()


def identify(
    place: ChannelLocation,
    session_id: str | None = None,
    tool: str | None = None,
    model: str | None = None,
    run_id: str | None = None,
) -> Identity:
    """What is not given comes from the environment, then from what this session last said."""
    env = os.environ
    tool = tool or env.get("RALLY_TOOL")
    host = _host()
    # A host's id is inherited by whatever it starts, so another tool's name makes another session.
    hosted = (
        env[variable] + (f"-{data.file_name(tool)[:40]}" if tool and tool != name else "")
        for variable, name in _HOST_SESSIONS.items()
        if env.get(variable)
    )
    session_id = (
        session_id
        or env.get("RALLY_SESSION_ID")
        or next(filter(None, hosted), None)
        or derived_session(place, tool or host or "user")
    )
    last: data.Json = {}
    with suppress(data.DamagedError):
        last = data.read_object(place.store, presence.file_of(session_id)) or {}
    return Identity(
        checked(session_id, "session id"),
        checked(tool or data.text(last.get("tool"), _MAX_LENGTH) or host or "user", "tool"),
        checked(model or data.text(last.get("model"), _MAX_LENGTH) or "unknown", "model"),
        checked(
            run_id
            or env.get("RALLY_RUN_ID")
            or data.text(last.get("run_id"), _MAX_LENGTH)
            or f"rally-{session_id}"[:_MAX_LENGTH],
            "run id",
        ),
    )


def derived_session(place: ChannelLocation, tool: str) -> str:
    user = os.environ.get("USER") or os.environ.get("USERNAME") or ""
    return (
        f"{data.file_name(tool)[:60]}-{hashlib.sha256(ascii((user, tool, str(place.root))).encode()).hexdigest()[:10]}"
    )


def checked(value: str, what: str) -> str:
    if not value.strip() or len(value) > _MAX_LENGTH or not value.isprintable():
        raise RallyError(f"The {what} must be 1 to {_MAX_LENGTH} printable characters.")
    return value
