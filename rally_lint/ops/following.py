"""Follows a shared channel for a command that waits. It blocks on the server's stream, and does not poll."""

import time
from collections.abc import Callable
from typing import Any, cast

from rally_lint.channel.interface import Channel
from rally_lint.channel.types import ChannelUnavailable

_READS = ("exists", "summary", "sessions", "lease", "unread")
# No event tells of a session or lease that runs out, of a message that is read, or of a server that is emptied.
_REREAD_SECONDS = 10


class Follower:
    """`as_channel` repeats the server's last answers until `wait` hears of an event."""

    def __init__(self, channel: Channel) -> None:
        self.location = channel.location
        self._channel = channel
        self._answers: dict[str, Any] = {}
        self._asked_at = time.monotonic()

    def as_channel(self) -> Channel:
        return cast(Channel, self)

    def wait(self, seconds: float) -> bool:
        """True as soon as there is an event that the last answers lack. If the server is down, it just waits."""
        deadline = time.monotonic() + seconds
        has_event = is_down = False
        try:
            has_event = bool(self._channel.events(self.as_channel().summary().revision, seconds))
        except ChannelUnavailable:
            is_down = True
            time.sleep(max(0, deadline - time.monotonic()))
        if has_event or is_down or time.monotonic() - self._asked_at > _REREAD_SECONDS:
            self._answers.clear()
            self._asked_at = time.monotonic()
        return has_event

    def __getattr__(self, name: str) -> Callable[..., Any]:
        method: Callable[..., Any] = getattr(self._channel, name)
        if name not in _READS:
            return method

        def read(*arguments: object, **options: object) -> Any:
            # The summary comes first, so that no answer is older than the revision that `wait` goes on from.
            if name != "summary":
                self.as_channel().summary()
            question = ascii((name, arguments, options))
            if question not in self._answers:
                self._answers[question] = method(*arguments, **options)
            return self._answers[question]

        return read
