"""`check --fix` and `check --diff`."""

import sys
from dataclasses import replace
from pathlib import Path

from rally_lint.cli import diffs
from rally_lint.cli.options import Request
from rally_lint.ops import fix as fixing
from rally_lint.ops.project import Project
from rally_lint.text.wording import printable


def show(project: Project, named: list[Path], request: Request, *, unsafe: bool) -> int:
    return diffs.show(fixing.fix(project, named, request.options, unsafe=unsafe))


def apply(project: Project, named: list[Path], request: Request, *, unsafe: bool) -> int:
    plan = fixing.fix(project, named, replace(request.options, write_baseline=False), unsafe=unsafe)
    if project.unsaved:
        # What came from standard input goes to standard output, and no file is written.
        fixed = {draft.path: draft.data for draft in plan.changes if draft.path in project.unsaved}
        project = project.with_unsaved(fixed)
        sys.stdout.buffer.writelines(project.unsaved.values())
        return request.reporter.exit_code(request.check(project, named[-1:]))
    for path, problem in fixing.save_fixes(plan).items():
        print(printable(f"Not fixed: {problem}" if problem else f"Fixed {path}."), file=sys.stderr)
    return request.reporter.show(request.check(project.afresh(), named))
