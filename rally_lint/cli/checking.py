"""What `check` does, once its command line has been read."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

from rally_lint import layout
from rally_lint.cli import output, reporting
from rally_lint.cli.progress import Progress
from rally_lint.disk.git import Git
from rally_lint.lint import workers
from rally_lint.lint.cache import Cache
from rally_lint.lint.last_run import Answer
from rally_lint.lint.run import LintRun, Options
from rally_lint.project.project import Project
from rally_lint.results import Report
from rally_lint.text import limits

STDIN = "-"


def open_project(near: Path, *, staged: bool, no_cache: bool) -> Project:
    if staged:
        from rally_lint.project.staged import StagedProject

        project: Project = StagedProject.around(near)
    else:
        project = Project.around(near)
        project.start_listing()
    project.cache = Cache(None if no_cache else project.root)
    return project


def session_for(project: Project, options: Options, progress: Progress) -> LintRun:
    session = LintRun(project, options)
    session.workers, session.progress = workers.available(), progress
    return session


def checked(project: Project, options: Options, named: list[Path]) -> tuple[LintRun, Report]:
    with Progress("files") as progress:
        session = session_for(project, options, progress)
        return session, session.check(named)


def whole_project(git: Git, form: str, *, strict: bool) -> tuple[Project, Answer]:
    git.start_listing()
    project = Project(git.root, git)
    project.cache = Cache(git.root)
    report = checked(project, Options(), [])[1]
    shown = reporting.rendered(report, form, strict=strict, colour=output.wants_colour())
    return project, Answer(shown, int(report.failed(strict=strict)))


def run_check(
    paths: tuple[str, ...],
    *,
    stdin_path: Path | None = None,
    fix: bool = False,
    diff: bool = False,
    unsafe_fixes: bool = False,
    watch: bool = False,
    staged: bool = False,
    strict: bool = False,
    no_cache: bool = False,
    form: str = "text",
    destination: Path | None = None,
    **chosen: Any,
) -> int:
    options = Options(**chosen)
    named = [Path(path) for path in paths if path != STDIN] + ([stdin_path] if stdin_path else [])
    # What the cache knows of a file holds for the kind that its path gives it.
    opened = partial(
        open_project, named[0] if named else Path.cwd(), staged=staged, no_cache=no_cache or bool(options.kind)
    )
    finish = partial(reporting.finish, form=form, destination=destination, strict=strict)
    if watch:
        from rally_lint.cli.rechecking import keep_checking

        return keep_checking(opened, options, named, finish)
    project = opened()
    if stdin_path:
        project.unsaved[project.relative(stdin_path)] = sys.stdin.buffer.read(limits.MAX_BYTES + 1)
    session, report = checked(project, options, named)
    if options.write_baseline:
        print(f"Wrote {layout.BASELINE}.", file=sys.stderr)
    if fix or diff:
        from rally_lint.cli import fixing
        from rally_lint.ops.fix import fixed_drafts

        drafts = fixed_drafts(session, report, unsafe=unsafe_fixes)
        if diff:
            return fixing.show(drafts)
        if stdin_path:
            return fixing.to_standard_output(session, project.relative(stdin_path), drafts, strict=strict)
        if fixing.save(drafts):
            report = checked(project.afresh(), options, named)[1]
    return finish(report)
