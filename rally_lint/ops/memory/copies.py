"""Keeps the last good copies of the memory up to date."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from rally_lint.disk.editing import editing
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.history.loss import Loss
from rally_lint.memory import last_good
from rally_lint.ops.plan import Plan, plan_and_apply
from rally_lint.project.project import Project

P = TypeVar("P", bound=Plan)


def keep_copy(project: Project, path: str) -> list[Loss]:
    """Adds what is new in the file to its copy. Gives what the copy has and the file has lost."""
    with editing(project.root):
        return last_good.keep(project, path)


def write(project: Project, make_plan: Callable[[Project], P]) -> P:
    """Makes a plan and applies it, all under the lock, and then keeps a copy of each memory that it changed."""
    # Another writer may have made an archive while this one waited for the lock, so the project is read again.
    plan = plan_and_apply(project, lambda: make_plan(project.afresh()))
    written = project.afresh()
    for draft in plan.drafts:
        # The write is done, so a copy that cannot be kept is no failure.
        with suppress(RallyError, UnreadableError, OSError):
            keep_copy(written, draft.path)
    return plan
