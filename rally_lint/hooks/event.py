"""One event, whichever host sent it."""

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HOSTS = {"claude": "claude_code", "codex": "codex", "cursor": "cursor"}
_MOMENTS = {
    "pretooluse": "before",
    "beforeshellexecution": "before",
    "posttooluse": "after",
    "afterfileedit": "after",
    "sessionstart": "start",
    "stop": "stop",
    "subagentstop": "stop",
}


def text_at(data: "dict[str, Any]", *keys: str) -> str | None:
    return next((data[key] for key in keys if isinstance(data.get(key), str)), None)


class Event:
    """`named_host` settles what the payload leaves open: only Cursor marks each of its events."""

    def __init__(self, raw: bytes, named_host: str | None = None) -> None:
        if not raw.strip():
            raise ValueError("standard input was empty")
        data = json.loads(raw)
        if not isinstance(data, dict) or not text_at(data, "hook_event_name"):
            raise ValueError("the input has no `hook_event_name`")
        self.data: dict[str, Any] = data
        self.name: str = data["hook_event_name"]
        self.moment = _MOMENTS.get(self.name.lower())
        self.tool = text_at(data, "tool_name") or ("Shell" if "command" in data else "Edit" * ("edits" in data))
        given = data.get("tool_input", data)
        self.input: dict[str, Any] = given if isinstance(given, dict) else {"command": given}
        self.session = text_at(data, "conversation_id", "session_id") or "unknown"
        self.agent = f"{self.session} {text_at(data, 'agent_id') or ''}"
        is_codex = (
            "turn_id" in data or self.tool == "apply_patch" or ".codex" in (text_at(data, "transcript_path") or "")
        )
        is_cursor = "cursor_version" in data or self.name[0].islower()
        self.host = "cursor" if is_cursor else named_host or ("codex" if is_codex else "claude")
        roots = data.get("workspace_roots")
        stated = text_at(data, "cwd") or (str(roots[0]) if isinstance(roots, list) and roots else "")
        self._stated = stated.replace("\\", "/").rstrip("/")
        self.cwd = next((one for one in (stated, self._stated) if os.path.isdir(one)), None) or os.getcwd()

    def absolute(self, path: str, start: str | None = None) -> str:
        """A host on Windows may name the folder differently from the Python that runs us."""
        start, path = start or self.cwd, path.replace("\0", "")
        if not os.path.lexists(os.path.join(start, path)):
            path = path.replace("\\", "/")
        if self._stated and not os.path.isdir(self._stated) and path.lower().startswith(self._stated.lower() + "/"):
            path = os.path.join(self.cwd, path[len(self._stated) + 1 :])
        return os.path.abspath(os.path.join(start, os.path.expanduser(path)))

    @property
    def is_repeated_stop(self) -> bool:
        return bool(self.data.get("stop_hook_active") or self.data.get("loop_count"))

    def refusal(self, reason: str) -> "dict[str, Any]":
        if self.moment == "stop":
            return {"followup_message": reason} if self.host == "cursor" else {"decision": "block", "reason": reason}
        if self.host == "cursor":
            return {"permission": "deny", "user_message": reason, "agent_message": reason}
        return self._specific(permissionDecision="deny", permissionDecisionReason=reason)

    @property
    def takes_context(self) -> bool:
        return self.host != "cursor" or self.name.lower() in ("posttooluse", "sessionstart")

    def context(self, *parts: str) -> "dict[str, Any]":
        text = "\n".join(filter(None, parts))
        if not text or not self.takes_context:
            return {}
        return {"additional_context": text} if self.host == "cursor" else self._specific(additionalContext=text)

    def _specific(self, **answer: str) -> "dict[str, Any]":
        return {"hookSpecificOutput": {"hookEventName": self.name, **answer}}
