"""`rally-lint schema`."""

import json
import posixpath
import re
from pathlib import Path

import click

from rally_lint.authoring.filling import template_for
from rally_lint.authoring.inference import infer
from rally_lint.cli import output
from rally_lint.disk.editing import Draft
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.kinds.catalog import Kind, template_beside
from rally_lint.ops.project import open_project
from rally_lint.own_files import PYPROJECT
from rally_lint.project.config import config_table
from rally_lint.project.project import Project
from rally_lint.results import Part
from rally_lint.text import globs
from rally_lint.text.splice import paragraph_at
from rally_lint.text.wording import printable


@click.group()
def schema() -> None:
    """Work with a team's own kinds."""


def _patterns(project: Project, paths: list[str]) -> list[str]:
    """A whole folder, if every document in it was given."""
    patterns = []
    for folder in dict.fromkeys(map(posixpath.dirname, paths)):
        pattern = posixpath.join(folder, "*.md")
        others = [
            path for path in project.layout.checked_files if path not in paths and globs.compiled(pattern).matches(path)
        ]
        is_whole = folder not in ("", ".ai") and all(posixpath.basename(path).lower() == "readme.md" for path in others)
        patterns += [pattern] if is_whole else [path for path in paths if posixpath.dirname(path) == folder]
    return patterns


@schema.command("infer")
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--name", help="The kind's name. By default, made from the files' folder.")
@click.option(
    "--write", is_flag=True, help="Save the schema and template in schemas/, and add the kind to the configuration."
)
def infer_kind(files: tuple[Path, ...], name: str | None, write: bool) -> None:
    """Draft a kind, and its template, from what FILES have in common."""
    project = open_project(files[0]).require(Part.REPOSITORY, Part.CONFIGURATION)
    paths = [project.relative(file) for file in files]
    name = name or "our-" + (
        re.sub(r"[^a-z0-9]+", "-", posixpath.dirname(paths[0]).rpartition("/")[2].lower()).strip("-") or "document"
    )
    if not re.fullmatch(r"[a-z][a-z0-9-]*", name) or name in project.settings.catalog.kinds:
        raise RallyError(
            f"`{printable(name)}` is taken, or is not lower-case letters, digits and hyphens. Pass another `--name`."
        )
    if guarded := next((path for path in paths if project.settings.layout.classify(path).protection), None):
        raise RallyError(f"History protects {printable(guarded)}, and would not as another kind. Leave it out.")
    present = {kind.name: kind for path in paths if (kind := project.settings.catalog.kind_at(path))}
    if own := next((kind.name for kind in present.values() if kind.builtin_schema is None), None):
        raise RallyError(f"Some of these files are already your kind `{own}`. Edit its schema, or remove it first.")
    notices = [
        f"These files are now read as `{old}`. As `{name}`, they no longer get the rules of `{old}`." for old in present
    ]
    try:
        drafted = infer(name, [project.tree.source(path) for path in paths])
    except UnreadableError as error:
        raise RallyError(f"A file was not read, because {error.reason}. {error.remedy}") from None
    if not drafted["properties"]:
        raise RallyError("These files share no field or section. Name files of one kind.")
    config, schema_path = config_table(project.tree.read_optional)[0], f"schemas/{name}.json"
    table = f"[{'tool.rally-lint.' * (config == PYPROJECT)}kinds.{name}]"
    texts = {
        schema_path: json.dumps(drafted, indent=2, ensure_ascii=False) + "\n",
        template_beside(schema_path): template_for(Kind(name, team_schema=drafted).shape, "{{TITLE}}"),
        config: (
            f'{table}\npaths = {json.dumps(_patterns(project, paths), ensure_ascii=False)}\nschema = "{schema_path}"\n'
        ),
    }
    if not write:
        output.say(
            *(line for path, text in texts.items() for line in (f"==> {path} <==", *text.splitlines(), "")),
            *notices,
            "`--write` saves these.",
        )
        return
    drafts = [Draft(project.root, path) for path in texts]
    if taken := next((draft.path for draft in drafts[:2] if draft.original is not None), None):
        raise RallyError(f"{taken} exists, so nothing was written. Pass another `--name`.")
    for draft in drafts:
        draft.apply([paragraph_at(draft.source.text, len(draft.source.text), texts[draft.path])])
        draft.save()
    output.say(f"Wrote {', '.join(texts)}. `rally-lint new {name}` uses the template.", *notices)
