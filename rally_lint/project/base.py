"""Chooses the commit that history is judged from. One that is named or detected but unreadable is an error."""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from rally_lint.disk.git import HEADS, REFS, Git
from rally_lint.errors import RallyError
from rally_lint.project.ci_events import Event, ci_event
from rally_lint.project.rewrites import REFLOG, replaced_commits
from rally_lint.text.wording import shell_word, shorten

_USUAL_BRANCHES = ("main", "master")
# Where the default branch is looked for, in order.
_DEFAULT_BRANCHES = (
    *(f"refs/remotes/{remote}/{name}" for remote in ("origin", "*") for name in ("HEAD", *_USUAL_BRANCHES)),
    *(f"refs/heads/{name}" for name in _USUAL_BRANCHES),
)
_REF_PATTERNS = (*_DEFAULT_BRANCHES, "refs/heads")


class Base(NamedTuple):
    commit: str
    # How it was chosen, for the last line of output.
    name: str
    # Whether all of a branch's work lies after it, so that a claimed file should have changed.
    spans_branch: bool = False
    # The commits that the change ends in: HEAD, and one that is being merged.
    heads: tuple[str, ...] = ()
    # The commits whose entries must survive: those, and any that a force push, a rebase or a squash replaced.
    tips: tuple[str, ...] = ()
    # Those of the tips that were replaced in this clone.
    replaced: tuple[str, ...] = ()
    caveat: str | None = None
    # A force push removed it from the branch.
    is_dropped: bool = False
    # HEAD stands in for a default branch that could not be found, or that shares no history with it.
    is_fallback: bool = False
    event: Event | None = None


def choose_base(root: Path, git: Git | None, revision: str | None, commit: str | None = None) -> Base | str:
    """The base, or the reason why there is none. With a `commit`, that is read in place of HEAD."""
    if git is None or revision is not None or commit is not None:
        return _chosen(root, git, revision, commit)
    # None of these waits for another's answer.
    with git.asking_ahead(HEADS, (*REFS, *_REF_PATTERNS), REFLOG):
        return _chosen(root, git, revision, commit)


def _chosen(root: Path, git: Git | None, revision: str | None, commit: str | None) -> Base | str:
    heads = _heads(git, commit)
    event = None if commit else _event(root, git, revision)
    if git is None or not heads:
        why = "this is not a git repository" if git is None else "there is no commit yet"
        if revision is not None:
            raise RallyError(f"The base `{shorten(revision, 80)}` cannot be used, because {why}. Leave out `--base`.")
        if event:
            raise RallyError(
                f"This CI job cannot check history, because {why}. Install git before the checkout, and run "
                "rally-lint in the checkout's folder."
            )
        return why
    chooser = _Chooser(git, heads, event, is_of_head=commit is None)
    base = chooser.detected() if revision is None else chooser.merge_base(revision)
    if isinstance(base, str):
        return base
    replaced = () if commit or event else replaced_commits(git, base.commit, heads[0])
    return base._replace(heads=tuple(heads), tips=(*heads, *base.tips, *replaced), replaced=replaced, event=event)


def default_branch(git: Git) -> str | None:
    """Its full name."""
    return _Chooser(git, [], None).default_branch()[0]


def _heads(git: Git | None, commit: str | None) -> list[str]:
    if git is None:
        return []
    if commit is None:
        return git.heads()
    found = git.commit(commit)
    if found is None:
        raise RallyError(f"`{shorten(commit, 80)}` names no commit in this clone.")
    return [found]


def _event(root: Path, git: Git | None, revision: str | None) -> Event | None:
    try:
        event = ci_event(root, git)
    except RallyError:
        # A base that is named needs no event.
        if revision is None:
            raise
        return None
    if event and git and git.answer("config", "--type=bool", "core.sparseCheckout") == "true":
        raise RallyError(
            "This CI job has a sparse checkout, so a lost file could go unseen. "
            "Run `git sparse-checkout disable` first, or check the whole repository out."
        )
    return event


