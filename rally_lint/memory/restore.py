"""Brings back what protected files have lost."""

from collections.abc import Callable
from dataclasses import dataclass

from rally_lint.conventions.protection import Guard
from rally_lint.disk.atomic import write_atomically
from rally_lint.disk.editing import Draft, state_folder, state_name
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.history.change import Change
from rally_lint.history.loss import Loss
from rally_lint.history.protected_text import ProtectedText
from rally_lint.memory import restoring
from rally_lint.parse.file import CONFLICT_MARKER
from rally_lint.project.project import Project
from rally_lint.text.wording import printable, quote


@dataclass(frozen=True)
class Restored:
    path: str
    losses: list[Loss]
    # Where the file as it was found is kept, if restoring replaced any of its text.
    backup: str | None


def restore(project: Project, change: Change, path: str) -> Restored | None:
    """The caller holds the lock."""
    try:
        return _restore(project, change, path)
    except UnreadableError as error:
        raise RallyError(f"{printable(path)} was left as it is, because {error.reason}. {error.remedy}") from None


def _restore(project: Project, change: Change, path: str) -> Restored | None:
    losses = change.losses(path) if change.guards[path] is not Guard.SYSTEM else []
    if not losses:
        return None
    successor = change.successor(path)
    draft = Draft(project.root, successor.path if successor else path)
    found = draft.source.text
    if CONFLICT_MARKER.search(found) and not CONFLICT_MARKER.search(
        change.before[path].text if path in change.before else ""
    ):
        raise RallyError(f"{printable(draft.path)} has a merge conflict. Resolve it first.")
    if left := mend(draft, change, path):
        raise RallyError(
            f"{printable(path)} was left as it is, because {quote(left.title or left.text)} must be put back by hand."
        )
    backup = None
    if draft.original and not set(found.split("\n")) <= set(draft.source.text.split("\n")):
        copy = state_folder(project.root) / f"{state_name(path)}.before-restore"
        write_atomically(copy, draft.original)
        backup = copy.relative_to(project.root).as_posix()
    draft.save()
    return Restored(draft.path, losses, backup)


def mend(draft: Draft, change: Change, path: str, title: str | None = None) -> Loss | None:
    """Puts back what the draft has lost, or only what is under one heading. Gives a loss that is left."""

    def now() -> Change:
        return change.with_version(draft.source)

    def losses() -> list[Loss]:
        return [loss for loss in now().losses(path) if title in (None, loss.title)]

    if path in change.before:
        _from_base(draft, path, now, title)
    for loss in [loss for loss in losses() if loss.original]:
        draft.apply([restoring.put_back(ProtectedText(draft.source, change.catalog, change.guards[path].kind), loss)])
    return next(iter(losses()), None)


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
