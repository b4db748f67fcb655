"""The change's commits, and any file's version in any of them, with no tree read for each."""

from collections.abc import Mapping
from functools import cached_property

from rally_lint.disk.git import Entry, Git
from rally_lint.project.commits import Commits
from rally_lint.review.patches import Patch, Version, version_of


class Graph:
    """A commit is known by its *step*: its index, oldest first. The uncommitted work is one step more."""

    def __init__(self, git: Git, commits: Commits, base: str, trees: dict[str, Mapping[str, Entry]]) -> None:
        """`trees` are those that have been read already, by commit."""
        self.git = git
        self.commits = commits
        self.base = base
        self.uncommitted = len(commits.all)
        self._trees = trees
        self._merge_bases: dict[frozenset[str], str] = {}

    @cached_property
    def step_of(self) -> dict[str, int]:
        return {commit.id: step for step, commit in enumerate(self.commits.all)}

    @cached_property
    def _ancestry(self) -> list[tuple[int, frozenset[str]]]:
        """For each step, a bit for itself and each ancestor's step, and the commits of the base that it grew from."""
        found: list[tuple[int, frozenset[str]]] = []
        for step, commit in enumerate(self.commits.all):
            bits, roots = 1 << step, frozenset[str]()
            for parent in commit.parents:
                if parent in self.step_of:
                    parents_bits, parents_roots = found[self.step_of[parent]]
                    bits, roots = bits | parents_bits, roots | parents_roots
                else:
                    roots |= {parent}
            found.append((bits, roots))
        return found

    def includes(self, step: int, earlier: int) -> bool:
        """Whether the earlier step is that step, or one of its ancestors."""
        return step == self.uncommitted or bool(self._ancestry[step][0] >> earlier & 1)

    def fork_of(self, step: int) -> str:
        """The commit that was the base when that step was made."""
        roots = self._ancestry[step][1]
        if len(roots) == 1:
            return next(iter(roots))
        if not roots or self.base in roots:
            return self.base
        if roots not in self._merge_bases:
            self._merge_bases[roots] = self.git.merge_base(self.base, *sorted(roots)) or self.base
        return self._merge_bases[roots]

    def tree(self, commit: str) -> Mapping[str, Entry]:
        if commit not in self._trees:
            self._trees[commit] = self.git.tree(commit)
        return self._trees[commit]

    @cached_property
    def touching(self) -> dict[str, list[int]]:
        """For each path, the steps in which it differs from a parent."""
        steps: dict[str, list[int]] = {}
        for step, commit in enumerate(self.commits.all):
            for path in commit.entries:
                steps.setdefault(path, []).append(step)
        return steps

    def entry_at(self, step: int, path: str) -> Entry | None:
        for earlier in reversed(self.touching.get(path, [])):
            if earlier <= step and self.includes(step, earlier):
                return self.commits.all[earlier].entries[path]
        return self.tree(self.fork_of(step)).get(path)

    def patch_at(self, step: int, path: str) -> Patch:
        """The file's whole change, as it stood in that commit."""
        before = self.tree(self.fork_of(step)).get(path)
        return Patch(version_of(before), version_of(self.entry_at(step, path)))

    def versions(self, *paths: str) -> list[Version | None]:
        """Oldest first."""
        steps = sorted((step, path) for path in paths for step in self.touching.get(path, []))
        return [version_of(self.commits.all[step].entries[path]) for step, path in steps]
