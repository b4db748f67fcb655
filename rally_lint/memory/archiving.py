"""Moves a memory's old entries into a file for each year."""

from datetime import date
from typing import NamedTuple

from rally_lint.disk.editing import Draft
from rally_lint.errors import RallyError
from rally_lint.history.append_only import Comparison
from rally_lint.memory import entries
from rally_lint.memory.entries import Entry
from rally_lint.memory.files import MemoryFiles
from rally_lint.text.saved_lines import saved_like
from rally_lint.text.splice import paragraph_at, spliced
from rally_lint.text.wording import printable, quote


class Archived(NamedTuple):
    # The archives come before the memory, so that a failure between the writes leaves a copy and no gap.
    drafts: list[Draft]
    # How many entries go to each archive.
    counts: dict[str, int]


def move_old_entries(memory: MemoryFiles, before: date, today: date) -> Archived:
    draft = memory.draft(memory.path)
    old = memory.editable_text(draft)
    by_archive: dict[str, list[Entry]] = {}
    for block in old.blocks:
        entry = Entry(old, block)
        year = entry.date[:4]
        if block.is_protected_entry and year.isdigit() and entry.date < before.isoformat():
            by_archive.setdefault(f"{memory.archive_folder}/{year}.md", []).append(entry)
    _refuse_ignored(memory, list(by_archive))

    archives = [_with_entries(memory, path, moved, draft.data) for path, moved in by_archive.items()]
    draft.apply(entries.removal(old, entry.span) for moved in by_archive.values() for entry in moved)

    new_archives = [memory.protected_text(archive.source) for archive in archives]
    for loss in Comparison(old, memory.protected_text(draft.source), today, new_archives).losses():
        raise RallyError(f"Nothing was archived, because {quote(loss.text)} would have been lost. Move it by hand.")
    return Archived([*archives, draft], {path: len(moved) for path, moved in by_archive.items()})


def _refuse_ignored(memory: MemoryFiles, archives: list[str]) -> None:
    git = memory.project.git
    if git is None:
        return
    ignored = git.ignores([memory.path, *archives])
    if ignored and memory.path not in ignored:
        raise RallyError(f"Git ignores {printable(min(ignored))}, so the entries would be lost. Mend .gitignore first.")


def _with_entries(memory: MemoryFiles, path: str, moved: list[Entry], saved_memory: bytes) -> Draft:
    archive = memory.draft(path)
    # An earlier run may have stopped after it wrote the archive.
    already_there = {(block.key, block.content) for block in memory.editable_text(archive).blocks}
    texts = [entry.text for entry in moved if (entry.block.key, entry.block.content) not in already_there]
    if not texts:
        return archive
    old_text = archive.source.text
    if not old_text.strip():
        texts.insert(0, f"# Memory Archive {moved[0].date[:4]}")
    new_text = spliced(old_text, [paragraph_at(old_text, len(old_text), "\n\n".join(texts))])
    archive.replace_bytes(saved_like(new_text, [archive.data, saved_memory]))
    return archive
