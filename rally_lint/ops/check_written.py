"""What is wrong with the files that an agent has written, and what was wrong with them before it came."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rally_lint.lint.breakage import broken_elsewhere
from rally_lint.lint.reporting import beyond_baseline, report_on
from rally_lint.lint.selection import Selection
from rally_lint.ops.check import CheckOptions, check, start_run
from rally_lint.project.project import Project
from rally_lint.results import Diagnostic, Report

_OPTIONS = CheckOptions(despite_problems=True)


@dataclass(frozen=True)
class WrittenFiles:
    # The errors and warnings in each file that was checked, by path from the root.
    findings: dict[str, tuple[Diagnostic, ...]]
    not_checked: tuple[str, ...] = ()


def check_written(project: Project, written: Sequence[Path]) -> WrittenFiles:
    """A file that a check of the whole project would pass over is passed over here too."""
    run = start_run(project, _OPTIONS)
    layout = project.layout
    paths = []
    for file in written:
        path = project.relative(file)
        if file.is_dir():
            paths += layout.files_under(path)
        else:
            paths.append(path)

    def is_wanted(path: str) -> bool:
        if run.protected and run.protected.guard(path):
            return True
        return path in layout.paths and project.tree.exists(path) and layout.classify(path).is_checked

    paths = list(filter(is_wanted, paths))
    if not paths:
        return WrittenFiles({})
    report = report_on(run, [project.root / path for path in paths])
    return WrittenFiles({path: _findings_in(report, path) for path in paths}, report.not_checked)


def check_broken_by(project: Project, changed: Sequence[Path]) -> tuple[Diagnostic, ...]:
    """What deleting, moving or editing these files has made false in the instructions."""
    run, chosen = start_run(project, _OPTIONS), Selection()
    chosen.named = list(map(project.relative, changed))
    broken = broken_elsewhere(run, chosen)
    shown, _ = beyond_baseline(run, broken, chosen)
    return tuple(found for found in shown if found.causes and found.severity != "info")


def check_committed(project: Project, path: str) -> WrittenFiles:
    """The file as HEAD has it. A protected file is left out: whoever finds a loss there must hear of it."""
    if project.history is None or project.layout.classify(path).protection:
        return WrittenFiles({path: ()})
    text = project.history.texts_at("HEAD", [path]).get(path)
    if text is None:
        return WrittenFiles({path: ()})
    report = check(project.with_unsaved({path: text.encode(errors="replace")}), [project.root / path], _OPTIONS)
    return WrittenFiles({path: _findings_in(report, path)}, report.not_checked)


def _findings_in(report: Report, path: str) -> tuple[Diagnostic, ...]:
    return tuple(found for found in report.diagnostics if found.path == path and found.severity != "info")
