"""Gemini's dialect: the grouped one, but a denial is a decision at the top, and a timeout is in milliseconds."""

from rally_lint.hosts.dialects import grouped
from rally_lint.hosts.dialects.grouped import REQUIRED_SETTINGS, blocked_stop, context, read, word_to_user
from rally_lint.hosts.event import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["REQUIRED_SETTINGS", "blocked_stop", "context", "denial", "read", "settings_entry", "word_to_user"]


def denial(event: Event, reason: str) -> "dict[str, Any]":
    return {"decision": "deny", "reason": reason}


def settings_entry(event: "dict[str, Any]", command: str, timeout: int) -> "dict[str, Any]":
    return grouped.settings_entry(event, command, 1000 * timeout)
