"""Takes redacted text out of all that rally-lint itself has stored: copies, backups, the hook's notes and the cache."""

from collections.abc import Iterator
from pathlib import Path

from rally_lint.disk import cache_file
from rally_lint.disk.atomic import write_atomically
from rally_lint.errors import UnreadableError
from rally_lint.history.protected_text import ProtectedText
from rally_lint.history.redactions import REDACTED
from rally_lint.history.rows import normalised
from rally_lint.memory import entries
from rally_lint.memory.copy_files import CopyFiles, stored_copies
from rally_lint.memory.files import MemoryFiles
from rally_lint.memory.redacting import secret_pattern
from rally_lint.memory.restore import BACKUP_SUFFIX
from rally_lint.own_files import STATE_FOLDER
from rally_lint.text.encoding import decode
from rally_lint.text.source import Source, Span
from rally_lint.text.splice import Edit, spliced_bytes


def scrub(memory: MemoryFiles, title: str, secret: str | None) -> list[Path]:
    """Of `secret`, or else of the entry or topic with this heading. Gives the files that could not be changed."""
    failed = []
    for folder in CopyFiles(memory.project).folders_in_every_worktree():
        copies = stored_copies(folder)
        for file in _stored_in(folder):
            if not secret and file in copies and _is_another_packages(memory, copies[file]):
                continue
            try:
                _scrub_file(memory, file, title, secret)
            except (OSError, UnreadableError):
                failed.append(file)
        if folder.name == STATE_FOLDER:
            failed += _drop_cache(folder.parent)
    return failed


def _is_another_packages(memory: MemoryFiles, path: str) -> bool:
    """Its entry or topic of the same heading is another text. A file that is gone may be ours, under an old name."""
    return (memory.layout.classify(path).project or "") != memory.package and memory.project.tree.exists(path)


def _stored_in(folder: Path) -> list[Path]:
    files = (*folder.rglob("*.copy*"), *folder.glob(f"*{BACKUP_SUFFIX}"), *folder.glob("hooks/session*"))
    return [file for file in files if file.is_file() and not file.is_symlink()]


def _scrub_file(memory: MemoryFiles, file: Path, title: str, secret: str | None) -> None:
    data = file.read_bytes()
    source = Source(memory.path, decode(data))
    if secret:
        edits = [Edit(Span(*found.span()), REDACTED) for found in secret_pattern(secret).finditer(source.text)]
    elif file.parent.name == "hooks":
        edits = list(_commands_that_added(source, title))
    else:
        text = ProtectedText(source, memory.project.settings.catalog, "memory")
        edits = [entries.removal(text, text.own_span(block)) for block in text.by_key.get(normalised(title), ())]
    if edits:
        write_atomically(file, spliced_bytes(data, edits), durable=False)


def _commands_that_added(notes: Source, title: str) -> Iterator[Edit]:
    """The hook notes each `memory add` that an agent runs, which has the entry's whole text."""
    words = title.partition(": ")[2]
    if words and "memory add" in notes.text and words in notes.text:
        yield Edit(Span(0, len(notes.text)), "")


def _drop_cache(root: Path) -> list[Path]:
    """Findings quote the lines that they are about."""
    failed = []
    for path in (cache_file.RESULTS, cache_file.LAST_RUN):
        try:
            (root / path).unlink(missing_ok=True)
        except OSError:
            failed.append(root / path)
    return failed
