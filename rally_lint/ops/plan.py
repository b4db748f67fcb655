"""Changes to files that have been worked out and not yet made."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from rally_lint.disk.editing import ChangedMeanwhileError, Draft, editing
from rally_lint.project.project import Project

__all__ = ["Draft", "Plan", "apply", "plan_and_apply"]

_ATTEMPTS = 5


@dataclass(frozen=True, kw_only=True)
class Plan:
    """An operation that writes returns one, or a subclass with more to say. A front end shows it or applies it."""

    # They are written in this order, so put first what must not be missing if a later write fails.
    drafts: Sequence[Draft] = ()
    # What the user should be told.
    notes: Sequence[str] = ()

    @property
    def changes(self) -> list[Draft]:
        return [draft for draft in self.drafts if draft.is_changed]


P = TypeVar("P", bound=Plan)


def apply(project: Project, plan: Plan) -> None:
    """Raises `RallyError`, and leaves a file as it is, if it has changed since the plan was made."""
    if plan.changes:
        plan_and_apply(project, lambda: plan)


def plan_and_apply(project: Project, make_plan: Callable[[], P]) -> P:
    """Holds the lock from reading to writing, for files that other agents write at the same moment."""
    with editing(project.root):
        plan = _with_first_file_written(make_plan)
        for draft in plan.changes:
            draft.save()
    return plan


def _with_first_file_written(make_plan: Callable[[], P]) -> P:
    """Until something is written, a plan can be made again from what another program has just saved."""
    attempts_left = _ATTEMPTS
    while True:
        plan = make_plan()
        attempts_left -= 1
        try:
            if plan.changes:
                plan.changes[0].save()
        except ChangedMeanwhileError:
            if not attempts_left:
                raise
        else:
            return plan
