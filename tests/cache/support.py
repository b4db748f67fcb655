"""Runs a check as the command line does, but in this process, where a test can set the date and count the parses."""

import os
from contextlib import chdir, redirect_stderr, redirect_stdout
from io import StringIO

from rally_lint.cli.checking import open_project
from rally_lint.cli.names import plain_check
from rally_lint.cli.repeating import check_plainly
from rally_lint.errors import RallyError
from rally_lint.lint.run import LintRun, Options
from rally_lint.ops.gate import run_gate

RESULTS = ".rally-lint-cache/results"


def outcome(repo, *paths, no_cache=False, staged=False, gate=False, workers=1, **options):
    try:
        session = LintRun(open_project(repo.root, staged=staged, no_cache=no_cache), Options(**options))
        session.workers = workers
        report = run_gate(session) if gate else session.check([repo.root / path for path in paths])
    except RallyError as error:
        return str(error)
    # Fixes and excerpts are left out of a finding's equality.
    return report, [(found.fix, found.excerpt, found.fingerprint) for found in report.diagnostics]


def printed(repo, *arguments):
    with chdir(repo.root), redirect_stdout(StringIO()) as text, redirect_stderr(text):
        try:
            return check_plainly(plain_check(["check", *arguments])), text.getvalue()
        except RallyError as error:
            return 2, str(error)


def rules(repo, *paths, **options):
    return [found.rule for found in outcome(repo, *paths, **options)[0].diagnostics]


def edit_unseen(repo, path, old, new):
    """In place, and with the size and the modification time as they were."""
    assert len(old) == len(new)
    before = os.stat(repo.root / path)
    repo.write(path, repo.read(path).replace(old, new, 1))
    os.utime(repo.root / path, ns=(before.st_atime_ns, before.st_mtime_ns))