class _Chooser:
    def __init__(self, git: Git, tips: list[str], event: Event | None, *, is_of_head: bool = False) -> None:
        self.git = git
        self.tips = tips
        # Whether the first tip is HEAD, and not a commit that is read in its place.
        self.is_of_head = is_of_head
        self.event = event

    def detected(self) -> Base | str:
        event = self.event
        if event is None:
            return self._local()
        self._require_events_commit(event)
        if event.sort == "request":
            return self._request(event)
        if event.sort == "push":
            return self._push(event)
        if not event.on_default_branch:
            return self._from_default_branch(event)
        if event.sort == "new":
            return "this is the default branch's first push"
        return Base(self.tips[0], "HEAD")

    def _require_events_commit(self, event: Event) -> None:
        """Else the job would be green for a commit that it never saw."""
        head = self.tips[0]
        wanted = [commit for commit in (event.request_head, event.head) if commit]
        if event.sort == "other" or not wanted or head in wanted or self._trial_merge_target(event):
            return
        # For an annotated tag, the event names the tag.
        if event.head and self.git.commit(event.head) == head:
            return
        if event.runs_on_target:
            raise RallyError(
                "On pull_request_target, HEAD is not the pull request's code. Run on `pull_request` instead."
            )
        raise RallyError(
            f"HEAD is {head[:7]}, but this CI job is about {shorten(wanted[0][:7], 7)}. "
            "Check that commit out, or pass `--base` to check another on purpose."
        )

    def _trial_merge_target(self, event: Event) -> str | None:
        """The commit that HEAD merges the request into, if it is such a merge."""
        parents = self.git.parents(self.tips[0])
        if len(parents) == 2 and event.request_head == parents[1]:
            return parents[0]
        return None

    def merge_base(self, revision: str, name: str = "") -> Base:
        named = name or shorten(revision, 80)
        commit = self.git.commit(revision)
        if commit is None:
            raise self._unreadable(revision)
        merge_base = commit if [commit] == self.tips else self.git.merge_base(commit, *self.tips)
        if merge_base is None:
            raise self._unreadable(revision, is_known=True)
        return Base(merge_base, named if merge_base == commit else f"the merge base with {named}", spans_branch=True)

    def _unreadable(self, revision: str, *, is_known: bool = False) -> RallyError:
        problem = "shares no history with HEAD" if is_known else "names no commit in this clone"
        branch = revision.removeprefix("origin/")
        wanted = branch if branch == revision else f"{branch}:refs/remotes/{revision}"
        fetch = f"git fetch origin {shell_word(wanted)}"
        # `HEAD~1` and the like are no names that a remote knows.
        can_fetch = not is_known and not any(sign in revision for sign in ("~", "^", ":", "@{"))
        if not self.git.is_shallow():
            remedy = f"Check the name, or run `{fetch}`." if can_fetch else "Name another with `--base`."
        elif self.event:
            remedy = f"The clone is shallow. {self.event.full_history}"
        elif can_fetch:
            remedy = f"The clone is shallow. Run `git fetch --unshallow`, then `{fetch}`."
        else:
            remedy = "The clone is shallow. Run `git fetch --unshallow`."
        return RallyError(f"The base `{shorten(revision, 80)}` {problem}. {remedy}")

    def _local(self) -> Base:
        branch, is_checked_out = self.default_branch()
        head = Base(self.tips[0], "HEAD")
        if branch is None:
            return head._replace(caveat="earlier commits (there is no default branch; pass `--base`)", is_fallback=True)
        if is_checked_out and self.is_of_head and branch.startswith("refs/heads/") and len(self.tips) == 1:
            # HEAD is that very branch, so git need not be asked where it is.
            return Base(head.commit, _short(branch))
        try:
            return self.merge_base(branch, _short(branch))._replace(spans_branch=not is_checked_out)
        except RallyError:
            if self.git.is_shallow():
                raise self._unreadable(_short(branch), is_known=True) from None
            caveat = f"earlier commits (they share no history with {_short(branch)}; pass `--base`)"
            return head._replace(caveat=caveat, is_fallback=True)

    def default_branch(self) -> tuple[str | None, bool]:
        """Its full name, and whether HEAD is on it or on its local namesake."""
        refs, current = self.git.refs(*_REF_PATTERNS)
        for pattern in _DEFAULT_BRANCHES:
            for name, target in refs.items():
                if fnmatchcase(name, pattern) and not self._is_a_work_branch(target, refs):
                    full = target or name
                    return full, current == "refs/heads/" + full.split("/", 3)[-1]
        return None, False

    def _is_a_work_branch(self, remote_head: str, refs: dict[str, str]) -> bool:
        """The HEAD of a remote that is somebody's working copy is only what they had checked out."""
        if not remote_head.startswith("refs/remotes/"):
            return False
        remote, _, branch = remote_head.removeprefix("refs/remotes/").partition("/")
        has_usual_branch = any(f"refs/remotes/{remote}/{name}" in refs for name in _USUAL_BRANCHES)
        if branch in _USUAL_BRANCHES or not has_usual_branch:
            return False
        address = self.git.answer("config", f"remote.{remote}.url") or ""
        folder = self.git.root / address.removeprefix("file://").removesuffix("/.git")
        return (folder / ".git").exists()

    def _branch(self, name: str) -> str | None:
        return next(
            (ref for ref in (f"refs/remotes/origin/{name}", f"refs/heads/{name}") if self.git.commit(ref)), None
        )

    def _from_default_branch(self, event: Event) -> Base:
        branch = self._branch(event.default_branch) if event.default_branch else self.default_branch()[0]
        return self.merge_base(branch or f"origin/{event.default_branch or 'main'}", _short(branch or ""))

    def _request(self, event: Event) -> Base:
        target = self._trial_merge_target(event)
        if target and event.may_be_trial_merge:
            # The event's own base commit can be hours older than the one that was merged.
            return self.merge_base(target, "the pull request's target")
        branch = self._branch(event.target_branch) if event.target_branch else None
        return self.merge_base(branch or event.commit or f"origin/{event.target_branch}", "the request's target")

    def _push(self, event: Event) -> Base:
        before = self.git.commit(event.commit)
        if before and self.git.merge_base(before, self.tips[0]) == before:
            return Base(before, "the commit before the push")
        if self.git.is_shallow():
            raise self._unreadable(event.commit, is_known=before is not None)
        if event.on_default_branch:
            # Whatever a force push drops from the default branch is lost.
            if before is None:
                raise self._unreadable(event.commit)
            return Base(before, "the commit before the force push", is_dropped=True)
        base = self._from_default_branch(event)
        caveat = f"what the force push replaced ({event.commit[:7]} is not in this clone)"
        return base._replace(tips=(before,)) if before else base._replace(caveat=caveat)


def _short(ref: str) -> str:
    return shorten(ref.removeprefix("refs/remotes/").removeprefix("refs/heads/"), 80)
