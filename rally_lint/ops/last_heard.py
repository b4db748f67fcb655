"""Gives the hook a shared channel: now and then the server itself, and in between what was last heard from it.

Asking a server means importing redis-py, which costs five times a whole hook call.
"""

import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

from rally_lint.channel import data
from rally_lint.channel.interface import Channel
from rally_lint.channel.types import ChannelLocation, ChannelUnavailable, Session, Sessions
from rally_lint.channel.unavailable import unavailable_channel
from rally_lint.ops.channel import open_channel
from rally_lint.ops.hook_notes import ASK_EVERY_SECONDS, Notes

__all__ = ["Channel", "LastHeard"]

_AFTER_FAILURE_SECONDS = 20
# For all of one call's questions together. A server that is silent is given up after half of it.
_PATIENCE_SECONDS = 0.45
# Several parts of one call ask these, and each round trip uses up patience.
_READS = ("exists", "summary", "last_seen", "lease", "unread")
_HEARD = "server-heard"
_FAILURE = "server-failure"


class LastHeard:
    """It passes everything but `sessions` on to the server, if that is being asked. If not, the rest is unavailable."""

    def __init__(self, root: str) -> None:
        self._root = Path(root)
        self._notes = Notes(root)
        self._server: Channel | None = None
        self._sessions: Sessions | None = None
        self._answers: dict[str, Any] = {}
        # Why the server is being left alone.
        self.failure: str | None = None
        if self._notes.is_younger(_FAILURE, _AFTER_FAILURE_SECONDS):
            self.failure = data.text(self._notes.read(_FAILURE), 400)

    @property
    def is_stale(self) -> bool:
        return not self._notes.is_younger(_HEARD, ASK_EVERY_SECONDS)

    def ask_server(self) -> None:
        """From now on, unless it failed a moment ago."""
        if self._server or self.failure:
            return
        self._server = open_channel(self._root, patience=_PATIENCE_SECONDS)
        try:
            self._sessions = self._server.sessions()
            now = self._server.now()
        except ChannelUnavailable as error:
            self._note_failure(error)
            return
        # With the seconds that each has left, since this machine's clock may be wrong.
        sessions = [session._replace(until=session.until - now)._asdict() for session in self._sessions.live]
        self._notes.write(_HEARD, json.dumps({"sessions": sessions}))

    def as_channel(self) -> Channel:
        return cast(Channel, self)

    @property
    def location(self) -> ChannelLocation:
        if self._server:
            return self._server.location
        return ChannelLocation("(not asked)", "the hook asks only now and then", "", is_shared=True)

    def sessions(self) -> Sessions:
        if self._sessions is None:
            self._sessions = Sessions(self._saved_sessions())
        return self._sessions

    def __getattr__(self, name: str) -> Callable[..., Any]:
        server = self._server
        if server is None or self.failure:
            why = self.failure or "The channel's server was not asked."
            return cast(Callable[..., Any], getattr(unavailable_channel(self.location, why), name))

        def ask(*arguments: object, **options: object) -> Any:
            question = ascii((name, arguments, options))
            try:
                if name not in _READS or question not in self._answers:
                    self._answers[question] = getattr(server, name)(*arguments, **options)
            except ChannelUnavailable as error:
                self._note_failure(error)
                raise
            return self._answers[question]

        return ask

    def _note_failure(self, error: ChannelUnavailable) -> None:
        self.failure = str(error)
        self._notes.write(_FAILURE, self.failure)

    def _saved_sessions(self) -> tuple[Session, ...]:
        saved = (data.parsed((self._notes.read(_HEARD) or "").encode(errors="replace")) or {}).get("sessions")
        if not isinstance(saved, list):
            return ()
        age = max(self._notes.age(_HEARD) or 0, 0)
        live = []
        for one in saved:
            seconds_left = (data.seconds(one.get("until")) or 0) - age
            if seconds_left > 0:
                keys = ("session_id", "tool", "phase", "own_name")
                session_id, tool, phase, own_name = (data.text(one.get(key), data.MAX_NAME) for key in keys)
                paths = tuple(data.strings(one.get("paths")))
                live.append(Session(session_id, tool, phase, paths, time.time() + seconds_left, own_name=own_name))
        return tuple(live)
