"""`rally-lint new`."""

from pathlib import Path

import click

from rally_lint.cli import output
from rally_lint.cli.names import AS_HELP
from rally_lint.errors import RallyError
from rally_lint.ops.channel import root_of
from rally_lint.ops.new import NewDocument, NewRequest, blank_options, caller, new_document
from rally_lint.ops.plan import plan_and_apply
from rally_lint.ops.project import open_project
from rally_lint.text.wording import printable, shorten, suggestion


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("name", metavar="KIND")
@click.argument("arguments", metavar="[SUBJECT] [--BLANK VALUE]...", nargs=-1, type=click.UNPROCESSED)
@click.option("--thread", metavar="NAME", help="Append it to this thread, named or given by the path of its file.")
@click.option("--write", is_flag=True, help="Save it where its kind belongs.")
@click.option("--base", metavar="REV", help="List the files changed since the merge base with REV.")
@click.option("--as", "as_name", metavar="NAME", help=AS_HELP)
@click.option("--tool", help="Your tool, if the environment does not tell.")
@click.option("--workdir", type=click.Path(exists=True, file_okay=False), help="Write in this worktree, as yourself.")
def new(name: str, arguments: tuple[str, ...], thread: str | None, write: bool, **options: str | None) -> int:
    """Make a document from its template, and print it. With a SUBJECT, save it.

    Each {{BLANK}} is an option: {{READY_FOR_REVIEW}} is --ready-for-review. Repeat one for more list items.
    For a question or an answer, SUBJECT is its text. A handoff or a question goes to the branch's thread.
    """
    folder = Path(options["workdir"] or ".").resolve()
    project = open_project(folder, base=options["base"])
    argument, values = _values(arguments, blank_options(project, name))
    writer = caller(root_of(Path.cwd()), options["as_name"], options["tool"])
    request = NewRequest(
        template=name, values=values, folder=folder, thread=thread, save=write, argument=argument, caller=writer
    )
    if not (thread or write or argument):
        document = new_document(project, request)
        if not document.is_to_be_saved:
            output.write(document.text)
            for line in [*document.notes, *_error_lines(document)]:
                click.echo(printable(line), err=True)
            return int(bool(document.errors))
    document = plan_and_apply(project, lambda: new_document(project, request))
    if document.errors:
        output.say("Nothing was written.", *_error_lines(document))
        return 1
    said = f"Wrote {document.drafts[0].path}."
    if document.unfilled:
        said += f" Fill in its blanks, which these options would have done: {' '.join(document.unfilled)}"
    output.say(said, *document.notes)
    return 0


def _values(arguments: tuple[str, ...], blank_of: dict[str, str]) -> tuple[str | None, dict[str, list[str]]]:
    """The subject, and the blanks' values. Click cannot read these, since each template has its own options."""
    subject = None
    values: dict[str, list[str]] = {}
    words = iter(arguments)
    for word in words:
        # After an option, a bare word may be the rest of a value that was not quoted.
        if subject is None and not word.startswith("--") and (" " in word or values.keys() <= {"SUBJECT"}):
            subject = word
            continue
        option, equals, value = word.partition("=")
        if option not in blank_of:
            remedy = suggestion(option, blank_of) if blank_of else ""
            raise RallyError(f"This template has no blank for `{shorten(option, 60)}`. {remedy}")
        if not equals:
            value = next(words, "")
        if not value.strip():
            raise RallyError(f"`{option}` needs a value.")
        values.setdefault(blank_of[option], []).append(value)
    return subject, values


def _error_lines(document: NewDocument) -> list[str]:
    return [f"{found.rule}: {found.message}. {found.help}" for found in document.errors]
