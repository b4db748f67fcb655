"""`check --watch`."""

import sys
from datetime import datetime
from pathlib import Path

from rally_lint.cli import output
from rally_lint.cli.options import Request
from rally_lint.errors import RallyError
from rally_lint.ops.check import check
from rally_lint.ops.project import Project
from rally_lint.project.watching import look_at

_PAUSE = 0.4


def keep_checking(project: Project, named: list[Path], request: Request) -> int:
    """Until Ctrl-C, or until the output's reader has gone. A problem at the start ends it, and a later one does not."""
    last: object = None
    while True:
        try:
            report = check(project, named, request.options)
            now: object = (report, look_at(project).documents)
            if now != last:
                output.clear_screen()
                request.reporter.show(report)
        except (RallyError, OSError) as error:
            if last is None:
                raise
            now = str(error)
            if now != last:
                output.clear_screen()
                output.show_error(error)
        if now != last:
            print(f"{datetime.now():%H:%M:%S} Watching for changes. Ctrl-C stops.", file=sys.stderr, flush=True)
        last, project = now, project.afresh()
        if not output.wait(_PAUSE):
            return 0
