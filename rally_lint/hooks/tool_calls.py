"""Works out the writes that a tool call would make."""

from rally_lint.hooks import late
from rally_lint.hosts.event import Event, command_of, text_at
from rally_lint.ops.writes import UnknownResultError, Write, removal, replacement


def writes_of(event: Event, problems: list[str]) -> list[Write]:
    if event.action == "shell":
        return late.shell.writes(command_of(event), event, problems)
    if event.action == "patch":
        return late.patches.writes(command_of(event), event.absolute)
    named = text_at(event.input, "file_path", "filePath", "path", "target_file")
    if not named or event.action not in ("write", "delete"):
        return []
    path = event.absolute(named)
    if event.action == "delete":
        return [removal(path)]
    content = text_at(event.input, "content", "contents", "file_text")
    if content is not None:
        return [replacement(path, content)]
    edits = event.input.get("edits") or [event.input]
    return [Write(path, lambda read: _edited(read(path) or "", edits))]


def _edited(text: str, edits: list[dict[str, object]]) -> str:
    for edit in edits:
        old = text_at(edit, "old_string", "oldString", "old_str")
        new = text_at(edit, "new_string", "newString", "new_str")
        if old is None or new is None:
            raise UnknownResultError
        old = old.replace("\r\n", "\n")
        if old not in text:
            raise UnknownResultError
        is_everywhere = any(edit.get(key) for key in ("replace_all", "replaceAll", "allow_multiple"))
        count = -1 if is_everywhere and old else 1
        text = text.replace(old, new, count)
    return text
