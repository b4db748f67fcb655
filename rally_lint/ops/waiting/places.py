"""Where documents can be: this checkout, the other worktrees, and the branches that are not merged."""

import os
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from rally_lint.coord.checkouts import checkouts_of
from rally_lint.disk.git import Git
from rally_lint.errors import RallyError
from rally_lint.ops.waiting.saved import Saved
from rally_lint.project.base import default_branch
from rally_lint.project.branches import Branch, Fork, Forks, all_branches, partly_fetched_remotes, unmerged_commits
from rally_lint.project.project import Project
from rally_lint.project.root import is_checkout
from rally_lint.text.wording import quote

IDLE_DAYS = 30
IDLE_SECONDS = IDLE_DAYS * 24 * 60 * 60
_STATUS_TIMEOUT_SECONDS = 20
_NO_FORK = Fork(None, 0)


@dataclass(frozen=True, eq=False, kw_only=True)
class Place:
    branch: Branch | None = None
    # None before the first commit, and outside git.
    commit: str | None = None
    fork: Fork = _NO_FORK
    # The rest is for a worktree.
    folder: Path | None = None
    is_here: bool = False
    # The files that git has no commit of as they are, each with its size and times.
    uncommitted: dict[str, tuple[int, ...]] = field(default_factory=dict)
    # It is a tip of the default branch, or stands in for one.
    is_default: bool = False

    @property
    def own_paths(self) -> set[str]:
        """The files in which it may be ahead of the default branch."""
        return {*self.fork.documents, *self.uncommitted}

    @property
    def is_read_whole(self) -> bool:
        """Elsewhere, a file that is as it was at the base can say nothing that the default branch does not."""
        return self.is_here or self.is_default

    @property
    def label(self) -> str:
        if self.folder:
            return f"the worktree {quote(str(self.folder), 200)}"
        return f"the branch {quote(self.branch.name if self.branch else '', 200)}"


class Survey:
    """`places` has this checkout first, and leaves out the branches and worktrees that add no document."""

    def __init__(self, project: Project, saved: Saved) -> None:
        self._project = project
        self.not_checked: list[str] = []
        self.branches: dict[str, Branch] = {}
        # The default branch as the gate chooses it, and then its local namesake.
        self.defaults: list[Branch] = []
        self.idle_branches = 0
        git = project.git
        if git is None:
            self.worktrees = [Place(folder=project.root, is_here=True, is_default=True)]
            self.places = self.worktrees
            return
        self.branches = all_branches(git)
        self.defaults = self._defaults(git)
        self.worktrees = list(self._worktrees(git))
        self.places = self._places(git, saved)
        if self.has_remote:
            for remote in partly_fetched_remotes(git):
                self.not_checked.append(
                    f"the branches of {quote(remote)} that this clone never fetches (see `git remote set-branches`)"
                )

    @property
    def here(self) -> Place:
        return self.worktrees[0]

    @property
    def has_remote(self) -> bool:
        return not all(branch.is_local for branch in self.branches.values())

    @property
    def runs_under_way(self) -> list[str]:
        """The paths of the coord files that some place has changed."""
        layout = self._project.configuration.layout
        changed = {path for place in self.places for path in place.own_paths}
        return sorted(path for path in changed if layout.classify(path).kind == "coord")

    def _defaults(self, git: Git) -> list[Branch]:
        chosen = self.branches.get(default_branch(git) or "")
        if chosen is None:
            return []
        namesake = self.branches.get(f"refs/heads/{chosen.local_name}", chosen)
        return list(dict.fromkeys([chosen, namesake]))

    def _worktrees(self, git: Git) -> Iterator[Place]:
        yield self._worktree(self._project, git)
        for folder in filter(is_checkout, checkouts_of(self._project.root).all[1:]):
            other = Project(folder)
            try:
                yield self._worktree(other, Git(folder))
            except (RallyError, OSError) as error:
                self.not_checked.append(f"{Place(folder=folder).label} ({error})")

    def _worktree(self, project: Project, git: Git) -> Place:
        commit, _, ref = (git.answer("rev-parse", "HEAD", "--symbolic-full-name", "HEAD") or "").partition("\n")
        dirty, ignored = git.dirty_and_ignored(_STATUS_TIMEOUT_SECONDS)
        paths = set(dirty)
        if ignored:
            # A team may keep its documents out of git.
            paths |= project.listing.ignored
        return Place(
            branch=self.branches.get(ref),
            commit=commit or None,
            folder=project.root,
            is_here=project is self._project,
            uncommitted={path: _stat(project.root / path) for path in sorted(paths)},
        )

    def _places(self, git: Git, saved: Saved) -> list[Place]:
        defaults = [branch.commit for branch in self.defaults]
        if not defaults:
            self.worktrees[0] = replace(self.here, is_default=True)
            if self.here.commit is None:
                return self.worktrees
            defaults = [self.here.commit]
            if len(self.branches) > 1:
                self.not_checked.append("which branches are merged (there is no default branch, so HEAD stands in)")
        active = self._active_branches(git, defaults)
        tips = {*defaults, *(branch.commit for branch in active), *(one.commit for one in self.worktrees if one.commit)}
        forks = self._forks(git, defaults, sorted(tips), saved)

        self.worktrees = [replace(one, fork=forks.get(one.commit or "", _NO_FORK)) for one in self.worktrees]
        places = [self.here]
        for branch in self.defaults:
            fork = forks[branch.commit]
            if fork.depth or branch is self.defaults[0]:
                places.append(Place(branch=branch, commit=branch.commit, fork=fork, is_default=True))
        places += [one for one in self.worktrees[1:] if any(map(self._is_document, one.own_paths))]
        # The newest first, since time may run out.
        for branch in sorted(active, key=lambda branch: -branch.committed_at):
            if forks[branch.commit].documents:
                places.append(Place(branch=branch, commit=branch.commit, fork=forks[branch.commit]))
        return places

    def _active_branches(self, git: Git, defaults: list[str]) -> list[Branch]:
        unmerged = unmerged_commits(git, defaults)
        checked_out = {one.commit for one in self.worktrees}
        horizon = time.time() - IDLE_SECONDS
        active, idle = [], set()
        for branch in self.branches.values():
            if branch.commit not in unmerged:
                continue
            if branch.committed_at > horizon or branch.commit in checked_out:
                active.append(branch)
            else:
                idle.add(branch.local_name)
        self.idle_branches = len(idle - {branch.local_name for branch in active})
        return active

    def _forks(self, git: Git, defaults: list[str], tips: list[str], saved: Saved) -> dict[str, Fork]:
        key = ("forks", defaults, tips, self._project.configuration.origin, git.is_shallow())
        forks = saved.recall(key)
        if forks is None:
            forks = Forks(git, defaults, tips).of_tips(self._is_document)
            saved.remember(key, forks)
        return {tip: Fork(*fork) for tip, fork in forks.items()}

    def _is_document(self, path: str) -> bool:
        about = self._project.configuration.layout.classify(path)
        return about.is_readable or about.archive_of == "coord"


def _stat(file: Path) -> tuple[int, ...]:
    """Empty for a file that has been deleted."""
    try:
        found = os.stat(file)
    except OSError:
        return ()
    return found.st_mtime_ns, found.st_ctime_ns, found.st_size
