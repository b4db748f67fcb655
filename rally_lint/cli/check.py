"""`rally-lint check`."""

import sys
from pathlib import Path
from typing import Any

import click

from rally_lint import limits
from rally_lint.cli import output
from rally_lint.errors import RallyError
from rally_lint.report.json_report import render_json
from rally_lint.report.text import render_concise, render_text
from rally_lint.settings import PROFILES
from rally_lint.workspace.project import Project
from rally_lint.workspace.session import Options, Session

_STDIN = "-"
_STDIN_NAME = "stdin.md"


def _rule_names(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> list[str]:
    return [name for value in values for name in value.replace(",", " ").split()]


@click.command()
@click.argument("paths", nargs=-1)
@click.option("--stdin-filename", metavar="PATH", help="The file that standard input (-) stands for.")
@click.option("--kind", metavar="KIND", help="Read the named files as this kind.")
@click.option("--profile", type=click.Choice(PROFILES), help="Override the configured profile.")
@click.option("--select", metavar="RULES", multiple=True, callback=_rule_names, help="Run only these rules.")
@click.option("--ignore", metavar="RULES", multiple=True, callback=_rule_names, help="Leave these rules out.")
@click.option("--base", metavar="REV", help="Judge history from the merge base of HEAD and REV.")
@click.option("--strict", is_flag=True, help="Exit with 1 on warnings too.")
@click.option("--format", "form", type=click.Choice(["text", "concise", "json"]), default="text", show_default=True)
def check(paths: tuple[str, ...], stdin_filename: str | None, strict: bool, form: str, **options: Any) -> int:
    """Check protocol documents: PATHS, or else the whole repository.

    Exits with 0 if there are no errors, 1 if there are, and 2 if it could not run.
    """
    if options["kind"] and not (paths or stdin_filename):
        raise RallyError("`--kind` needs the files to read as that kind. Name them.")
    reads_stdin = _STDIN in paths or (stdin_filename is not None and not paths)
    if stdin_filename is not None and not reads_stdin:
        raise RallyError("`--stdin-filename` names standard input, so add `-` to the paths.")
    stdin_path = Path(stdin_filename or _STDIN_NAME)
    named = [Path(path) for path in paths if path != _STDIN] + [stdin_path] * reads_stdin
    project = Project.around(named[0] if named else Path.cwd())
    if reads_stdin:
        project.unsaved[project.relative(stdin_path)] = sys.stdin.buffer.read(limits.MAX_BYTES + 1)
    report = Session(project, Options(**options)).check(named)
    render = render_text if form == "text" else render_concise
    output.write(render_json(report) if form == "json" else render(report, colour=output.wants_colour()))
    return int(report.failed(strict=strict))
