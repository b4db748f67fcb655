"""Compares a protected file that has changed with its history. Most runs have no such file, and never load this."""

from rally_lint.context import FileHistory
from rally_lint.errors import UnreadableError
from rally_lint.history.change import Change
from rally_lint.history.weakening import Weakening
from rally_lint.parse.document import ParsedFile
from rally_lint.project.change import change_since_base, note_unreadable_version
from rally_lint.project.history import History
from rally_lint.text.wording import counted

__all__ = ["change_since_base", "compared"]


def compared(known: FileHistory, parsed: ParsedFile, change: Change, history: History) -> FileHistory:
    """What is `known` of the file's history, with its losses and amendments."""
    path = parsed.source.path
    if path in change.before:
        known = known._replace(text=change.before[path].text)
    try:
        return _with_losses(known, parsed, change)
    except UnreadableError as error:
        note_unreadable_version(history, path, error)
        return known


def _with_losses(known: FileHistory, parsed: ParsedFile, change: Change) -> FileHistory:
    path = parsed.source.path
    change.reuse(parsed)
    known = known._replace(losses=tuple(change.losses(path)))
    if change.is_changed(path):
        own = tuple(one for one in change.new_amendments if one.path == path)
        known = known._replace(amendments=own, returned=tuple(change.returned(path)))
    freed = 0 if known.losses else change.newly_mutable(path)
    if freed:
        weakening = Weakening(f"makes {counted(freed, 'old entry', 'old entries')} mutable", "mutable")
        known = known._replace(weakenings=(weakening,))
    return known
