"""Notices a merged approval whose digest was not true of the commit that brought it, as when the gate was skipped."""

from collections.abc import Sequence
from functools import cached_property

from rally_lint.model.threads import Turn
from rally_lint.review.change import Change
from rally_lint.review.claims import PathIndex
from rally_lint.review.content_digest import content_digest, digested_paths
from rally_lint.review.patches import Patch, key_of, patch_digest_in, version_of

_RECENT_COMMITS = 100


class MergedApprovals:
    """It speaks only where one commit tells the whole story: no merge, one thread, and nothing changed since."""

    def __init__(self, change: Change) -> None:
        self.change = change

    @cached_property
    def _commits(self) -> list[tuple[str, dict[str, Patch]]]:
        """The base's last commits, newest first, with what each changed."""
        found: dict[str, dict[str, Patch]] = {}
        recent = self.change.recent_base_commits[:_RECENT_COMMITS]
        for commit, path, old, new in self.change.history.git.changes(recent, ()):
            found.setdefault(commit, {})[path] = Patch(version_of(old), version_of(new))
        return list(found.items())

    @cached_property
    def _last_changed(self) -> dict[str, int]:
        """For each path, how many commits ago. A later item takes an earlier one's place."""
        oldest_first = reversed(list(enumerate(self._commits)))
        return {path: age for age, (_, patches) in oldest_first for path in patches}

    @cached_property
    def _paths(self) -> PathIndex:
        return PathIndex(self.change.history.base_tree.entries())

    def was_stale(self, thread: Sequence[Turn], approval: Turn) -> bool:
        has_digest = approval.has_patch_digest or approval.digest.startswith("sha256:")
        if not has_digest or approval.path not in self._last_changed:
            return False
        age = self._last_changed[approval.path]
        commit, patches = self._commits[age]
        own_files = {turn.path for turn in thread}
        layout = self.change.project.layout
        if any("handoff" in layout.classify(path).holds for path in patches.keys() - own_files):
            return False
        return self._differs(thread, approval, age) and self._brought(commit, approval)

    def _differs(self, thread: Sequence[Turn], approval: Turn, age: int) -> bool:
        if digest := patch_digest_in(approval.digest):
            pairs = ((digest.patches.get(key_of(path)), made) for path, made in self._commits[age][1].items())
            return any(seen and seen.before == made.before and seen.after != made.after for seen, made in pairs)
        layout, tree = self.change.project.layout, self.change.history.base_tree.entries()
        since = {path for path, last in self._last_changed.items() if last < age}
        if digested_paths(thread, since, layout):
            return False
        claimed = {path: tree[path] for path in digested_paths(thread, self._paths, layout)}
        return not approval.digest.startswith(content_digest(thread, claimed, layout))

    def _brought(self, commit: str, approval: Turn) -> bool:
        history = self.change.history
        parents = history.git.parents(commit)
        if len(parents) != 1 or not history.git.commit(parents[0]):
            return False
        return approval.digest not in history.texts_at(parents[0], [approval.path]).get(approval.path, "")
