"""Keeps the memories' last good copies, and tells of what a write that nobody saw has lost."""

from pathlib import Path

from rally_lint.hooks import late
from rally_lint.hooks.call import Call
from rally_lint.hooks.late.denials import first_few
from rally_lint.hooks.late.projects import grouped
from rally_lint.ops.memory_copies import keep_copies
from rally_lint.text.wording import printable, quote


def keep(call: Call, paths: list[str]) -> list[str]:
    """Gives those of the paths that are memories. What they have lost becomes news."""
    memories = []
    for project, group in grouped(call, paths).items():
        for kept in keep_copies(project, [project.relative(Path(path)) for path in group]):
            file = str(project.root / kept.path)
            memories.append(file)
            lost = first_few([quote(title, 120) for title in kept.lost_entries])
            remedy = "`rally-lint memory restore` puts that back."
            if kept.is_stashed:
                # Git would refuse to apply the stash over a restored file.
                remedy = "That is in git's stash, and comes back with `git stash pop`."
            text = f"rally-lint: {printable(kept.path)} no longer has {lost}. {remedy}"
            late.news.note_loss(call, file, kept.lost_entries, text)
    return memories
