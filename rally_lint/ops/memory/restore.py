"""Puts back what the memories, archives and logs of verdicts have lost."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rally_lint.conventions.protection import Guard
from rally_lint.disk.editing import Draft
from rally_lint.errors import RallyError
from rally_lint.history.change import Change
from rally_lint.history.loss import Loss
from rally_lint.memory import last_good
from rally_lint.memory.restore import backup_of, restore_since_base
from rally_lint.ops.plan import Plan
from rally_lint.project import clock
from rally_lint.project.change import change_since_base
from rally_lint.project.project import Project
from rally_lint.project.protected_files import ProtectedFiles
from rally_lint.results import Part
from rally_lint.text.wording import printable, quote


@dataclass(frozen=True)
class RestoredFile:
    path: str
    # The heading of each entry or topic that got text back.
    restored: tuple[str, ...]
    # Where the file as it was found is kept, if any of its text was replaced.
    backup: str | None = None


@dataclass(frozen=True, kw_only=True)
class Restored(Plan):
    files: Sequence[RestoredFile]
    # What the files were compared with.
    against: str


def restore(project: Project, file: Path | None = None, commit: str | None = None) -> Restored:
    """From the base, the commits since, and the last good copies. `commit` is one more, that a force push dropped."""
    project.require(Part.REPOSITORY, Part.CONFIGURATION, Part.BASE)
    copied = last_good.kept_paths(project)
    if project.history is None and (commit or not copied):
        raise RallyError(f"There is nothing to restore from: could not check history ({project.why_no_history}).")
    change = _change(project, commit)
    guarded = []
    if change:
        guarded = [path for path, guard in change.guards.items() if guard is not Guard.SYSTEM]
    paths = list(dict.fromkeys(guarded + copied))
    if file:
        paths = [_named(project, file, paths)]

    drafts, files = [], []
    for path in paths:
        losses: list[Loss] = []
        draft = None
        if change and path in guarded:
            draft, losses = restore_since_base(project.root, change, path)
        if path in copied:
            draft = draft or Draft(project.root, path)
            losses += last_good.restore(project, draft)
        if draft is None or not losses:
            continue
        backup = backup_of(draft)
        if backup:
            drafts.append(backup)
        drafts.append(draft)
        files.append(RestoredFile(draft.path, tuple(map(_name_of, losses)), backup.path if backup else None))
    against = project.history.base.name if project.history else "the last good copy"
    return Restored(drafts=drafts, files=files, against=against)


def _change(project: Project, commit: str | None) -> Change | None:
    history = project.history
    if history is None:
        return None
    if commit:
        found = history.git.commit(commit)
        if found is None:
            raise RallyError(f"{quote(commit)} names no commit in this clone. Run `git fetch origin` with its full id.")
        history.base = history.base._replace(tips=(*history.base.tips, found))
    return change_since_base(ProtectedFiles(project, history), clock.utc_today())


def _named(project: Project, file: Path, paths: Sequence[str]) -> str:
    # A finding gives the path from the root, wherever its reader is.
    for path in (project.relative(file), file.as_posix()):
        if path in paths:
            return path
    raise RallyError(f"{printable(str(file))} is no memory, archive or coord file. For other files, use `git restore`.")


def _name_of(loss: Loss) -> str:
    if loss.how == "deleted":
        return "the whole file"
    return loss.title or loss.text
