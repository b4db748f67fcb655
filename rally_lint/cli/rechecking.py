"""`check --watch`. It runs the cached check over and over, so it misses nothing that a check depends on."""

import sys
import time
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from rally_lint.cli import output
from rally_lint.cli.app import fail
from rally_lint.cli.checking import checked
from rally_lint.disk.git import Git
from rally_lint.errors import RallyError
from rally_lint.lint.run import Options
from rally_lint.project.project import Project
from rally_lint.results import Report

_SHORTEST_PAUSE = 0.4
# An idle watch takes a tenth of a core, however large the project.
_PAUSE_PER_CHECK = 9


def keep_checking(
    opened: Callable[[], Project], options: Options, named: list[Path], show: Callable[[Report], int]
) -> int:
    """Until Ctrl-C, or until the output's reader has gone. A fault at the start ends it, and a later one does not."""
    project = opened()
    last: object = None
    idle_cost = 0.0
    while True:
        started, outcome = time.monotonic(), Report(diagnostics=(), files=0, documents=0)
        trouble: RallyError | OSError | None = None
        try:
            if project.git is None and Git.find(project.root):
                project = opened()
            session, outcome = checked(project, options, named)
            now: object = (outcome, session.siblings.files.contents())
        except (RallyError, OSError) as error:
            if last is None:
                raise
            now, trouble = str(error), error
        if now == last:
            idle_cost = min(took := time.monotonic() - started, idle_cost * 2 or took)
        else:
            output.clear_screen()
            fail(trouble) if trouble else show(outcome)
            print(f"{datetime.now():%H:%M:%S} Watching for changes. Ctrl-C stops.", file=sys.stderr, flush=True)
        last, project = now, project.afresh()
        if not output.wait(max(_SHORTEST_PAUSE, idle_cost * _PAUSE_PER_CHECK)):
            return 0
