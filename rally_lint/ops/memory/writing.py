"""Applies a plan for the memory."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from rally_lint.disk.editing import editing
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.memory.last_good import LastGood
from rally_lint.ops.plan import Plan, plan_and_apply
from rally_lint.project.project import Project

P = TypeVar("P", bound=Plan)


def write(project: Project, make_plan: Callable[[Project], P]) -> P:
    """Makes a plan and applies it, all under the lock, and then keeps a copy of each memory that it changed."""
    # Another writer may have made an archive while this one waited for the lock, so the project is read again.
    plan = plan_and_apply(project, lambda: make_plan(project.afresh()))
    written = project.afresh()
    # The write is done, so a copy that cannot be kept is no failure.
    with suppress(RallyError, UnreadableError, OSError), editing(project.root):
        copies = LastGood(written)
        for draft in plan.drafts:
            copies.keep(draft.path)
    return plan
