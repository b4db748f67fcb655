"""Chooses the commit that history is judged from."""

from dataclasses import dataclass

from rally_lint.errors import RallyError
from rally_lint.wording import shorten
from rally_lint.workspace.git import Git


@dataclass(frozen=True)
class Base:
    commit: str
    # How it was chosen, for the last line of output.
    name: str


def choose_base(git: Git | None, revision: str | None) -> Base | str:
    """The base, or the reason why there is none."""
    head = git.commit("HEAD") if git else None
    if git is None or head is None:
        why = "this is not a git repository" if git is None else "there is no commit yet"
        if revision is not None:
            raise RallyError(f"The base `{shorten(revision, 80)}` cannot be used, because {why}. Leave out `--base`.")
        return why
    if revision is None:
        return Base(head, "HEAD")
    named = shorten(revision, 80)
    commit = git.commit(revision)
    merge_base = git.merge_base(commit, head) if commit else None
    if merge_base is None:
        problem = "shares no history with HEAD" if commit else "names no commit in this clone"
        remedy = "Run `git fetch --unshallow`." if git.is_shallow() else "Check the name, or fetch it."
        raise RallyError(f"The base `{named}` {problem}. {remedy}")
    return Base(merge_base, named if merge_base == commit else f"the merge base with {named}")
