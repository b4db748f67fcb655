"""The options that `check` and `gate` share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import click

from rally_lint.cli.reporting import Reporter
from rally_lint.ops.check import CheckOptions
from rally_lint.ops.project import Project, open_project
from rally_lint.report.formats import FORMATS
from rally_lint.settings import PROFILES


class Request(NamedTuple):
    """What those options ask for: which state of the project, how to check it, and how to report."""

    staged: bool
    base: str | None
    options: CheckOptions
    reporter: Reporter

    @classmethod
    def from_options(
        cls,
        staged: bool,
        base: str | None,
        no_cache: bool,
        form: str,
        destination: Path | None,
        strict: bool,
        **rest: Any,
    ) -> "Request":
        options = CheckOptions(use_cache=not no_cache, use_workers=True, **rest)
        return cls(staged, base, options, Reporter(form, destination, strict))

    def open(self, start: Path) -> Project:
        return open_project(start, staged=self.staged, base=self.base)


def _rule_names(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> list[str]:
    return [name for value in values for name in value.replace(",", " ").split()]


_OPTIONS = (
    click.option("--base", metavar="REV", help="Judge history from the merge base of HEAD and REV."),
    click.option("--staged", is_flag=True, help="Check git's index, and not the working tree."),
    click.option("--profile", type=click.Choice(PROFILES), help="Override the configured profile."),
    click.option("--select", metavar="RULES", multiple=True, callback=_rule_names, help="Run only these rules."),
    click.option("--ignore", metavar="RULES", multiple=True, callback=_rule_names, help="Leave these rules out."),
    click.option("--no-baseline", is_flag=True, help="Show the findings that the baseline hides too."),
    click.option("--no-cache", is_flag=True, help="Neither read nor write the cache."),
    click.option("--strict", is_flag=True, help="Exit with 1 on warnings too."),
    click.option(
        "--format",
        "form",
        type=click.Choice(FORMATS),
        default="text",
        show_default=True,
        help="How to print the findings.",
    ),
    click.option(
        "--output",
        "destination",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Write the format to this file, and text to the terminal.",
    ),
)


def run_options(command: Callable[..., int]) -> Callable[..., int]:
    decorated: Any = command
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return command
