"""`rally-lint new`."""

from pathlib import Path

import click

from rally_lint.authoring.new import NewDocument, option_for
from rally_lint.cli import output
from rally_lint.disk.editing import Draft, editing
from rally_lint.errors import RallyError
from rally_lint.lint.options import CheckOptions
from rally_lint.lint.run import LintRun
from rally_lint.memory.files import memory_path
from rally_lint.ops.project import open_project
from rally_lint.results import Diagnostic, Part
from rally_lint.templates import BLANK
from rally_lint.text.splice import paragraph_at
from rally_lint.text.wording import printable, shorten, suggestion


def _values(arguments: tuple[str, ...], blanks: list[str]) -> dict[str, list[str]]:
    by_option = {option_for(blank): blank for blank in blanks}
    values: dict[str, list[str]] = {}
    words = iter(arguments)
    for word in words:
        option, equals, value = word.partition("=")
        if option not in by_option:
            raise RallyError(
                f"This template has no blank for `{shorten(option, 60)}`. "
                f"{suggestion(option, by_option) if by_option else ''}"
            )
        if not (value := value if equals else next(words, "")).strip():
            raise RallyError(f"`{option}` needs a value.")
        values.setdefault(by_option[option], []).append(value)
    return values


def _errors(findings: list[Diagnostic], blanks: list[str], text: str) -> list[str]:
    """Other than those about the template's own blanks, which are there to be filled in."""
    left = set(blanks) & set(BLANK.findall(text))
    return [
        f"{one.rule}: {one.message}. {one.help}"
        for one in findings
        if one.severity == "error"
        and not (left and (one.rule == "empty-document" or left.intersection(BLANK.findall(one.message))))
    ]


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("name", metavar="KIND")
@click.argument("arguments", metavar="[--BLANK VALUE]...", nargs=-1, type=click.UNPROCESSED)
@click.option("--thread", metavar="NAME", help="Append it to this thread in .ai/handoffs/.")
@click.option("--write", is_flag=True, help="Save it where its kind belongs.")
@click.option("--base", metavar="REV", help="List the files changed since the merge base with REV.")
def new(name: str, arguments: tuple[str, ...], thread: str | None, write: bool, base: str | None) -> int:
    """Make a document from its template, and print it.

    Each {{BLANK}} is an option: {{READY_FOR_REVIEW}} is --ready-for-review. Repeat one for more list items.
    """
    project = open_project(Path.cwd(), base=base).require(Part.REPOSITORY, Part.CONFIGURATION)
    session = LintRun(project, CheckOptions(no_baseline=True))
    document = NewDocument(
        session, name, thread, project.layout.classify(memory_path(project, Path.cwd())).project or ""
    )
    given = _values(arguments, document.blanks)
    text = document.text(given)
    left = " ".join(map(option_for, dict.fromkeys(BLANK.findall(text))))
    if not (thread or write):
        output.write(text)
        errors = _errors(document.lint_alone(text)[1], document.blanks, text)
        click.echo("".join(f"{printable(line)}\n" for line in errors), err=True, nl=False)
        return int(bool(errors))
    with editing(project.root):
        draft = Draft(project.root, document.path(given))
        if draft.original and not (thread or document.turns):
            raise RallyError(f"{draft.path} exists, and was left as it is.")
        first_line = draft.source.text.count("\n")
        draft.apply([paragraph_at(draft.source.text, len(draft.source.text), text)])
        findings = [one for one in session.lint_source(draft.source)[1] if one.line > first_line]
        if errors := _errors(findings, document.blanks, text):
            output.say("Nothing was written.", *errors)
            return 1
        draft.save()
    output.say(
        f"Wrote {draft.path}." + f" Fill in its blanks, which these options would have done: {left}" * bool(left)
    )
    return 0
