"""The dialect of Claude Code and Codex: settings group handlers under a matcher, and answers are nested.

Our plugin for OpenCode speaks it too.
"""

from rally_lint.hosts.catalog import Host
from rally_lint.hosts.event import Event, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

REQUIRED_SETTINGS: "dict[str, Any]" = {}


def read(host: Host, data: "dict[str, Any]") -> Event:
    return Event(
        host,
        data["hook_event_name"],
        folder=text_at(data, "cwd") or "",
        session=text_at(data, "session_id"),
        subagent=text_at(data, "agent_id"),
        call_id=text_at(data, "tool_use_id", "timestamp"),
        tool=text_at(data, "tool_name"),
        tool_input=data.get("tool_input"),
        is_after_compaction=data.get("source") == "compact",
        is_repeated_stop=bool(data.get("stop_hook_active")),
        is_cleared="clear" in (data.get("reason"), data.get("source")),
    )


def denial(event: Event, reason: str) -> "dict[str, Any]":
    return _nested(event, permissionDecision="deny", permissionDecisionReason=reason)


def blocked_stop(reason: str) -> "dict[str, Any]":
    return {"decision": "block", "reason": reason}


def context(event: Event, text: str) -> "dict[str, Any]":
    return _nested(event, additionalContext=text)


def word_to_user(text: str) -> "dict[str, Any]":
    return {"systemMessage": text}


def _nested(event: Event, **answer: str) -> "dict[str, Any]":
    return {"hookSpecificOutput": {"hookEventName": event.name, **answer}}


def settings_entry(event: "dict[str, Any]", command: str, timeout: int) -> "dict[str, Any]":
    entry = {}
    if "matcher" in event:
        entry["matcher"] = event["matcher"]
    entry["hooks"] = [{"type": "command", "command": command, "timeout": timeout}]
    return entry
