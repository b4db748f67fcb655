"""The everyday forms of `check`, which repeat the last run's output when nothing has changed."""

import os
from pathlib import Path
from typing import Any

from rally_lint.cli import output
from rally_lint.lint.last_run import LastRun
from rally_lint.project import clock
from rally_lint.project.root import find_root

# With these, a run reads or writes files outside the project.
_REACHING_OUT = ("GITHUB_EVENT_NAME", "GITHUB_STEP_SUMMARY", "GIT_DIR")


def check_plainly(request: dict[str, Any]) -> int:
    paths = request["paths"]
    may_repeat = paths in ((), (".",)) and not ({"no_cache", "staged"} & request.keys())
    git = find_root(Path.cwd())[1] if may_repeat and not any(map(os.environ.get, _REACHING_OUT)) else None
    if git is None or (paths and Path.cwd() != git.root):
        from rally_lint.cli.checking import run_check

        return run_check(**request)
    service = sorted(item for item in os.environ.items() if item[0].startswith(("CI", "GITHUB_", "GITLAB_")))
    last = LastRun(git, (request, clock.utc_today(), output.wants_colour(), service))
    answer = last.answer()
    if answer is None:
        from rally_lint.cli.checking import whole_project

        project, answer = whole_project(git, request.get("form", "text"), strict="strict" in request)
        last.keep(project, answer)
    output.write(answer.output)
    return answer.status
