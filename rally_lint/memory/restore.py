"""Brings back what protected files have lost."""

from collections.abc import Container
from pathlib import Path

from rally_lint.conventions.protection import Guard
from rally_lint.disk.editing import Draft, state_name
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.history.change import Change
from rally_lint.history.entry_match import EntryMatch
from rally_lint.history.loss import Loss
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
    titles = None if title is None else {title}
    return next(iter(restore_under(draft, change, path, titles)), None)


def restore_under(draft: Draft, change: Change, path: str, titles: Container[str] | None) -> list[Loss]:
    """Puts back what the draft has lost under these headings, or under any. Gives the losses that are left."""
    change = change.with_version(draft.source)
    if change.guards[path] is Guard.LOG:
        return _losses_under(_restore_log(draft, change, path, titles), path, titles)
    if path in change.before:
        change = _restore_from_base(draft, change, path, titles)
    from_commits = [loss for loss in _losses_under(change, path, titles) if loss.original]
    if from_commits:
        draft.apply(restoring.put_back(change.protected_text(draft.source), from_commits))
        change = change.with_version(draft.source)
    return _losses_under(change, path, titles)


def _restore_log(draft: Draft, change: Change, path: str, titles: Container[str] | None) -> Change:
    """One old version at a time, since what it brings back may be what another lacks too."""
    done: set[str] = set()
    while True:
        wanted = [one for one in change.lost_from_log(path) if titles is None or one.title in titles]
        lost = [one for one in wanted if one.old_text not in done]
        if not lost:
            return change
        old_text = lost[0].old_text
        entries = [one.lost for one in lost if one.old_text == old_text]
        draft.apply(log_restoring.insertions(old_text, draft.source.text, entries))
        change = change.with_version(draft.source)
        done.add(old_text)


def _losses_under(change: Change, path: str, titles: Container[str] | None) -> list[Loss]:
    return [loss for loss in change.losses(path) if titles is None or loss.title in titles]


def _restore_from_base(draft: Draft, change: Change, path: str, titles: Container[str] | None) -> Change:
    """Gives the change with the draft as it has become."""
    comparison = change.comparison(path)
    with_text = [match for match in comparison.entry_matches if match.old.rows]
    is_all_gone = all(
        match.new is None and _is_wanted(match, change, path, titles) for match in with_text if match.old.heading
    )
    if with_text and is_all_gone and not draft.source.text.strip():
        draft.replace_text(change.before[path].text)
        return change.with_version(draft.source)
    for step in restoring.STEPS * 2:
        damaged = [match for match in comparison.entry_matches if _is_wanted(match, change, path, titles)]
        if not damaged:
            break
        edits = list(step(comparison, damaged))
        if edits:
            draft.apply(edits)
            change = change.with_version(draft.source)
            comparison = change.comparison(path)
    return change


def _is_wanted(match: EntryMatch, change: Change, path: str, titles: Container[str] | None) -> bool:
    block = match.old
    if not match.missing or (titles is not None and block.title not in titles):
        return False
    return not change.is_redacted(path, Loss(how="removed", title=block.title, topics=block.topics))
