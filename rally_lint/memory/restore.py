"""Brings back what protected files have lost."""

from collections.abc import Callable
from pathlib import Path

from rally_lint.conventions.protection import Guard
from rally_lint.disk.editing import Draft, state_name
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.history.change import Change
from rally_lint.history.loss import Loss
from rally_lint.history.protected_text import ProtectedText
from rally_lint.memory import log_restoring, restoring
from rally_lint.own_files import STATE_FOLDER
from rally_lint.parse.file import CONFLICT_MARKER
from rally_lint.text.encoding import decode
from rally_lint.text.secrets import redacted
from rally_lint.text.source import Source
from rally_lint.text.wording import printable, quote

BACKUP_SUFFIX = ".before-restore"


def restore_since_base(root: Path, change: Change, path: str) -> tuple[Draft | None, list[Loss]]:
    """A draft of the file with all that it has lost put back, and those losses. No draft if there are none."""
    try:
        losses = change.losses(path)
        if not losses:
            return None, []
        successor = change.successor(path)
        draft = Draft(root, successor.path if successor else path)
        _refuse_conflict(draft, change.before.get(path))
        left = mend(draft, change, path)
    except UnreadableError as error:
        raise RallyError(f"{printable(path)} was left as it is, because {error.reason}. {error.remedy}") from None
    if left:
        raise RallyError(
            f"{printable(path)} was left as it is, because {quote(left.title or left.text)} must be put back by hand."
        )
    return draft, losses


def _refuse_conflict(draft: Draft, at_base: Source | None) -> None:
    base_has_markers = at_base is not None and CONFLICT_MARKER.search(at_base.text)
    if CONFLICT_MARKER.search(draft.source.text) and not base_has_markers:
        raise RallyError(f"{printable(draft.path)} has a merge conflict. Resolve it first.")


def backup_of(draft: Draft) -> Draft | None:
    """A file that keeps the draft's original, if the draft lacks any of its lines."""
    if not draft.original:
        return None
    old_lines = Source(draft.path, decode(draft.original)).text.split("\n")
    if set(old_lines) <= set(draft.source.text.split("\n")):
        return None
    backup = Draft(draft.root, f"{STATE_FOLDER}/{state_name(draft.path)}{BACKUP_SUFFIX}")
    backup.replace_bytes(draft.original)
    if backup.source.has_token:
        backup.replace_text(redacted(backup.source.text))
    return backup


def mend(draft: Draft, change: Change, path: str, title: str | None = None) -> Loss | None:
    """Puts back what the draft has lost, or only what is under one heading. Gives a loss that is left."""

    def now() -> Change:
        return change.with_version(draft.source)

    def losses() -> list[Loss]:
        return [loss for loss in now().losses(path) if title in (None, loss.title)]

    if change.guards[path] is Guard.LOG:
        _mend_log(draft, path, now, title)
        return next(iter(losses()), None)
    if path in change.before:
        _from_base(draft, path, now, title)
    for loss in [loss for loss in losses() if loss.original]:
        draft.apply([restoring.put_back(ProtectedText(draft.source, change.catalog, change.guards[path].kind), loss)])
    return next(iter(losses()), None)


def _mend_log(draft: Draft, path: str, now: Callable[[], Change], title: str | None) -> None:
    """One old version at a time, since what it brings back may be what another lacks too."""
    done = set()
    while lost := [one for one in now().lost_from_log(path) if title in (None, one.title) and one.old_text not in done]:
        old_text = lost[0].old_text
        entries = [one.lost for one in lost if one.old_text == old_text]
        draft.apply(log_restoring.insertions(old_text, draft.source.text, entries))
        done.add(old_text)


def _from_base(draft: Draft, path: str, now: Callable[[], Change], title: str | None) -> None:
    for step in restoring.STEPS * 2:
        change = now()
        comparison = change.comparison(path)
        entry_matches = [
            entry_match
            for entry_match in comparison.entry_matches
            if entry_match.missing
            and title in (None, entry_match.old.title)
            and not change.is_redacted(
                path, Loss(how="removed", title=entry_match.old.title, topics=entry_match.old.topics)
            )
        ]
        if not entry_matches:
            return
        draft.apply(step(comparison, entry_matches))
