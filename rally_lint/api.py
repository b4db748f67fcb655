"""The Python API. Import these names from `rally_lint`."""

import os
from collections.abc import Iterable
from pathlib import Path

from rally_lint import engine
from rally_lint.context import Context
from rally_lint.errors import RallyError
from rally_lint.lint.run import LintRun, Options
from rally_lint.parse.file import parse
from rally_lint.project.clock import utc_today
from rally_lint.project.project import Project
from rally_lint.results import Diagnostic, Report
from rally_lint.settings import Settings
from rally_lint.text.source import Source

__all__ = ["Diagnostic", "RallyError", "Report", "lint_paths", "lint_text"]

StrPath = str | os.PathLike[str]


def lint_text(
    text: str,
    path: StrPath = "document.md",
    *,
    kind: str | None = None,
    profile: str | None = None,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
) -> list[Diagnostic]:
    """Check text as if it were the file at `path`, from a repository's root.

    Nothing is read from the disk, so the default settings apply, and rules that need history or other files are silent.
    Raises `RallyError` for an unknown kind, profile or rule, and for text that is too large or complex to check.
    """
    options = Options(kind=kind, profile=profile, select=_names(select), ignore=_names(ignore))
    settings = options.applied_to(Settings())
    parsed = parse(Source(Path(path).as_posix(), text), settings.catalog, options.forced_kind(settings))
    if parsed.unreadable and not parsed.is_protocol:
        raise RallyError(f"The text was not checked, because {parsed.unreadable.reason}.")
    return engine.lint(parsed, settings, Context(today=utc_today()))


def lint_paths(
    paths: StrPath | Iterable[StrPath] = (),
    *,
    base: str | None = None,
    kind: str | None = None,
    profile: str | None = None,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
) -> Report:
    """Check files and folders of one project, as `rally-lint check` does; with none, the current project.

    Raises `RallyError` where the command would exit with 2.
    """
    named = [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]
    options = Options(kind=kind, profile=profile, select=_names(select), ignore=_names(ignore), base=base)
    return LintRun(Project.around(named[0] if named else Path.cwd()), options).check(named)


def _names(rules: Iterable[str]) -> tuple[str, ...]:
    return (rules,) if isinstance(rules, str) else tuple(rules)
