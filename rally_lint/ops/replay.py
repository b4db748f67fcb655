"""Repeats the last check's output when nothing that it looked at has changed."""

import os
from pathlib import Path

from rally_lint.lint.last_run import Answer, last_answer
from rally_lint.project import clock
from rally_lint.project.root import find_root

__all__ = ["Answer", "replay", "situation_of"]

# With these, a run reads or writes files outside the project.
_REACHING_OUT = ("GITHUB_EVENT_NAME", "GITHUB_STEP_SUMMARY", "GIT_DIR")


def situation_of(request: object) -> object | None:
    """All that decides a run's output and is neither a file nor in git. None if the run must not be repeated.

    `request` is what the front end was asked, as plain data.
    """
    if any(map(os.environ.get, _REACHING_OUT)):
        return None
    try:
        folder = os.getcwd()
    except FileNotFoundError:
        return None
    service = sorted(item for item in os.environ.items() if item[0].startswith(("CI", "GITHUB_", "GITLAB_")))
    return request, folder, clock.utc_today(), service


def replay(request: object) -> Answer | None:
    situation = situation_of(request)
    if situation is None:
        return None
    return last_answer(Path(find_root(".")), situation)
