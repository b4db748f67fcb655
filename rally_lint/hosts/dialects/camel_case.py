"""Copilot's dialect. Its answers have their keys at the top.

A hook in its own file gets camelCase keys and no event name. One in Claude Code's file gets that host's keys.
"""

import json
from contextlib import suppress

from rally_lint.hosts.catalog import Host
from rally_lint.hosts.dialects import grouped
from rally_lint.hosts.dialects.grouped import blocked_stop
from rally_lint.hosts.event import Event, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["REQUIRED_SETTINGS", "blocked_stop", "context", "denial", "read", "settings_entry", "word_to_user"]

REQUIRED_SETTINGS: "dict[str, Any]" = {"version": 1}

# An event is the first of these whose keys it has.
_TELLING_KEYS = {
    "postToolUse": {"toolResult"},
    "postToolUseFailure": {"toolName", "error"},
    "preToolUse": {"toolName"},
    "subagentStop": {"stopReason", "agentName"},
    "agentStop": {"stopReason"},
    "subagentStart": {"agentName"},
    "sessionStart": {"source"},
    "sessionEnd": {"reason"},
}


def read(host: Host, data: "dict[str, Any]") -> Event:
    names = (name for name, keys in _TELLING_KEYS.items() if keys <= data.keys())
    name = text_at(data, "hook_event_name") or next(names, "")
    subagent = text_at(data, "agentId", "agent_id")
    if subagent and name in ("agentStop", "Stop"):
        # Copilot ignores this answer. The one block is saved for the `subagentStop` that follows.
        name = ""
    return Event(
        host,
        name,
        folder=text_at(data, "cwd") or "",
        # A subagent's calls have its own id as the session's.
        session=text_at(data, "parentAgentId", "parent_agent_id", "sessionId", "session_id"),
        subagent=subagent,
        call_id=_milliseconds(data.get("timestamp")),
        tool=text_at(data, "toolName", "tool_name"),
        tool_input=_unpacked(data.get("toolArgs", data.get("tool_input"))),
        is_repeated_stop=bool(data.get("stop_hook_active")),
    )


def _milliseconds(timestamp: object) -> str | None:
    """Within the minute. The two forms of one event have the same time, as a number and as an ISO date."""
    if isinstance(timestamp, int):
        return f"{timestamp % 60_000:05}"
    if isinstance(timestamp, str):
        return timestamp.rpartition(":")[2].replace(".", "")[:5]
    return None


def _unpacked(arguments: object) -> object:
    """They may come as JSON inside a string."""
    if isinstance(arguments, str) and arguments.startswith("{"):
        with suppress(ValueError):
            return json.loads(arguments)
    return arguments


def denial(event: Event, reason: str) -> "dict[str, Any]":
    answer = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    if event.name in event.host.events:
        return answer
    return answer | grouped.denial(event, reason)


def context(event: Event, text: str) -> "dict[str, Any]":
    return {"additionalContext": text}


def word_to_user(text: str) -> "dict[str, Any]":
    return {}


def settings_entry(event: "dict[str, Any]", command: str, timeout: int) -> "dict[str, Any]":
    entry = {"type": "command"}
    if "matcher" in event:
        entry["matcher"] = event["matcher"]
    return entry | {"bash": command, "powershell": command, "timeoutSec": timeout}
