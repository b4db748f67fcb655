"""Opens each project once for a call."""

from collections.abc import Iterable
from pathlib import Path

from rally_lint.hooks.call import Call
from rally_lint.ops.layout_summary import save_layout
from rally_lint.ops.project import Project, open_project
from rally_lint.ops.saved_layout import SavedLayout
from rally_lint.text.wording import printable, shorten


def at(call: Call, path: str) -> Project:
    project = open_project(Path(path))
    return call.projects.setdefault(str(project.root), project)


def grouped(call: Call, paths: Iterable[str]) -> dict[Project, list[str]]:
    groups: dict[Project, list[str]] = {}
    for path in paths:
        groups.setdefault(at(call, path), []).append(path)
    return groups


def saved_afresh(call: Call, root: str | None) -> SavedLayout:
    if root is None:
        return save_layout(call.notes, None)
    call.projects.pop(root, None)
    return save_layout(call.notes, at(call, root))


def problem_notice(problem: str) -> str:
    return f"rally-lint could not use {printable(shorten(problem, 400))}. `rally-lint doctor` has more."
