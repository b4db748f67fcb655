"""`rally-lint schema`."""

from pathlib import Path

import click

from rally_lint.cli import output, wildcards
from rally_lint.errors import RallyError
from rally_lint.ops.infer_kind import infer_kind
from rally_lint.ops.plan import apply
from rally_lint.ops.project import open_project


def _existing_files(context: click.Context, argument: click.Parameter, paths: tuple[str, ...]) -> tuple[Path, ...]:
    file = click.Path(exists=True, dir_okay=False)
    paths = wildcards.expanded(paths)
    return tuple(Path(str(file.convert(path, argument, context))) for path in paths)


@click.group()
def schema() -> None:
    """Work with a team's own kinds."""


@schema.command()
@click.argument("files", nargs=-1, required=True, callback=_existing_files)
@click.option("--name", help="The kind's name. By default, made from the files' folder.")
@click.option(
    "--write", is_flag=True, help="Save the schema and template in schemas/, and add the kind to the configuration."
)
def infer(files: tuple[Path, ...], name: str | None, write: bool) -> None:
    """Draft a kind, and its template, from what FILES have in common."""
    project = open_project(files[0])
    kind = infer_kind(project, files, name)
    if not write:
        for path, text in kind.additions.items():
            output.say(f"==> {path} <==", *text.splitlines(), "")
        output.say(*kind.notes, "`--write` saves these.")
        return
    if kind.taken:
        raise RallyError(f"{kind.taken} exists, so nothing was written. Pass another `--name`.")
    apply(project, kind)
    output.say(f"Wrote {', '.join(kind.additions)}. `rally-lint new {kind.name}` uses the template.", *kind.notes)
