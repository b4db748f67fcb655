"""Keeps the last good copy of each memory, and notices what a write that nobody saw has lost."""

from collections.abc import Sequence
from dataclasses import dataclass

from rally_lint.conventions.protection import COPIED, Guard
from rally_lint.disk.editing import editing
from rally_lint.disk.git import Git
from rally_lint.history.loss import Loss
from rally_lint.memory.last_good import LastGood
from rally_lint.project.project import Project

_MAX_LOOKED_UP = 30


@dataclass(frozen=True)
class KeptCopy:
    path: str
    # The headings of the entries that the copy has and the file lacks.
    lost_entries: tuple[str, ...]
    # The newest stash has them all.
    is_stashed: bool


def keep_copies(project: Project, paths: Sequence[str]) -> list[KeptCopy]:
    """Of those that are memories or archives. One that has been deleted has lost all its entries."""
    paths = [path for path in paths if project.layout.classify(path).protection in (*COPIED, Guard.ARCHIVE)]
    if not paths:
        return []
    copies = LastGood(project)
    with editing(project.root):
        losses = {path: copies.keep(path) for path in paths if _is_watched(project, copies, path)}
    lost = {path: _lost_entries(project, path, losses.get(path, [])) for path in paths}
    return [KeptCopy(path, titles, _is_stashed(project.git, path, titles)) for path, titles in lost.items()]


def _is_watched(project: Project, copies: LastGood, path: str) -> bool:
    """A file that is gone, and has no copy, was renamed or belongs to another branch."""
    return project.tree.exists(path) or path in copies.by_present_path


def _lost_entries(project: Project, path: str, losses: list[Loss]) -> tuple[str, ...]:
    if not losses or _is_rule_off(project):
        return ()
    titles = [loss.title for loss in losses if loss.whole and loss.is_entry]
    elsewhere = _committed_on_another_branch(project, path, titles)
    return tuple(title for title in titles if title not in elsewhere)


def _committed_on_another_branch(project: Project, path: str, titles: list[str]) -> set[str]:
    """An entry that is added here and committed on a new branch has gone with that branch, and is not lost."""
    git = project.git
    if git is None or not 0 < len(titles) <= _MAX_LOOKED_UP:
        return set()
    newest = ("--sort=-committerdate", f"--count={_MAX_LOOKED_UP}")
    branches = (git.answer("for-each-ref", *newest, "--format=%(objectname)", "refs/heads") or "").split()
    if not branches:
        return set()
    return _found_in(git, branches, path, titles) - _found_in(git, ["HEAD"], path, titles)


def _is_stashed(git: Git | None, path: str, titles: Sequence[str]) -> bool:
    """A stash also has all that was committed, and would not bring that back."""
    if git is None or not 0 < len(titles) <= _MAX_LOOKED_UP or not git.commit("refs/stash"):
        return False
    return _found_in(git, ["refs/stash"], path, titles) - _found_in(git, ["refs/stash^"], path, titles) == set(titles)


def _found_in(git: Git, commits: list[str], path: str, titles: Sequence[str]) -> set[str]:
    search = ("grep", "-h", "--no-color", "-F", *(f"-e{title}" for title in titles))
    lines = (git.answer(*search, *commits, "--", path) or "").splitlines()
    return {title for title in titles if any(line.rstrip().endswith(f"# {title}") for line in lines)}


def _is_rule_off(project: Project) -> bool:
    """Then `check` sees no loss either. A change cannot turn it off for itself, so the base must agree."""
    return all(
        settings.levels.get(Guard.MEMORY.rule) == "off" for settings in (project.settings, project.base_settings)
    )
