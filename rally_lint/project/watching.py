"""A cheap look at a project, to tell whether anything that the rules read has changed."""

import os
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from rally_lint.own_files import BASELINE, CONFIG_FILE, PYPROJECT
from rally_lint.project.project import Project

_GIT_TIMEOUT_SECONDS = 30


class Look(NamedTuple):
    documents: object
    git: object


def _stamps(project: Project, paths: Iterable[str]) -> dict[str, tuple[int, int, int]]:
    stamps = {}
    for path in paths:
        with suppress(OSError):
            status = os.stat(os.path.join(project.root, path))
            stamps[path] = (status.st_mtime_ns, status.st_ctime_ns, status.st_size)
    return stamps


def look_at(project: Project) -> Look:
    """The channel is left out, since git ignores it and no rule reads it."""
    fresh, git = project.afresh(), project.git
    paths = (
        path
        for path in fresh.listing.paths
        if fresh.configuration.layout.classify(path).is_readable or "schema" in path.lower()
    )
    documents = _stamps(fresh, [*paths, CONFIG_FILE, PYPROJECT, BASELINE])
    return Look(documents, git and (git.heads(), _stamps(fresh, git.dirty_files(_GIT_TIMEOUT_SECONDS))))
