"""What is wrong with a project's documents, or would be with a draft."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from rally_lint.lint.cache import is_cache_tracked
from rally_lint.lint.last_run import Answer, Recording
from rally_lint.lint.options import CheckOptions
from rally_lint.lint.reporting import report_on
from rally_lint.lint.run import LintRun
from rally_lint.ops.replay import situation_of
from rally_lint.project.project import Project
from rally_lint.results import Diagnostic, Report

__all__ = ["CheckOptions", "added_findings", "check", "check_draft", "check_for_replay", "start_run"]

_USUAL = CheckOptions()


def start_run(project: Project, options: CheckOptions = _USUAL) -> LintRun:
    """For other operations, which go on to ask the run more."""
    project.start_listing()
    return LintRun(project, options)


def check(project: Project, paths: Sequence[Path] = (), options: CheckOptions = _USUAL) -> Report:
    """The findings in the files and folders, beyond the baseline. With no paths, the whole project."""
    return report_on(start_run(project, options), paths)


def check_draft(project: Project, path: str, text: str, options: CheckOptions = _USUAL) -> Report:
    """The findings that the file at `path` would gain if it had this text."""
    file = project.root / path
    before = check(project, [file], options).diagnostics if project.tree.exists(path) else ()
    after = check(project.with_unsaved({path: text.encode(errors="replace")}), [file], options)
    return replace(after, diagnostics=added_findings(before, after.diagnostics))


def added_findings(before: Sequence[Diagnostic], after: Sequence[Diagnostic]) -> tuple[Diagnostic, ...]:
    """For each rule, as many findings as it gained. An old finding on a line that was edited is not a new one."""
    gained = Counter(found.rule for found in after) - Counter(found.rule for found in before)
    old = {(found.rule, found.fingerprint) for found in before}
    # The likeliest to be new are those unlike any old one and, among those, the last in the file.
    likeliest_first = sorted(after, key=lambda found: ((found.rule, found.fingerprint) in old, -found.line))
    added = []
    for found in likeliest_first:
        if gained[found.rule] > 0:
            gained[found.rule] -= 1
            added.append(found)
    return tuple(sorted(added, key=lambda found: found.order))


def check_for_replay(
    project: Project, options: CheckOptions, request: object, answer_to: Callable[[Report], Answer]
) -> Answer:
    """Checks the whole project, and keeps the answer for `replay` to give to the same request.

    Nothing may have been read from the project yet.
    """
    situation = situation_of(request)
    if situation is None or project.git is None:
        return answer_to(check(project, (), options))
    recording = Recording(project.git, situation)
    answer = answer_to(check(project, (), options))
    if is_cache_tracked(project):
        return answer
    recording.forget_last()
    tree, listing = project.working_tree, project.listing
    # A file's stat does not show that it could not be read.
    if not (tree.has_failed_to_read or listing.closed):
        consulted = tree.asked_about | tree.stats.taken.keys() | listing.consulted | listing.sparse
        recording.keep(answer, consulted, tree.stats)
    return answer
