"""Opens each project once for a call."""

from collections.abc import Iterable
from pathlib import Path

from rally_lint.errors import RallyError
from rally_lint.hooks.call import Call
from rally_lint.ops.damaged_git import despite_damaged_index
from rally_lint.ops.layout_summary import save_layout
from rally_lint.ops.project import Project, open_project
from rally_lint.ops.saved_layout import SavedLayout
from rally_lint.text.wording import printable, shorten


def at(call: Call, path: str) -> Project:
    project = open_project(Path(path))
    root = str(project.root)
    if root not in call.projects:
        call.projects[root] = despite_damaged_index(project)
    return call.projects[root]


def grouped(call: Call, paths: Iterable[str]) -> dict[Project, list[str]]:
    groups: dict[Project, list[str]] = {}
    for path in paths:
        groups.setdefault(at(call, path), []).append(path)
    return groups


def saved_afresh(call: Call, root: str | None) -> SavedLayout:
    if root is None:
        return save_layout(call.notes, None)
    # Nothing may have been read from the project yet.
    call.projects[root] = open_project(Path(root))
    try:
        return save_layout(call.notes, call.projects[root])
    except RallyError:
        call.projects[root] = despite_damaged_index(call.projects[root])
        return save_layout(call.notes, call.projects[root])


def problem_notice(problem: str) -> str:
    return f"rally-lint could not use {printable(shorten(problem, 400))}. `rally-lint doctor` has more."
