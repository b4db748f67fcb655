"""Waits for a project to change. `check --watch`, the editor and the site all use it."""

from rally_lint.project.project import Project
from rally_lint.project.watching import Changed, Watcher

__all__ = ["Changed", "Watcher", "watch"]


def watch(project: Project, channel_folder: str | None = None) -> Watcher:
    """Read the project after this call, and again whenever the watcher's `wait` reports a change."""
    return Watcher(project, channel_folder)
