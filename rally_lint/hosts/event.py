"""One event, in the same form whichever host sent it."""

import os
from enum import StrEnum

from rally_lint.hosts.catalog import Host, all_hosts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class EventType(StrEnum):
    BEFORE_TOOL = "before_tool"
    AFTER_TOOL = "after_tool"
    START = "start"
    STOP = "stop"
    END = "end"
    OTHER = "other"


def text_at(data: "dict[str, Any]", *keys: str) -> str | None:
    """The value of the first of these keys that holds a string."""
    for key in keys:
        value = data.get(key)
        if isinstance(value, str):
            return value
    return None


class Event:
    def __init__(
        self,
        host: Host,
        name: str,
        *,
        folder: str = "",
        session: str | None = None,
        subagent: str | None = None,
        call_id: str | None = None,
        tool: str | None = None,
        tool_input: object = None,
        is_after_compaction: bool = False,
        is_repeated_stop: bool = False,
        was_interrupted: bool = False,
        is_cleared: bool = False,
    ) -> None:
        entry = _event_entry(host, name)
        self.host = host
        self.name = name
        self.type = EventType(entry.get("type", EventType.OTHER))
        self.session = session or "unknown"
        # A subagent shares its parent's session.
        self.subagent = subagent or ""
        self.agent = f"{self.session} {self.subagent}"
        # The same in each copy of an event that arrives twice.
        self.call_id = call_id
        # What the tool does: write, delete, patch, shell or message.
        self.action = _action_of(host, tool or entry.get("tool", ""))
        if self.action == "write" and isinstance(tool_input, str):
            self.action = "patch"
        self.input: dict[str, Any] = tool_input if isinstance(tool_input, dict) else {"command": tool_input}
        self.is_after_compaction = is_after_compaction
        self.is_repeated_stop = is_repeated_stop
        self.was_interrupted = was_interrupted
        # The session ends or starts because the same agent goes on under a new id.
        self.is_cleared = is_cleared
        # Whether the agent will read what the hook says, short of a denial.
        self.takes_context: bool = entry.get("takes_context", True)
        if self.type is EventType.BEFORE_TOOL:
            self.takes_context = host.context_before_write
        self._stated_folder = folder.replace("\\", "/").rstrip("/")
        existing = (one for one in (folder, self._stated_folder) if os.path.isdir(one))
        self.cwd = next(existing, None) or os.getcwd()

    def absolute(self, path: str, start: str | None = None) -> str:
        """A host on Windows may name the folder differently from the Python that runs us."""
        start = start or self.cwd
        path = path.replace("\0", "")
        if not os.path.lexists(os.path.join(start, path)):
            path = path.replace("\\", "/")
        stated = self._stated_folder
        if stated and not os.path.isdir(stated) and path.lower().startswith(stated.lower() + "/"):
            path = os.path.join(self.cwd, path[len(stated) + 1 :])
        return os.path.abspath(os.path.join(start, os.path.expanduser(path)))


def _event_entry(host: Host, name: str) -> "dict[str, Any]":
    """Hosts run each other's hooks and borrow each other's names, so another host's name counts too."""
    for one in (host, *all_hosts()):
        for known_name, entry in one.events.items():
            if known_name.lower() == name.lower():
                return entry
    return {}


def _action_of(host: Host, tool: str) -> str | None:
    for one in (host, *all_hosts()):
        if tool in one.tools:
            return one.tools[tool]
    return None


def command_of(event: Event) -> str:
    command = event.input.get("command") or text_at(event.input, "input", "patch", "patchText") or ""
    if isinstance(command, list):
        # Such as ["bash", "-lc", "the script"].
        return str(command[-1])
    return str(command)
