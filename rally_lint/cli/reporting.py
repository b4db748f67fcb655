"""The options and output that `check` and `gate` share."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from rally_lint.cli import output
from rally_lint.diagnostic import Report
from rally_lint.report import github, text
from rally_lint.settings import PROFILES

FORMATS = ("text", "concise", "json", "github", "sarif", "gitlab", "junit")


def _rule_names(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> list[str]:
    return [name for value in values for name in value.replace(",", " ").split()]


_OPTIONS = (
    click.option("--base", metavar="REV", help="Judge history from the merge base of HEAD and REV."),
    click.option("--staged", is_flag=True, help="Check git's index, and not the working tree."),
    click.option("--profile", type=click.Choice(PROFILES), help="Override the configured profile."),
    click.option("--select", metavar="RULES", multiple=True, callback=_rule_names, help="Run only these rules."),
    click.option("--ignore", metavar="RULES", multiple=True, callback=_rule_names, help="Leave these rules out."),
    click.option("--no-baseline", is_flag=True, help="Show the findings that the baseline hides too."),
    click.option("--strict", is_flag=True, help="Exit with 1 on warnings too."),
    click.option("--format", "form", type=click.Choice(FORMATS), default="text", show_default=True),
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


def _rendered(report: Report, form: str, *, strict: bool, colour: bool) -> str:
    if form in ("text", "concise"):
        shown = (text.render_text if form == "text" else text.render_concise)(report, colour=colour)
        return github.without_commands(shown) if os.environ.get("GITHUB_ACTIONS") else shown
    if form == "github":
        return github.render_github(report)
    if form == "json":
        from rally_lint.report.json_report import render_json

        return render_json(report)
    from rally_lint.report import services

    if form == "junit":
        return services.render_junit(report, strict=strict)
    return services.render_sarif(report) if form == "sarif" else services.render_gitlab(report)


def finish(report: Report, form: str, destination: Path | None, *, strict: bool) -> int:
    """Write the report wherever it goes, and give the exit code."""
    if destination:
        destination.parent.mkdir(parents=True, exist_ok=True)
        destination.write_bytes(_rendered(report, form, strict=strict, colour=False).encode())
    output.write(_rendered(report, "text" if destination else form, strict=strict, colour=output.wants_colour()))
    if (summary := os.environ.get("GITHUB_STEP_SUMMARY")) and (form == "github" or os.access(summary, os.W_OK)):
        with open(summary, "a", encoding="utf-8") as file:
            file.write(github.render_summary(report))
    return int(report.failed(strict=strict))
