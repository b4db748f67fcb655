"""Works out the fixes for a project's findings."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from rally_lint.disk.editing import Draft
from rally_lint.errors import RallyError
from rally_lint.lint.options import CheckOptions
from rally_lint.lint.reporting import report_on
from rally_lint.ops.check import start_run
from rally_lint.ops.plan import Plan
from rally_lint.project.project import Project
from rally_lint.results import Diagnostic, Fix
from rally_lint.text.source import Source
from rally_lint.text.splice import Edit

_MAX_ROUNDS = 50
# Fixes come in the order of the file, so only the latest edits can touch a new one.
_EDITS_COMPARED = 200


def fix(project: Project, paths: Sequence[Path], options: CheckOptions, *, unsafe: bool = False) -> Plan:
    """A draft of each file that has fixes. Nothing is written."""
    run = start_run(project, options)
    findings = report_on(run, paths).diagnostics
    drafts = []
    for path in sorted({found.path for found in findings if _usable([found], unsafe)}):
        draft = Draft(project.root, path, project.unsaved.get(path))
        fix_draft(draft, lambda source: run.lint_source(source)[1], unsafe=unsafe)
        drafts.append(draft)
    return Plan(drafts=drafts)


def save_fixes(plan: Plan) -> dict[str, str | None]:
    """For each file, why it could not be written, or None. One that fails does not stop the others."""
    problems: dict[str, str | None] = {}
    for draft in plan.changes:
        try:
            draft.save()
            problems[draft.path] = None
        except (RallyError, OSError) as error:
            problems[draft.path] = str(error)
    return problems


def fix_draft(draft: Draft, lint: Callable[[Source], list[Diagnostic]], *, unsafe: bool) -> None:
    """Applies fixes until none is left."""
    for _ in range(_MAX_ROUNDS):
        edits = _compatible(_usable(lint(draft.source), unsafe))
        if not edits:
            return
        draft.apply(edits)


def _usable(findings: Iterable[Diagnostic], unsafe: bool) -> list[Fix]:
    return [found.fix for found in findings if found.fix and (unsafe or found.fix.is_safe)]


def _compatible(fixes: list[Fix]) -> list[Edit]:
    """Safe fixes go first, since with its spelling right nothing may be missing. Edits that touch wait a round."""
    safe = [one for one in fixes if one.is_safe]
    edits: list[Edit] = []
    for one in safe or fixes:
        if not any(_touch(edit, other) for edit in one.edits for other in edits[-_EDITS_COMPARED:]):
            edits += one.edits
    return edits


def _touch(one: Edit, other: Edit) -> bool:
    return one.span.start <= other.span.end and other.span.start <= one.span.end
