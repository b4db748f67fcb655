"""Finds what a change to the named files has made false in instructions that were not named."""

from rally_lint.lint.checking import Checking
from rally_lint.lint.run import LintRun
from rally_lint.lint.selection import Selection
from rally_lint.results import Diagnostic
from rally_lint.text.file_names import COMMAND_FILES, name_of
from rally_lint.text.paths import is_under


def broken_elsewhere(run: LintRun, chosen: Selection) -> list[Diagnostic]:
    named = [path for path in chosen.named if may_break_instructions(run, path)]
    if not named or "" in chosen.named:
        return []

    def is_named(cause: str) -> bool:
        return any(is_under(cause, path) or is_under(path, cause) for path in named)

    return [found for found in broken_by_change(run, besides=chosen.paths) if any(map(is_named, found.causes))]


def may_break_instructions(run: LintRun, path: str) -> bool:
    """A file does so by going, by being where another went, or by losing a command. An edit of any other cannot."""
    if run.history is None or not path or path in run.project.unsaved:
        return False
    if name_of(path) in COMMAND_FILES or not run.project.tree.exists(path):
        return True
    return path not in run.history.base_tree.entries()


def broken_by_change(run: LintRun, besides: set[str]) -> list[Diagnostic]:
    """The findings in instructions and current state that a change to some other file has caused."""
    if run.mentioning is None:
        return []
    others = Selection()
    others.paths = set(filter(run.mentioning.must_be_true_now, run.project.layout.checked_files)) - besides
    return [found for found in Checking(run, others).outcome().diagnostics if found.causes]
