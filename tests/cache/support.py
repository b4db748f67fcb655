"""Runs a check as the command line does, but in this process, where a test can set the date and count the parses."""

import os
from contextlib import chdir, redirect_stderr, redirect_stdout
from io import StringIO
from unittest.mock import patch

from rally_lint.cli import app
from rally_lint.errors import RallyError
from rally_lint.lint import workers as worker_pool
from rally_lint.ops import gate as gating
from rally_lint.ops.check import CheckOptions, check
from rally_lint.ops.project import open_project

RESULTS = ".rally-lint-cache/results"


def outcome(repo, *paths, no_cache=False, staged=False, gate=False, workers=1, base=None, **options):
    project = open_project(repo.root, staged=staged, base=base)
    options = CheckOptions(use_cache=not no_cache, use_workers=True, **options)
    try:
        with patch.object(worker_pool, "available", lambda: workers):
            if gate:
                report = gating.gate(project, options)
            else:
                report = check(project, [repo.root / path for path in paths], options)
    except RallyError as error:
        return str(error)
    # Fixes and excerpts are left out of a finding's equality.
    return report, [(found.fix, found.excerpt, found.fingerprint) for found in report.diagnostics]


def printed(repo, *arguments):
    with chdir(repo.root), redirect_stdout(StringIO()) as text, redirect_stderr(text):
        return app.run(["check", *arguments]), text.getvalue()


def rules(repo, *paths, **options):
    return [found.rule for found in outcome(repo, *paths, **options)[0].diagnostics]


def edit_unseen(repo, path, old, new):
    """In place, and with the size and the modification time as they were."""
    assert len(old) == len(new)
    before = os.stat(repo.root / path)
    repo.write(path, repo.read(path).replace(old, new, 1))
    os.utime(repo.root / path, ns=(before.st_atime_ns, before.st_mtime_ns))
