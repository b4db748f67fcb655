"""Chooses the commit that history is judged from. One that is named or detected but unreadable is an error."""

from fnmatch import fnmatchcase
from typing import NamedTuple

from rally_lint.disk.git import Git
from rally_lint.errors import RallyError
from rally_lint.project.ci_events import Event, ci_event
from rally_lint.text.wording import shell_word, shorten

_USUAL_BRANCHES = ("main", "master")


class Base(NamedTuple):
    commit: str
    # How it was chosen, for the last line of output.
    name: str
    # Whether all of a branch's work lies after it, so that a claimed file should have changed.
    spans_branch: bool = False
    # The commits whose entries must survive: HEAD, one that is being merged, one that a force push replaced.
    tips: tuple[str, ...] = ()
    # A request's own last commit, when HEAD is a trial merge of it.
    request_head: str | None = None
    caveat: str | None = None
    # A force push removed it from the branch.
    is_dropped: bool = False
    # HEAD stands in for a default branch that could not be found.
    is_fallback: bool = False


def choose_base(git: Git | None, revision: str | None) -> Base | str:
    """The base, or the reason why there is none."""
    tips = git.heads() if git else []
    if git is None or not tips:
        why = "this is not a git repository" if git is None else "there is no commit yet"
        if revision is not None:
            raise RallyError(f"The base `{shorten(revision, 80)}` cannot be used, because {why}. Leave out `--base`.")
        return why
    event = ci_event(git.root)
    # The event is about the repository that holds a submodule, and not about the submodule.
    if event and git.answer("rev-parse", "--show-superproject-working-tree"):
        event = None
    chooser = _Chooser(git, tips, event)
    base = chooser.detected() if revision is None else chooser.merge_base(revision)
    if isinstance(base, str):
        return base
    return base._replace(tips=(*tips, *base.tips))


class _Chooser:
    def __init__(self, git: Git, tips: list[str], event: Event | None) -> None:
        self.git = git
        self.tips = tips
        self.event = event

    def detected(self) -> Base | str:
        event = self.event
        if event is None:
            return self._local()
        if event.sort == "request":
            return self._request(event)
        if event.sort == "push":
            return self._push(event)
        if not event.on_default_branch:
            return self._from_default_branch(event)
        if event.sort == "new":
            return "this is the default branch's first push"
        return Base(self.tips[0], "HEAD")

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
        branch, is_checked_out = self._default_branch()
        head = Base(self.tips[0], "HEAD")
        if branch is None:
            return head._replace(caveat="earlier commits (there is no default branch; pass `--base`)", is_fallback=True)
        try:
            return self.merge_base(branch, _short(branch))._replace(spans_branch=not is_checked_out)
        except RallyError:
            if self.git.is_shallow():
                raise self._unreadable(_short(branch), is_known=True) from None
            return head  # An orphan branch.

    def _default_branch(self) -> tuple[str | None, bool]:
        """Its full name, and whether HEAD is on it or on its local namesake."""
        remote = [f"refs/remotes/{where}/{name}" for where in ("origin", "*") for name in ("HEAD", *_USUAL_BRANCHES)]
        wanted = [*remote, *(f"refs/heads/{name}" for name in _USUAL_BRANCHES)]
        refs, current = self.git.refs(*wanted, "refs/heads")
        for pattern in wanted:
            for name, target in refs.items():
                if fnmatchcase(name, pattern):
                    full = target or name
                    return full, current == "refs/heads/" + full.split("/", 3)[-1]
        return None, False

    def _branch(self, name: str) -> str | None:
        return next(
            (ref for ref in (f"refs/remotes/origin/{name}", f"refs/heads/{name}") if self.git.commit(ref)), None
        )

    def _from_default_branch(self, event: Event) -> Base:
        branch = self._branch(event.default_branch) if event.default_branch else self._default_branch()[0]
        return self.merge_base(branch or f"origin/{event.default_branch or 'main'}", _short(branch or ""))

    def _request(self, event: Event) -> Base:
        head, parents = self.tips[0], self.git.parents(self.tips[0])
        is_merge = len(parents) == 2 and event.request_head in (parents[1], "")
        if event.forced and head != event.request_head and not is_merge:
            raise RallyError(
                "On pull_request_target, HEAD is not the pull request's code. Run on `pull_request` instead."
            )
        if is_merge and event.may_be_trial_merge:
            # The event's own base commit can be hours older than the one that was merged.
            return self.merge_base(parents[0], "the pull request's target")._replace(request_head=parents[1])
        branch = self._branch(event.target_branch) if event.target_branch else None
        base = self.merge_base(branch or event.commit or f"origin/{event.target_branch}", "the request's target")
        return base._replace(request_head=parents[1] if is_merge and parents[0] == base.commit else None)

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
