"""Our handlers in a host's settings."""

import json
import re
from typing import Any

from rally_lint.errors import RallyError
from rally_lint.text.patterns import lazy

FILES = {"claude": ".claude/settings.json", "codex": ".codex/hooks.json", "cursor": ".cursor/hooks.json"}
_CLAUDE_TOOLS = "Write|Edit|MultiEdit|Bash|PowerShell"
# Each event, with its matcher.
_EVENTS = {
    "claude": {"PreToolUse": f"{_CLAUDE_TOOLS}|SendMessage", "PostToolUse": _CLAUDE_TOOLS}
    | dict.fromkeys(("SessionStart", "Stop", "SubagentStop"), ""),
    "codex": dict.fromkeys(("PreToolUse", "PostToolUse"), "^(apply_patch|Bash)$")
    | dict.fromkeys(("SessionStart", "Stop"), ""),
    "cursor": dict.fromkeys(("preToolUse", "postToolUse"), "Write|Delete|Shell")
    | dict.fromkeys(("sessionStart", "stop"), ""),
}
_OURS = lazy(r"rally[-_]lint(\.exe)?[\"']? hook( --host \w+)?$")
_TIMEOUT_SECONDS = 20
Json = dict[str, Any]


def _unique(pairs: list[tuple[str, Any]]) -> Json:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("a key is given twice")
    return found


def parsed(path: str, text: str) -> Json:
    try:
        settings = json.loads(text.removeprefix("\ufeff").rstrip() or "{}", object_pairs_hook=_unique)
        hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
        if not isinstance(hooks, dict) or not all(isinstance(one, list) for one in hooks.values()):
            raise ValueError("it must be an object whose `hooks` has a list for each event")
    except (ValueError, RecursionError) as error:
        raise RallyError(f"{path} does not parse ({error}). Nothing was changed. Mend it first.") from None
    return dict(settings)


def written(settings: Json, like: str) -> str:
    indent = re.search(r"\n([ \t]+)\S", like)
    return json.dumps(settings, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"


def _is_ours(handler: Any) -> bool:
    return isinstance(handler, dict) and bool(_OURS.search(str(handler.get("command"))))


def _handlers(entry: Any) -> list[Any]:
    """Cursor lists handlers directly, and the others group them."""
    return entry["hooks"] if isinstance(entry, dict) and isinstance(entry.get("hooks"), list) else [entry]


def commands(settings: Json) -> dict[str, str]:
    """Our command for each event that has one."""
    events = settings.get("hooks", {}).items()
    return {
        event: one["command"]
        for event, entries in events
        for entry in entries
        for one in _handlers(entry)
        if _is_ours(one)
    }


def missing_events(settings: Json, host: str) -> list[str]:
    return [event for event in _EVENTS[host] if event not in commands(settings)]


def with_ours(settings: Json, host: str, program: str | None) -> Json:
    """Handlers that are there stay as the team tuned them, unless a program is named."""
    command = f"{program or 'rally-lint'} hook" + " --host codex" * (host == "codex")
    if not _OURS.search(command):
        raise RallyError("`--program` must end in `rally-lint` or `rally_lint`, so that `uninstall` can know it.")
    if program and set(commands(settings).values()) - {command}:
        settings = without_ours(settings)
    hooks = dict(settings.get("hooks", {}))
    for event in missing_events(settings, host):
        handler = {"command": command, "timeout": _TIMEOUT_SECONDS}
        entry: Json = {"matcher": matcher} if (matcher := _EVENTS[host][event]) else {}
        if host == "cursor":
            entry |= handler | ({"loop_limit": 1} if event == "stop" else {})
        else:
            entry["hooks"] = [{"type": "command"} | handler]
        hooks[event] = [*hooks.get(event, []), entry]
    return ({"version": 1} if host == "cursor" else {}) | settings | {"hooks": hooks}


def without_ours(settings: Json) -> Json:
    if not (events := commands(settings)):
        return settings
    hooks = dict(settings["hooks"])
    for event in events:
        kept = []
        for entry in hooks[event]:
            others = [one for one in _handlers(entry) if not _is_ours(one)]
            kept += [entry] if others == _handlers(entry) else [entry | {"hooks": others}] if others else []
        hooks[event] = kept
    hooks = {event: entries for event, entries in hooks.items() if entries or event not in events}
    return settings | {"hooks": hooks} if hooks else {key: value for key, value in settings.items() if key != "hooks"}
