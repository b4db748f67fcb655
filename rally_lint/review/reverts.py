"""Finds the commits of the base that a change reverses."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from rally_lint.review.approval import Approval
from rally_lint.review.change import Change
from rally_lint.review.composing import chain_for
from rally_lint.review.exemptions import needs_review
from rally_lint.review.patches import Patch, version_of
from rally_lint.review.rebasing import is_same_change

REVERTS = "gate.reverts"
# The search asks git about this many of the files, and goes back this many changes of each.
_MAX_PATHS = 50
_MAX_CHANGES_OF_A_PATH = 30
# A revert beside other changes to its file is looked for in this many of the last commits that changed it.
_MAX_STEPS = 5


def reverts(change: Change, paths: Sequence[str], others: Callable[[str], list[Approval]]) -> Iterator[Approval]:
    """For each commit that is reversed as a whole, an approval of each of its files.

    `paths` are the files that nothing else covers, and `others` gives a file's other approvals.
    """
    candidates = [_reversal(change, commit) for commit in _candidates(change, paths)]
    pool: dict[str, list[Approval]] = {}
    for approvals in candidates:
        for approval in approvals:
            pool.setdefault(approval.path, []).append(approval)
    for approvals in candidates:
        if all(_is_made(change, approval, [*pool[approval.path], *others(approval.path)]) for approval in approvals):
            yield from approvals


def _candidates(change: Change, paths: Sequence[str]) -> list[str]:
    """The commits whose change to one of the files this change may undo, newest first."""
    found: dict[str, None] = {}
    seen = dict.fromkeys(paths[:_MAX_PATHS], 0)
    for commit, path, old, new in change.history.git.changes(change.recent_base_commits, list(seen)):
        if seen.get(path, _MAX_CHANGES_OF_A_PATH) == _MAX_CHANGES_OF_A_PATH:
            continue
        seen[path] += 1
        reverse, now = Patch(version_of(new), version_of(old)), change.patch_of(path)
        # With the setting on, the revert may be one of several changes to the file.
        if change.project.base_settings.gate_reverts or reverse.ends == now.ends:
            steps = dict.fromkeys([now, *_steps(change, path)])
            if any(is_same_change(reverse, step, change.contents) for step in steps):
                found[commit] = None
    return list(found)


def _steps(change: Change, path: str) -> list[Patch]:
    versions = [change.patch_of(path).before, *change.graph.versions(path)]
    return [Patch(before, after) for before, after in pairwise(versions[-_MAX_STEPS - 1 :])]


def _reversal(change: Change, commit: str) -> list[Approval]:
    """A merge is reversed to its first parent, as `git revert -m 1` does. A first commit is not reversed."""
    git = change.history.git
    parents = git.parents(commit)
    if not parents or not git.commit(parents[0]):
        return []
    found = []
    for _, path, old, new in git.changes([f"{commit} {parents[0]}"], ()):
        if needs_review(change.project, change.history, path):
            patch = Patch(version_of(new), version_of(old))
            found.append(Approval(path, patch, change.contents, setting=REVERTS, on_word_of=commit[:7]))
    return found


def _is_made(change: Change, reverse: Approval, approvals: list[Approval]) -> bool:
    now = change.patch_of(reverse.path)
    if reverse.covers(now):
        return True
    return reverse in (chain_for(now, approvals, change.graph.versions(reverse.path)) or ())
