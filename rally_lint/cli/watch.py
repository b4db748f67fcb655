"""`check --watch`."""

import sys
from contextlib import closing
from datetime import datetime
from pathlib import Path

from rally_lint.cli import output
from rally_lint.cli.options import Request
from rally_lint.errors import RallyError
from rally_lint.ops.check import check
from rally_lint.ops.project import Project
from rally_lint.ops.watch import Changed, Watcher, watch
from rally_lint.results import Report

_READER_CHECK_SECONDS = 0.4


def keep_checking(project: Project, named: list[Path], request: Request) -> int:
    """Until Ctrl-C, or until the output's reader has gone. A problem at the start ends it, and a later one does not."""
    with closing(watch(project)) as watcher:
        shown: Report | RallyError | OSError = check(project.afresh(), named, request.options)
        _show(shown, request)
        while changes := _next_changes(watcher):
            outcome = _outcome(project.afresh(), named, request)
            # A saved document gets an answer even if it is the same one, so that the user sees that it was checked.
            if Changed.DOCUMENTS in changes or not _is_same(outcome, shown):
                _show(outcome, request)
                shown = outcome
    return 0


def _next_changes(watcher: Watcher) -> frozenset[Changed]:
    """Empty once the reader has gone."""
    while output.wait(0):
        if changes := watcher.wait(_READER_CHECK_SECONDS):
            return changes
    return frozenset()


def _outcome(project: Project, named: list[Path], request: Request) -> Report | RallyError | OSError:
    try:
        return check(project, named, request.options)
    except (RallyError, OSError) as error:
        return error


def _is_same(one: Report | Exception, other: Report | Exception) -> bool:
    if isinstance(one, Exception) and isinstance(other, Exception):
        return str(one) == str(other)
    return one == other


def _show(outcome: Report | RallyError | OSError, request: Request) -> None:
    output.clear_screen()
    if isinstance(outcome, Report):
        request.reporter.show(outcome)
    else:
        output.show_error(outcome)
    print(f"{datetime.now():%H:%M:%S} Watching for changes. Ctrl-C stops.", file=sys.stderr, flush=True)
