"""What a tool call would do to files."""

import os
from collections.abc import Callable

from rally_lint.hooks.event import Event, text_at

# Gives a file's text with `\n` line ends, or None if there is no such file.
Read = Callable[[str], str | None]
_FILE_TOOLS = ("Write", "Edit", "MultiEdit", "StrReplace", "Delete")
_SHELLS = ("Bash", "Shell", "PowerShell", "shell", "apply_patch")


class UnknownResultError(Exception):
    """The call does not fit the file, so the tool will fail or do something that only a later check can see."""


class Write:
    """`result` gives the new text, or None for a file that is gone. A blind write's text is not known."""

    def __init__(self, path: str, result: Callable[[Read], str | None], *, is_blind: bool = False) -> None:
        self.path = path
        self.result = result
        self.is_blind = is_blind


def removal(path: str) -> Write:
    return Write(path, lambda _: None)


def of(event: Event) -> list[Write]:
    given = event.input
    if event.tool in _SHELLS:
        from rally_lint.hooks import patches, shell

        command = given.get("command") or text_at(given, "input", "patch") or ""
        command = str(command[-1]) if isinstance(command, list) else str(command)
        if event.tool == "apply_patch":
            return patches.writes(command, event.absolute)
        return shell.writes(command, event)
    named = text_at(given, "file_path", "path", "target_file")
    if event.tool not in _FILE_TOOLS or not named:
        return []
    path = event.absolute(named)
    if event.tool == "Delete":
        return [removal(one) for one in files_at(path)]
    if (content := text_at(given, "content", "contents")) is not None:
        return [Write(path, lambda _: content)]
    return [Write(path, lambda read: _edited(read(path) or "", given.get("edits") or [given]))]


def _edited(text: str, edits: list[dict[str, object]]) -> str:
    for edit in edits:
        old, new = text_at(edit, "old_string"), text_at(edit, "new_string")
        if old is None or new is None or (old := old.replace("\r\n", "\n")) not in text:
            raise UnknownResultError
        text = text.replace(old, new, -1 if edit.get("replace_all") and old else 1)
    return text


def files_at(path: str) -> list[str]:
    """The path, or for a folder the protocol's files in it. Other folders may be huge, and are not walked."""
    if not os.path.isdir(path) or os.path.islink(path):
        return [path]
    if os.path.exists(os.path.join(path, ".git")):
        return []  # Clearing away a worktree or a clone is no edit of its memory.
    marks = (".ai", ".build-loop")
    is_inside = any(part in marks for part in path.split(os.sep))
    folders = [path] if is_inside else [os.path.join(path, mark) for mark in marks]
    return [os.path.join(folder, name) for top in folders for folder, _, names in os.walk(top) for name in names]
