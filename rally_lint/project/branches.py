"""A repository's branches, and how each stands to the default one. No question here starts git for each branch."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rally_lint.disk.git import Entry, Git

_LOCAL, _REMOTE = "refs/heads/", "refs/remotes/"
_PLAIN_LOG = ("--no-renames", "--no-show-signature", "--no-follow")


class Branch(NamedTuple):
    ref: str
    commit: str
    committed_at: float

    @property
    def is_local(self) -> bool:
        return self.ref.startswith(_LOCAL)

    @property
    def name(self) -> str:
        """`tides`, or `origin/tides`."""
        return self.ref.removeprefix(_LOCAL if self.is_local else _REMOTE)

    @property
    def local_name(self) -> str:
        return self.name if self.is_local else self.name.partition("/")[2]


class Fork(NamedTuple):
    """What a commit has that the default branch has not."""

    # Its merge base with the default branch. None if this clone has none.
    base: str | None
    # How many commits follow that.
    depth: int
    # The changed documents, but for those that the default branch has had just so.
    documents: Sequence[str] = ()
    # It changes other files too, and the default branch has all of those just so.
    is_work_merged: bool = False


def all_branches(git: Git) -> dict[str, Branch]:
    """By full name."""
    fields = "%(refname) %(objectname) %(committerdate:unix) %(symref)"
    listed = os.fsdecode(git.output("for-each-ref", f"--format={fields}", _LOCAL, _REMOTE))
    found = {}
    for line in filter(None, listed.split("\n")):
        ref, commit, committed_at, target = line.split(" ")
        if committed_at and not target:
            found[ref] = Branch(ref, commit, float(committed_at))
    return found


def unmerged_commits(git: Git, defaults: Iterable[str]) -> set[str]:
    """The tips of the branches that none of `defaults` holds."""
    filters = [f"--no-merged={commit}" for commit in defaults]
    return set(git.output("for-each-ref", "--format=%(objectname)", *filters, _LOCAL, _REMOTE).decode().split())


class Forks:
    """Compares commits with the default branch. `defaults` are its tips: the gate's, and then a local one."""

    def __init__(self, git: Git, defaults: Sequence[str], tips: Collection[str]) -> None:
        self._git = git
        self._defaults = defaults
        self._tips = tips
        wanted = "".join(f"{tip}\n" for tip in tips) + f"^{defaults[0]}\n"
        listed = git.output("rev-list", "--parents", "--stdin", feed=wanted.encode()).decode()
        self._parents = {commit: parents for commit, *parents in map(str.split, listed.splitlines())}

    def of_tips(self, is_document: Callable[[str], bool]) -> dict[str, Fork]:
        forks = {tip: self._fork(tip) for tip in self._tips}
        changes = self._changes(forks)
        documents = {path for changed in changes.values() for path in changed if is_document(path)}
        if not documents:
            return forks
        trees = [self._git.tree(commit) for commit in self._defaults]
        versions = self._versions_on_default(documents, {fork.base for fork in forks.values() if fork.base})
        for tip, changed in changes.items():
            own = [path for path, entry in changed.items() if entry and path in documents]
            if tip not in self._defaults:
                own = [path for path in own if (path, changed[path]) not in versions]
            work = [path for path in changed if path not in documents]
            is_work_merged = bool(work) and any(all(tree.get(path) == changed[path] for path in work) for tree in trees)
            forks[tip] = forks[tip]._replace(documents=own, is_work_merged=is_work_merged)
        return forks

    def _fork(self, tip: str) -> Fork:
        own, edges, waiting = set(), set(), [tip]
        while waiting:
            commit = waiting.pop()
            if commit not in self._parents:
                edges.add(commit)
            elif commit not in own:
                own.add(commit)
                waiting += self._parents[commit]
        if len(edges) > 1:
            # The default branch has been merged into it.
            return Fork(self._git.merge_base(self._defaults[0], tip), len(own))
        return Fork(min(edges, default=None), len(own))

    def _changes(self, forks: Mapping[str, Fork]) -> dict[str, dict[str, Entry | None]]:
        """For each tip, its version of each path that differs from its base."""
        pairs = [f"{tip} {fork.base or self._defaults[0]}" for tip, fork in forks.items() if fork.depth]
        changes: dict[str, dict[str, Entry | None]] = {}
        for tip, path, _, after in self._git.changes(pairs, []):
            changes.setdefault(tip, {})[path] = after
        return changes

    def _versions_on_default(self, paths: Collection[str], bases: Collection[str]) -> set[tuple[str, Entry | None]]:
        """Each version that the paths have had there since the oldest base. A squash or a rebase keeps these."""
        if not bases:
            return set()
        oldest = self._git.answer("merge-base", "--octopus", *sorted(bases))
        commits = [line[0] for line in self._git.revisions(self._defaults, oldest)]
        folders = {path.partition("/")[0] for path in paths}
        return {(path, after) for _, path, _, after in self._git.changes(commits, sorted(folders)) if path in paths}


