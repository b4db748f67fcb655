"""The options that `check` and `gate` share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from rally_lint.cli.request import Request
from rally_lint.report.formats import FORMATS
from rally_lint.settings import PROFILES

__all__ = ["Request", "run_options"]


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
