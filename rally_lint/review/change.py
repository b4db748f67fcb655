"""The change that is under review: what it does to each file, and the commits that it is made of."""

from functools import cached_property

from rally_lint.disk.git import Entry
from rally_lint.project.history import History
from rally_lint.project.project import Project
from rally_lint.review.claims import PathIndex
from rally_lint.review.contents import Contents
from rally_lint.review.exemptions import needs_review
from rally_lint.review.graph import Graph
from rally_lint.review.patches import Patch, version_of

_RECENT_COMMITS = 1000


class Change:
    def __init__(self, project: Project, history: History) -> None:
        self.project = project
        self.history = history
        self.contents = Contents(history, project.tree)

    @cached_property
    def graph(self) -> Graph:
        history = self.history
        base = history.base.commit
        return Graph(history.git, history.own_commits, base, {base: history.base_tree.entries()})

    @cached_property
    def to_review(self) -> list[str]:
        """The changed files that need an approval, in order."""
        return [path for path in sorted(self.history.changed) if needs_review(self.project, self.history, path)]

    @cached_property
    def known_paths(self) -> PathIndex:
        """Those of the base, of any commit since, and of the present."""
        return PathIndex({*self.history.base_tree.entries(), *self.graph.touching, *self.project.tree.entries()})

    @cached_property
    def recent_base_commits(self) -> list[str]:
        """Newest first. They are searched for an approval that was deleted, and for a commit that is reverted."""
        return self.history.git.recent_commits(self.history.base.commit, _RECENT_COMMITS)

    def entry_at(self, step: int, path: str) -> Entry | None:
        if step == self.graph.uncommitted:
            return self.project.tree.entries().get(path)
        return self.graph.entry_at(step, path)

    def patch_of(self, path: str) -> Patch:
        before, after = self.history.base_tree.entries().get(path), self.project.tree.entries().get(path)
        return Patch(version_of(before), version_of(after))

    def patch_at(self, step: int, path: str) -> Patch:
        if step == self.graph.uncommitted:
            return self.patch_of(path)
        return self.graph.patch_at(step, path)

    def hidden_by_uncommitted_work(self) -> list[str]:
        """The files that need review, whose committed change is not the present one."""
        heads, now = self.history.base.heads, self.project.tree.entries()
        if len(heads) > 1 or heads[0] == self.history.base.commit:
            return []
        committed, at_base = self.graph.tree(heads[0]), self.history.base_tree.entries()
        paths = (path for path in self.graph.touching if committed.get(path) not in (now.get(path), at_base.get(path)))
        return sorted(path for path in paths if needs_review(self.project, self.history, path))

    def is_changed_in(self, step: int, path: str) -> bool:
        """Whether that step itself changes the file. A merge that only takes it from one side does not."""
        if step == self.graph.uncommitted:
            now = self.project.tree.entries().get(path)
            return all(self.graph.tree(head).get(path) != now for head in self.history.base.heads)
        commit = self.graph.commits.all[step]
        return path in commit.changes and commit.is_own_change(path)
