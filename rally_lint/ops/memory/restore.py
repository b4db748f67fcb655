"""Puts back what the memories, archives and logs of verdicts have lost."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from rally_lint.conventions.protection import Guard
from rally_lint.disk.editing import Draft
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.history.change import Change
from rally_lint.history.loss import Loss
from rally_lint.memory import adding
from rally_lint.memory.files import MemoryFiles
from rally_lint.memory.last_good import LastGood
from rally_lint.memory.restore import backup_of, restore_since_base
from rally_lint.ops.plan import Plan
from rally_lint.project import clock
from rally_lint.project.change import change_since_base
from rally_lint.project.project import Project
from rally_lint.project.protected_files import ProtectedFiles
from rally_lint.results import Part
from rally_lint.text.saved_lines import saved_like
from rally_lint.text.wording import printable, quote, safe_data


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
    copies = LastGood(project)
    copied = list(copies.by_present_path)
    if project.history is None and (commit or not copied):
        raise RallyError(f"There is nothing to restore from: could not check history ({project.why_no_history}).")
    change = _change(project, commit)
    guarded = []
    if change:
        guarded = [path for path, guard in change.guards.items() if guard is not Guard.SYSTEM]
    if file:
        path = _named(project, file, guarded + copied)
        guarded, copied = [one for one in guarded if one == path], [one for one in copied if one == path]

    drafts: dict[str, Draft] = {}
    losses: dict[str, list[Loss]] = {}
    for path in guarded:
        assert change is not None
        draft, lost = restore_since_base(project.root, change, path)
        if draft:
            _keep_saved_form(project, draft, path)
            drafts[draft.path], losses[draft.path] = draft, lost
    for path in copied:
        draft = drafts[path] if path in drafts else Draft(project.root, path)
        lost = copies.restore(draft, {one.path: one.source for one in drafts.values()})
        if lost:
            drafts[path], losses[path] = draft, [*losses.get(path, ()), *lost]

    possible_backups = {path: backup_of(draft) for path, draft in drafts.items()}
    backups = {path: backup for path, backup in possible_backups.items() if backup}
    files = [
        RestoredFile(path, tuple(map(_name_of, losses[path])), backups[path].path if path in backups else None)
        for path in drafts
    ]
    against = project.history.base.name if project.history else "the last good copy"
    plan = Restored(drafts=[*backups.values(), *drafts.values()], files=files, against=against)
    if project.version.base:
        plan = _with_replacements_recorded(project, plan, [drafts[path] for path in backups])
    return plan


def _keep_saved_form(project: Project, draft: Draft, path: str) -> None:
    """Restored lines get the bytes that they had at the base, and so does a file that is made again."""
    assert project.history is not None
    at_base = project.history.base_tree.read_optional(path) or b""
    with suppress(UnreadableError):
        draft.replace_bytes(saved_like(draft.source.text, [draft.original or b"", at_base]))


def _with_replacements_recorded(project: Project, plan: Restored, reworded: Sequence[Draft]) -> Restored:
    """The wording that gives way may be in the usual base by now. Then replacing it needs a record too."""
    usual = _change(Project(project.root), None) if reworded else None
    if usual is None:
        return plan
    for draft in reworded:
        if draft.path not in usual.guards:
            continue
        known = {(loss.title, loss.text) for loss in usual.losses(draft.path)}
        losses = usual.with_version(draft.source).losses(draft.path)
        titles = dict.fromkeys(loss.title for loss in losses if loss.title and (loss.title, loss.text) not in known)
        if titles:
            fields = {
                "Decision": ["The earlier wording is restored"],
                "Rationale": ["It had been changed with no record"],
                "Redacts": list(titles),
            }
            plan = with_record(project, plan, draft.path, "Restored wording", fields)
    return plan


def with_record(project: Project, plan: Restored, path: str, title: str, fields: adding.Fields) -> Restored:
    """The plan, with a new entry in the memory that speaks for the file `path`."""
    memory, today = MemoryFiles.chosen(project, (project.root / path).parent), clock.utc_today()
    entry = adding.compose(memory, today, title, safe_data(fields))
    draft = adding.draft_for(memory, entry, plan.drafts)
    heading = adding.insert(memory, draft, entry, today)
    note = f"Added {quote(heading)} to {draft.path}, as a record of the wording that was changed."
    return replace(plan, drafts=list(dict.fromkeys([*plan.drafts, draft])), notes=[*plan.notes, note])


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
