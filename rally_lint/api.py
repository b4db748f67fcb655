"""The Python API. Import these names from `rally_lint`."""

import os
from collections.abc import Iterable
from pathlib import Path

from rally_lint.errors import RallyError
from rally_lint.ops.check import CheckOptions, check
from rally_lint.ops.check_text import check_text
from rally_lint.ops.project import open_project
from rally_lint.results import Diagnostic, Report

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
    options = CheckOptions(kind=kind, profile=profile, select=_names(select), ignore=_names(ignore))
    return list(check_text(None, Path(path).as_posix(), text, options).diagnostics)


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
    options = CheckOptions(kind=kind, profile=profile, select=_names(select), ignore=_names(ignore))
    return check(open_project(named[0] if named else Path.cwd(), base=base), named, options)


def _names(rules: Iterable[str]) -> tuple[str, ...]:
    return (rules,) if isinstance(rules, str) else tuple(rules)
