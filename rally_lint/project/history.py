"""What has happened in git since the base."""

from collections.abc import Iterable
from functools import cached_property

from rally_lint.disk.git import Git
from rally_lint.project.base import Base
from rally_lint.project.commits import Commits, text_of
from rally_lint.project.git_tree import GitTree
from rally_lint.project.rewrites import of_other_branches
from rally_lint.project.tree import Tree
from rally_lint.results import ChangeType


class History:
    def __init__(self, git: Git, base: Base, now: Tree) -> None:
        self.git = git
        self.base = base
        self.base_tree = GitTree(git, base.commit)
        self._now = now
        # It grows as more of the history is read.
        self.not_checked: list[str] = [base.caveat] if base.caveat else []
        self.has_unreadable_version = False

    @cached_property
    def commits(self) -> Commits:
        commits = Commits(self.git, self.base.tips, self.base.commit)
        if commits.cut_off:
            self.not_checked.append("the branch's own commits (the clone is shallow; fetch the full history)")
        return commits

    @cached_property
    def own_commits(self) -> Commits:
        """Without those that a force push, a rebase or a squash replaced."""
        heads = self.base.heads
        return self.commits if heads == self.base.tips else Commits(self.git, heads, self.base.commit)

    @cached_property
    def left_to_other_branches(self) -> set[str]:
        """Those of `commits` that the branch had only because it started from another."""
        if not self.base.replaced:
            return set()
        return of_other_branches(self.git, self.base.replaced, self.base.heads, self.base.commit)

    @cached_property
    def changed(self) -> dict[str, ChangeType]:
        """Each file that differs from the base."""
        before, now = self.base_tree.entries(), self._now.entries()
        changed: dict[str, ChangeType] = dict.fromkeys(before.keys() - now.keys(), "deleted")
        for path, entry in now.items():
            if path not in before:
                changed[path] = "added"
            elif entry != before[path]:
                changed[path] = "changed"
        return changed

    def texts_at(self, commit: str, paths: Iterable[str]) -> dict[str, str]:
        """A few files of any commit, which is quicker than reading its whole tree."""
        blobs = self.git.blobs(f"{commit}:{path}" for path in paths if "\n" not in path)
        return {name.partition(":")[2]: text_of(blob) for name, blob in blobs.items() if blob is not None}
