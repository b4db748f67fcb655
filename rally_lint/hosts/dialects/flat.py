"""Cursor's dialect: settings list handlers directly, and answers have their keys at the top."""

from rally_lint.hosts.catalog import Host
from rally_lint.hosts.event import Event, EventType, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

REQUIRED_SETTINGS: "dict[str, Any]" = {"version": 1}


def read(host: Host, data: "dict[str, Any]") -> Event:
    return Event(
        host,
        data["hook_event_name"],
        folder=text_at(data, "cwd") or _first_workspace(data),
        session=text_at(data, "conversation_id", "session_id"),
        subagent=text_at(data, "agent_id"),
        call_id=text_at(data, "tool_use_id"),
        tool=text_at(data, "tool_name"),
        # An event that is about one tool has that tool's input at the top.
        tool_input=data.get("tool_input", data),
        is_after_compaction=data.get("source") == "compact",
        is_repeated_stop=bool(data.get("loop_count") or data.get("stop_hook_active")),
        was_interrupted=data.get("status") in ("aborted", "error"),
    )


def _first_workspace(data: "dict[str, Any]") -> str:
    folders = data.get("workspace_roots")
    if isinstance(folders, list) and folders:
        return str(folders[0])
    return ""


def denial(event: Event, reason: str) -> "dict[str, Any]":
    return {"permission": "deny", "user_message": reason, "agent_message": reason}


def blocked_stop(reason: str) -> "dict[str, Any]":
    return {"followup_message": reason}


def context(event: Event, text: str) -> "dict[str, Any]":
    return {"additional_context": text}


def word_to_user(text: str) -> "dict[str, Any]":
    return {}


def settings_entry(event: "dict[str, Any]", command: str, timeout: int) -> "dict[str, Any]":
    entry = {}
    if "matcher" in event:
        entry["matcher"] = event["matcher"]
    entry |= {"command": command, "timeout": timeout}
    if event["type"] == EventType.STOP:
        entry["loop_limit"] = 1
    return entry
