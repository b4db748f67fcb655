"""Drafts a team's own kind, with its schema, template and configuration, from files that it already has."""

import json
import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from rally_lint.authoring import config_text
from rally_lint.authoring.filling import template_for
from rally_lint.authoring.inference import infer
from rally_lint.disk.editing import Draft
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.kinds.catalog import Kind, template_beside
from rally_lint.ops.plan import Plan
from rally_lint.project.config import config_table
from rally_lint.project.project import Project
from rally_lint.resources import Schema
from rally_lint.results import Part
from rally_lint.text import globs
from rally_lint.text.wording import printable


@dataclass(frozen=True, kw_only=True)
class InferredKind(Plan):
    name: str
    # For each file, the text that is added to it.
    additions: Mapping[str, str]
    # A file that is in the way of the schema or the template. Then the plan has no drafts.
    taken: str | None


def infer_kind(project: Project, files: Sequence[Path], name: str | None = None) -> InferredKind:
    project.require(Part.REPOSITORY, Part.CONFIGURATION)
    paths = [project.relative(file) for file in files]
    name = name or _name_from(paths[0])
    if not re.fullmatch(r"[a-z][a-z0-9-]*", name) or name in project.settings.catalog.kinds:
        raise RallyError(
            f"`{printable(name)}` is taken, or is not lower-case letters, digits and hyphens. Pass another `--name`."
        )
    notes = [
        f"These files are now read as `{old}`. As `{name}`, they no longer get the rules of `{old}`."
        for old in _present_kinds(project, paths)
    ]
    schema, schema_path = _schema(project, name, paths), f"schemas/{name}.json"
    new_files = {
        schema_path: json.dumps(schema, indent=2, ensure_ascii=False) + "\n",
        template_beside(schema_path): template_for(Kind(name, team_schema=schema).shape, "{{TITLE}}"),
    }
    config = Draft(project.root, config_table(project.tree.read_optional).file)
    table = {"paths": _patterns(project, paths), "schema": schema_path}
    config.replace_text(config_text.with_kind(config.source.text, config.path, name, table))
    drafts = [Draft(project.root, path) for path in new_files]
    taken = next((draft.path for draft in drafts if draft.original is not None), None)
    for draft in drafts:
        draft.replace_text(new_files[draft.path])
    return InferredKind(
        drafts=() if taken else [*drafts, config],
        notes=notes,
        name=name,
        additions=new_files | {config.path: config_text.with_kind("", config.path, name, table)},
        taken=taken,
    )


def _name_from(path: str) -> str:
    folder = posixpath.basename(posixpath.dirname(path))
    return "our-" + (re.sub(r"[^a-z0-9]+", "-", folder.lower()).strip("-") or "document")


def _present_kinds(project: Project, paths: list[str]) -> list[str]:
    """The built-in kinds that the files would lose. Raises `RallyError` if they would lose more."""
    for path in paths:
        if project.layout.classify(path).protection:
            raise RallyError(f"History protects {printable(path)}, and would not as another kind. Leave it out.")
    kinds = dict.fromkeys(filter(None, map(project.settings.catalog.kind_at, paths)))
    for kind in kinds:
        if kind.builtin_schema is None:
            raise RallyError(
                f"Some of these files are already your kind `{kind.name}`. Edit its schema, or remove it first."
            )
    return [kind.name for kind in kinds]


def _schema(project: Project, name: str, paths: list[str]) -> Schema:
    try:
        schema = infer(name, [project.tree.source(path) for path in paths])
    except UnreadableError as error:
        raise RallyError(f"A file was not read, because {error.reason}. {error.remedy}") from None
    if not schema["properties"]:
        raise RallyError("These files share no field or section. Name files of one kind.")
    return schema


def _patterns(project: Project, paths: list[str]) -> list[str]:
    """A whole folder, if every document in it was given. The root and the protocol's home hold other things too."""
    layout, patterns = project.layout, []
    for folder in dict.fromkeys(map(posixpath.dirname, paths)):
        pattern = posixpath.join(folder, "*.md")
        others = [path for path in layout.checked_files if path not in paths and globs.compiled(pattern).matches(path)]
        has_no_others = all(posixpath.basename(path).lower() == "readme.md" for path in others)
        if has_no_others and f"{folder}/" not in ("/", layout.home()):
            patterns.append(pattern)
        else:
            patterns += [path for path in paths if posixpath.dirname(path) == folder]
    return patterns
