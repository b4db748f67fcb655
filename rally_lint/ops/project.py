"""Opens a project. Every front end starts here."""

from collections.abc import Mapping
from pathlib import Path

from rally_lint.project.project import Project, Version
from rally_lint.project.root import find_root

__all__ = ["Project", "open_project"]


def open_project(
    start: Path,
    *,
    staged: bool = False,
    commit: str | None = None,
    base: str | None = None,
    unsaved: Mapping[str, bytes] | None = None,
) -> Project:
    """The project that holds `start`. Nothing is read until an operation needs it.

    It is the working folder, or else git's index (`staged`) or a `commit`. `unsaved` lays other content over that.
    """
    return Project(Path(find_root(start)), Version(staged, commit, base), unsaved)
