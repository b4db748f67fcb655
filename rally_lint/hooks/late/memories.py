"""Keeps a memory's last good copy, and words what the memory has lost."""

from pathlib import Path

from rally_lint.hooks.call import Call
from rally_lint.hooks.late.denials import first_few
from rally_lint.hooks.late.projects import at
from rally_lint.ops.hook_notes import SESSION, name_for
from rally_lint.ops.memory_copies import keep_copy
from rally_lint.text.wording import printable, quote


def keep(call: Call, path: str) -> str | None:
    """News of the entries that it has lost, each told once. None if the file is no memory."""
    project = at(call, path)
    kept = keep_copy(project, project.relative(Path(path)))
    if kept is None:
        return None
    untold = [title for title in kept.lost_entries if call.notes.is_first(name_for(f"{SESSION}-lost", title))]
    if not untold:
        return ""
    lost = first_few([quote(title, 120) for title in untold])
    return f"rally-lint: {printable(kept.path)} no longer has {lost}. `rally-lint memory restore` puts that back."
