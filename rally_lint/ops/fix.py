"""Applies fixes until none is left."""

from collections.abc import Callable, Iterable, Iterator

from rally_lint.disk.editing import Draft
from rally_lint.lint.run import LintRun
from rally_lint.results import Diagnostic, Fix, Report
from rally_lint.text.source import Source
from rally_lint.text.splice import Edit

_MAX_ROUNDS = 50


def _usable(findings: Iterable[Diagnostic], unsafe: bool) -> Iterator[Fix]:
    return (found.fix for found in findings if found.fix and (unsafe or found.fix.is_safe))


def _compatible(fixes: Iterable[Fix]) -> list[Edit]:
    """Spelling goes first, since it may turn out that nothing is missing. Edits that touch wait a round."""
    fixes = list(fixes)
    edits: list[Edit] = []
    for fix in [fix for fix in fixes if fix.is_safe] or fixes:
        if not any(
            one.span.start <= other.span.end and other.span.start <= one.span.end
            for one in fix.edits
            for other in edits[-200:]
        ):
            edits += fix.edits
    return edits


def fix_draft(draft: Draft, lint: Callable[[Source], list[Diagnostic]], *, unsafe: bool) -> None:
    for _ in range(_MAX_ROUNDS):
        edits = _compatible(_usable(lint(draft.source), unsafe))
        if not edits:
            return
        draft.apply(edits)


def fixed_drafts(session: LintRun, report: Report, *, unsafe: bool) -> list[tuple[Source, Draft]]:
    """Each file that has fixes, as it was and as it would be. Nothing is written."""
    project, drafts = session.project, []
    for path in sorted({found.path for found in report.diagnostics if any(_usable([found], unsafe))}):
        draft = Draft(project.root, path, project.unsaved.get(path))
        before = draft.source
        fix_draft(draft, lambda source: session.lint_source(source)[1], unsafe=unsafe)
        drafts += [(before, draft)] if draft.is_changed else []
    return drafts
