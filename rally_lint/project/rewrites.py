"""Finds the commits that a rebase or a squash has replaced, so that what they added is not lost unseen.

Only this clone knows of them, through the branch's reflog. In CI the push event names the replaced commit.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from rally_lint.disk.git import Git
from rally_lint.text.patterns import lazy

_MAX_MOVES = 200
_MAX_REWRITES = 20
_MOVE_FIELDS = "--format=%gD%x00%H%x00%T%x00%gs%x00%<(200,trunc)%B"
REFLOG = ("log", "-g", "-z", "--no-show-signature", f"-{_MAX_MOVES}", _MOVE_FIELDS, "@{0}", "--")
_SQUASHED = lazy(r"Squashed commit of the following:\s+commit ([0-9a-f]{40,64})")


class _Move(NamedTuple):
    """One line of the reflog: where the branch went, and why."""

    ref: str
    commit: str
    tree: str
    reason: str
    message: str

    @property
    def is_rebase(self) -> bool:
        return self.reason.startswith("rebase") or "(finish)" in self.reason.partition(":")[0]

    @property
    def is_reset(self) -> bool:
        return self.reason.startswith(("reset:", "branch:"))


def replaced_commits(git: Git, base: str, head: str) -> tuple[str, ...]:
    """The last commit of each line of work that was replaced, as long as its replacement is not yet in the base."""
    moves = _moves(git)
    found = _squash_in_progress(git)
    is_detached = not moves or moves[0].ref.startswith("HEAD@")
    if is_detached:
        # A rebase has stopped at this commit. Git leaves the name behind afterwards, so it counts only now.
        if any(move.reason.startswith(("rebase", "pull")) for move in moves[:1]):
            found.append("REBASE_HEAD")
    else:
        for old, new in list(_rewrites(moves))[:_MAX_REWRITES]:
            if new != head and git.merge_base(new, base) == new:
                break
            found.append(old)
    return tuple(filter(None, map(git.commit, found)))


def _moves(git: Git) -> list[_Move]:
    """Newest first. They are HEAD's own if it is on no branch."""
    values = os.fsdecode(git.ask(REFLOG).stdout).split("\0")
    size = len(_Move._fields)
    return [_Move(*values[at : at + size]) for at in range(0, len(values) - size + 1, size)]


def _rewrites(moves: Sequence[_Move]) -> Iterator[tuple[str, str]]:
    """The old and the new commit of each, back to a reset that gave up the work on purpose."""
    newer = None
    for move, older in pairwise(moves):
        squashed = _SQUASHED.match(move.message)
        if move.is_rebase:
            yield older.commit, move.commit
        elif move.is_reset:
            is_squash = newer is not None and newer.tree == older.tree
            if newer is None or not is_squash:
                return
            yield older.commit, newer.commit
        elif squashed and move.reason.startswith("commit"):
            yield squashed[1], move.commit
        newer = move


def _squash_in_progress(git: Git) -> list[str]:
    """`git merge --squash` names the commits only in the message that it prepares."""
    with suppress(OSError):
        return _SQUASHED.findall((git.folder / "SQUASH_MSG").read_text("utf-8", "replace"))[:1]
    return []


def of_other_branches(git: Git, replaced: Sequence[str], heads: Sequence[str], base: str) -> set[str]:
    """The replaced commits that were another branch's work, which `git rebase --onto` leaves behind on purpose."""
    own_name = git.answer("symbolic-ref", "-q", "--short", "HEAD") or ""
    wanted = [f"--no-contains={commit}" for commit in replaced]
    refs = os.fsdecode(git.output("for-each-ref", "--format=%(refname)", *wanted, "refs/heads", "refs/remotes")).split()
    others = [ref for ref in refs if not ref.endswith(f"/{own_name}")]

    def commits_apart_from(*stops: str) -> set[str]:
        feed = "\n".join([*replaced, *(f"^{stop}" for stop in (base, *heads, *stops))])
        return set(git.output("rev-list", "--stdin", feed=os.fsencode(feed + "\n")).decode().split())

    return commits_apart_from() - commits_apart_from(*others)