def last_changes(git: Git, commit: str, base: str | None, paths: Collection[str]) -> dict[str, float]:
    """When each path was last written in the commit's history or, given a `base`, since that."""
    plain = [path for path in paths if "\n" not in path]
    if not plain:
        return {}
    feed = _revisions_and_paths(commit, base, plain)
    options = ("--format=%x00%at", "--name-only", *_PLAIN_LOG, "-z")
    found: dict[str, float] = {}
    for entry in os.fsdecode(git.output("log", "--stdin", *options, feed=feed)).split("\0\0"):
        written_at, *names = entry.lstrip("\0").split("\0")
        for name in filter(None, names):
            found.setdefault(name.removeprefix("\n"), float(written_at))
    return found


class Additions:
    """Which commits added each line of some files, in the commit's history or, given a `base`, since that."""

    def __init__(self, git: Git, commit: str, base: str | None, paths: Collection[str]) -> None:
        self._times: list[float] = []
        self._added_by: dict[str, set[int]] = {}
        plain = [path for path in paths if "\n" not in path]
        if not plain:
            return
        options = ("--format=%x00%at", "--patch", "--unified=0", "--no-color", "--no-ext-diff", "--no-textconv")
        logged = git.output("log", "--stdin", *options, *_PLAIN_LOG, feed=_revisions_and_paths(commit, base, plain))
        for line in logged.decode(errors="replace").split("\n"):
            if line.startswith("\0"):
                self._times.append(float(line[1:]))
            elif line.startswith("+"):
                self._added_by.setdefault(line[1:].strip("\ufeff \t\r"), set()).add(len(self._times) - 1)

    def time_of(self, lines: Iterable[str]) -> float | None:
        """Of the latest commit that added them all."""
        commits = sorted((self._added_by.get(line.strip(), set()) for line in lines if line.strip()), key=len)
        if not commits:
            return None
        return max((self._times[number] for number in commits[0].intersection(*commits[1:])), default=None)


def _revisions_and_paths(commit: str, base: str | None, paths: Iterable[str]) -> bytes:
    wanted = [commit, f"^{base}"] if base else [commit]
    return os.fsencode("".join(f"{line}\n" for line in (*wanted, "--", *paths)))


def partly_fetched_remotes(git: Git) -> list[str]:
    """Those that a fetch takes only some branches from, as after `git clone --single-branch`."""
    takes_all: dict[str, bool] = {}
    for line in (git.answer("config", "--get-regexp", r"^remote\..*\.fetch$") or "").splitlines():
        key, _, refspec = line.rpartition(" ")
        remote = key.removeprefix("remote.").removesuffix(".fetch")
        takes_all[remote] = takes_all.get(remote, False) or "*" in refspec
    return [remote for remote, is_whole in takes_all.items() if not is_whole]


def last_fetch(git_folder: Path) -> float | None:
    """When any worktree last fetched, or else when the clone was made. `git_folder` is the one that they share."""
    # Git empties FETCH_HEAD when a fetch fails, and a clone writes none.
    signs = ("FETCH_HEAD", "worktrees/*/FETCH_HEAD", "logs/refs/remotes/*/HEAD")
    times = []
    for file in (file for pattern in signs for file in git_folder.glob(pattern)):
        with suppress(OSError):
            if file.stat().st_size:
                times.append(file.stat().st_mtime)
    return max(times, default=None)
