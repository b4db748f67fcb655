"""Finds, adds and removes our handlers in a host's settings, and leaves all else as it is."""

import json
import re
from typing import Any

from rally_lint.errors import RallyError
from rally_lint.hosts.catalog import Host
from rally_lint.hosts.dialects import dialect_of
from rally_lint.text.patterns import lazy

Json = dict[str, Any]

_OUR_COMMAND = lazy(r"rally[-_]lint(\.exe)?[\"']? hook( --host[ =]\w+)?$")
_TIMEOUT_SECONDS = 20


def parsed(path: str, text: str) -> Json:
    try:
        settings = json.loads(text.rstrip() or "{}", object_pairs_hook=_without_repeats)
        if not _has_usable_hooks(settings):
            raise ValueError("it must be an object whose `hooks` has a list for each event")
    except (ValueError, RecursionError) as error:
        raise RallyError(f"{path} does not parse ({error}). Nothing was changed. Mend it first.") from None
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
    return json.dumps(settings, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"


def teams_own(settings: Json, host: Host) -> Json:
    """Without what the host requires of any settings file, and without an empty list of hooks."""
    filler: list[tuple[str, Any]] = [("hooks", {}), *dialect_of(host).REQUIRED_SETTINGS.items()]
    return {key: value for key, value in settings.items() if (key, value) not in filler}


def _is_ours(handler: Any) -> bool:
    return isinstance(handler, dict) and bool(_OUR_COMMAND.search(str(handler.get("command"))))


def _handlers(entry: Any) -> list[Any]:
    """An entry is a group of handlers, or is itself one."""
    if isinstance(entry, dict) and isinstance(entry.get("hooks"), list):
        return list(entry["hooks"])
    return [entry]


def our_commands(settings: Json) -> dict[str, str]:
    """Our command for each event that has one."""
    commands = {}
    for event, entries in settings.get("hooks", {}).items():
        for entry in entries:
            for handler in filter(_is_ours, _handlers(entry)):
                commands[event] = handler["command"]
    return commands


def missing_events(settings: Json, host: Host) -> list[str]:
    present = our_commands(settings)
    return [name for name, event in host.events.items() if event.get("install", True) and name not in present]


def _command_for(host: Host, program: str) -> str:
    command = f"{program} hook"
    is_told_by_its_events = host.recognition.get("is_default") or host.recognition.get("certain_keys")
    if not is_told_by_its_events:
        command += f" --host {host.id}"
    if not _OUR_COMMAND.search(command):
        raise RallyError("`--program` must end in `rally-lint` or `rally_lint`, so that `uninstall` can know it.")
    return command


def with_ours(settings: Json, host: Host, program: str | None) -> Json:
    """Handlers that are there stay as the team tuned them, unless another program is named."""
    command = _command_for(host, program or "rally-lint")
    if program and any(present != command for present in our_commands(settings).values()):
        settings = without_ours(settings)
    dialect = dialect_of(host)
    hooks = dict(settings.get("hooks", {}))
    for name in missing_events(settings, host):
        entry = dialect.settings_entry(host.events[name], command, _TIMEOUT_SECONDS)
        hooks[name] = [*hooks.get(name, []), entry]
    return dialect.REQUIRED_SETTINGS | settings | {"hooks": hooks}


def without_ours(settings: Json) -> Json:
    events = our_commands(settings)
    if not events:
        return settings
    hooks = dict(settings["hooks"])
    for event in events:
        hooks[event] = _entries_of_others(hooks[event])
        if not hooks[event]:
            del hooks[event]
    rest = settings | {"hooks": hooks}
    if not hooks:
        del rest["hooks"]
    return rest


def _entries_of_others(entries: list[Any]) -> list[Any]:
    kept = []
    for entry in entries:
        handlers = _handlers(entry)
        others = [handler for handler in handlers if not _is_ours(handler)]
        if others == handlers:
            kept.append(entry)
        elif others:
            kept.append(entry | {"hooks": others})
    return kept
