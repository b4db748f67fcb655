"""Opens a project for a hook, where a broken configuration must not switch the guard off."""

from collections.abc import Iterable
from pathlib import Path

from rally_lint.errors import RallyError
from rally_lint.hooks.notes import root_of
from rally_lint.lint.run import LintRun, Options
from rally_lint.project.project import Project
from rally_lint.settings import Settings


def project_at(path: str, troubles: list[str]) -> Project:
    project = Project.around(Path(path))
    try:
        project.settings  # noqa: B018
    except RallyError as error:
        troubles.append(f"the defaults were used, because of {error}")
        project.settings = Settings()
    return project


def by_project(paths: Iterable[str], troubles: list[str]) -> list[tuple[Project, list[str]]]:
    groups: dict[str | None, list[str]] = {}
    for path in paths:
        groups.setdefault(root_of(path), []).append(path)
    return [(project_at(group[0], troubles), group) for group in groups.values()]


def session_of(project: Project, troubles: list[str]) -> LintRun:
    try:
        return LintRun(project, Options())
    except RallyError as error:
        troubles.append(f"HEAD was used as the base: {error}")
        return LintRun(project, Options(base="HEAD"))
