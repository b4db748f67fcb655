"""Opens a project for a hook, where a broken configuration must not switch the guard off."""

from collections.abc import Iterable
from pathlib import Path

from rally_lint.hooks.notes import root_of
from rally_lint.lint.options import CheckOptions
from rally_lint.lint.run import LintRun
from rally_lint.ops.project import open_project
from rally_lint.project.project import Project
from rally_lint.results import Part


def project_at(path: str, troubles: list[str]) -> Project:
    project = open_project(Path(path))
    troubles += [problem.not_checked for problem in project.problems_in(Part.REPOSITORY, Part.CONFIGURATION)]
    return project


def by_project(paths: Iterable[str], troubles: list[str]) -> list[tuple[Project, list[str]]]:
    groups: dict[str | None, list[str]] = {}
    for path in paths:
        groups.setdefault(root_of(path), []).append(path)
    return [(project_at(group[0], troubles), group) for group in groups.values()]


def session_of(project: Project, troubles: list[str]) -> LintRun:
    troubles += [problem.not_checked for problem in project.problems_in(Part.BASE)]
    return LintRun(project, CheckOptions(despite_problems=True))
