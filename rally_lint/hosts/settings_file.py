"""Finds, adds and removes our handlers in a host's settings, and leaves all else as it is."""

import copy
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rally_lint.errors import RallyError
from rally_lint.hosts.catalog import Host
from rally_lint.hosts.dialects import dialect_of
from rally_lint.hosts.program import USUAL, Program, for_powershell, hook_command, program_in, read_program

Json = dict[str, Any]

_TIMEOUT_SECONDS = 20


def parsed(path: str, text: str) -> Json:
    try:
        settings = json.loads(text.rstrip() or "{}", object_pairs_hook=_without_repeats)
        if not _has_usable_hooks(settings):
            raise ValueError("it must be an object whose `hooks` has a list for each event")
    except (ValueError, RecursionError) as error:
        cause = str(error)
        if isinstance(error, json.JSONDecodeError) and text.startswith(("//", "/*"), error.pos):
            cause = f"line {error.lineno} has a comment, which would be lost"
        raise RallyError(f"{path} does not parse ({cause}). Nothing was changed. Mend it first.") from None
    return dict(settings)


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise ValueError("a key is given twice")
    return found


def _has_usable_hooks(settings: Any) -> bool:
    if not isinstance(settings, dict):
        return False
    hooks = settings.get("hooks", {})
    return isinstance(hooks, dict) and all(isinstance(entries, list) for entries in hooks.values())


def written(settings: Json, like: str) -> str:
    """With the indentation of the text `like`."""
    indent = re.search(r"\n([ \t]+)\S", like)
    text = json.dumps(settings, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"
    # Half of a surrogate pair can only be written as an escape.
    return text.encode(errors="backslashreplace").decode()


def _command_of(handler: Json) -> str:
    return str(handler.get("command") or handler.get("bash"))


def _program_of(handler: Any) -> str | None:
    return program_in(_command_of(handler)) if isinstance(handler, dict) else None


def _handlers(entry: Any) -> list[Any]:
    """An entry is a group of handlers, or is itself one."""
    if isinstance(entry, dict) and isinstance(entry.get("hooks"), list):
        return list(entry["hooks"])
    return [entry]


def _our_handlers(settings: Json) -> Iterator[tuple[str, Json, Json]]:
    """Each with its event's name and its entry."""
    found = [
        (event, entry, handler)
        for event, entries in settings.get("hooks", {}).items()
        for entry in entries
        for handler in _handlers(entry)
    ]
    uses = Counter(_program_of(handler) for _, _, handler in found)
    for event, entry, handler in found:
        program = _program_of(handler)
        # `install` gives every event the same program. So a lone `make tidy && rally-lint hook` is the team's own.
        if program is not None and (uses[program] > 1 or not re.search(r"&&|[;|\n]", program)):
            yield event, entry, handler


def our_commands(settings: Json) -> dict[str, str]:
    """Our command for each event that has one."""
    return {event: _command_of(handler) for event, _, handler in _our_handlers(settings)}


def our_programs(settings: Json, root: Path) -> list[Program]:
    return [read_program(program_in(command) or "", root) for command in our_commands(settings).values()]


def missing_events(settings: Json, host: Host) -> list[str]:
    present = our_commands(settings)
    return [name for name, event in host.events.items() if event.get("install", True) and name not in present]


def guards(settings: Json, host: Host) -> list[Json]:
    """Our handlers that run before a tool."""
    return [
        handler
        for name, _, handler in _our_handlers(settings)
        if host.events.get(name, {}).get("type") == "before_tool"
    ]


def unmatched_tools(settings: Json, host: Host) -> list[str]:
    """The tools whose calls do not reach the guard, because the team has narrowed its matcher."""
    name, event = next((name, event) for name, event in host.events.items() if event["type"] == "before_tool")
    matchers = [str(entry.get("matcher") or "*") for found, entry, _ in _our_handlers(settings) if found == name]
    tools = [tool for tool in re.findall(r"\w+", event["matcher"]) if host.tools[tool] != "message"]
    return [tool for tool in tools if not any(_matches(matcher, tool) for matcher in matchers)]


def _matches(matcher: str, tool: str) -> bool:
    if re.fullmatch(r"[\w|]+", matcher):
        return tool in matcher.split("|")
    try:
        return matcher == "*" or bool(re.search(matcher, tool))
    except re.error:
        return False


def with_ours(settings: Json, host: Host, program: Program | None, root: Path) -> Json:
    """Handlers that are there stay as the team tuned them. Only their commands are brought up to date."""
    settings = copy.deepcopy(settings)
    dialect = dialect_of(host)
    first_program = next(iter(our_programs(settings, root)), USUAL)
    for name in missing_events(settings, host):
        event = host.events[name]
        command = hook_command(host, program or first_program, root)
        entry = dialect.settings_entry(event, command, event.get("timeout", _TIMEOUT_SECONDS))
        settings.setdefault("hooks", {}).setdefault(name, []).append(entry)
    for _, _, handler in _our_handlers(settings):
        present = read_program(program_in(_command_of(handler)) or "", root)
        _set_command(handler, hook_command(host, program or present, root))
    return dialect.REQUIRED_SETTINGS | settings


def _set_command(handler: Json, command: str) -> None:
    if "powershell" in handler and handler["powershell"] in (handler.get("bash"), f"& {handler.get('bash')}"):
        handler["powershell"] = for_powershell(command)
    handler["command" if "command" in handler else "bash"] = command


def without_ours(settings: Json) -> Json:
    events = our_commands(settings)
    if not events:
        return settings
    hooks = dict(settings["hooks"])
    ours = [handler for _, _, handler in _our_handlers(settings)]
    for event in events:
        hooks[event] = _entries_of_others(hooks[event], ours)
        if not hooks[event]:
            del hooks[event]
    rest = settings | {"hooks": hooks}
    if not hooks:
        del rest["hooks"]
    return rest


def _entries_of_others(entries: list[Any], ours: list[Json]) -> list[Any]:
    kept = []
    for entry in entries:
        handlers = _handlers(entry)
        others = [handler for handler in handlers if handler not in ours]
        if others == handlers:
            kept.append(entry)
        elif others:
            kept.append(entry | {"hooks": others})
    return kept
