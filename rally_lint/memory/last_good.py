"""A copy of the memory with everything that it has held, for entries that are lost before any commit.

Each branch has its own, so that switching branches is no loss. Callers hold the lock.
"""

from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from rally_lint.conventions.protection import Guard
from rally_lint.disk.atomic import write_atomically
from rally_lint.disk.editing import Draft, state_folder, state_name
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.history.additions import only_adds_lines
from rally_lint.history.change import Change
from rally_lint.history.loss import Loss
from rally_lint.memory.restore import mend
from rally_lint.own_files import STATE_FOLDER
from rally_lint.parse.file import CONFLICT_MARKER
from rally_lint.project.change import possible_archives
from rally_lint.project.clock import utc_today
from rally_lint.project.project import Project
from rally_lint.text.encoding import decode
from rally_lint.text.secrets import redacted
from rally_lint.text.source import Source

FOLDER = "last-good"


def _folder(project: Project, head: str = "HEAD") -> Path:
    git = project.git
    branch = git and (git.answer("symbolic-ref", "-q", head) or git.answer("rev-parse", "--symbolic-full-name", head))
    name = git.commit(head) if git and branch == "HEAD" else branch
    return project.root / STATE_FOLDER / FOLDER / state_name(name or "")


def _source_folder(project: Project) -> Path:
    """A branch that has just been made goes on from the copy of the one that it left."""
    own, git = _folder(project), project.git
    is_fresh = git and not own.exists() and (left := git.commit("@{-1}")) and left == git.commit("HEAD")
    return _folder(project, "@{-1}") if is_fresh else own


def has_more_than_the_files(project: Project) -> bool:
    """On any branch."""
    folders = (project.root / STATE_FOLDER / FOLDER).glob("*")
    copies = ((folder, path) for folder in folders for path in kept_paths(project, folder))
    return any(put_back(project, Draft(project.root, path), folder) for folder, path in copies)


def kept_paths(project: Project, folder: Path | None = None) -> list[str]:
    folder = folder or _source_folder(project)
    paths = (file.relative_to(folder).as_posix().removesuffix(".copy") for file in folder.rglob("*.copy"))
    return sorted(
        path
        for path in paths
        if project.settings.layout.classify(path).protection in (Guard.MEMORY, Guard.DATED_ENTRIES, Guard.LOG)
    )


def keep(project: Project, path: str) -> list[Loss]:
    """Gives what the copy has and the file lacks."""
    guard = project.settings.layout.classify(path).protection
    draft = Draft(project.root, path)
    if guard is None or guard.kind != "memory" or CONFLICT_MARKER.search(draft.source.text):
        return []
    if draft.source.has_token:
        draft.replace_text(redacted(draft.source.text))
    losses = put_back(project, draft)
    state_folder(project.root)
    write_atomically(_folder(project) / f"{path}.copy", draft.data, durable=False)
    return losses


def restore(project: Project, draft: Draft) -> list[Loss]:
    if CONFLICT_MARKER.search(draft.source.text):
        raise RallyError("The memory has a merge conflict. Resolve it first.")
    return put_back(project, draft)


def put_back(project: Project, draft: Draft, folder: Path | None = None) -> list[Loss]:
    """Only what is gone comes back: rewording a line before its commit is its writer's right."""
    path, guard = draft.path, project.settings.layout.classify(draft.path).protection
    try:
        copy = Source(path, decode(((folder or _source_folder(project)) / f"{path}.copy").read_bytes()))
    except (OSError, UnreadableError):
        return []
    # The copy holds no token.
    now = Source(path, redacted(draft.source.text))
    if guard is None or only_adds_lines(copy.text, now.text):
        return []
    guards, after = {path: guard}, {path: now}
    for archive in project.settings.layout.over(project.listing.paths).archives_of("memory"):
        with suppress(FileNotFoundError, UnreadableError):
            after[archive], guards[archive] = project.tree.source(archive), Guard.ARCHIVE
    change = Change(guards, {path: copy}, after, project.settings.catalog, utc_today())
    if guard is Guard.LOG:
        change.other_texts = cache(partial(possible_archives, project))
        losses = change.losses(path)
        mend(draft, change, path)
        return losses
    gone = (loss for loss in change.losses(path) if loss.whole or loss.how == "removed")
    losses = [loss for loss in gone if not change.was_ever_redacted(path, loss)]
    for title in dict.fromkeys(loss.title for loss in losses):
        mend(draft, change, path, title)
    return losses
