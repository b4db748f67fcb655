"""Finds the template that `new` is asked for."""

from contextlib import suppress
from typing import NamedTuple

from rally_lint.authoring.filling import template_for
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.kinds.catalog import BUILTIN_KINDS, Kind
from rally_lint.project.project import Project
from rally_lint.templates import BLANK, templates_of
from rally_lint.text.wording import quote, suggestion

# These kinds have several templates, and none of their own name.
_USUAL_TEMPLATES = {"message": "direct", "agent-handoff": "nexus"}


class NewTemplate(NamedTuple):
    kind: Kind
    text: str
    suffix: str = ".md"

    @property
    def blanks(self) -> list[str]:
        return blanks_in(self.text)


def blanks_in(text: str) -> list[str]:
    return list(dict.fromkeys(BLANK.findall(text)))


def option_for(blank: str) -> str:
    return "--" + blank.lower().replace("_", "-")


def template_named(project: Project, name: str) -> NewTemplate:
    """`name` is a kind's, or a template's. A team's own template comes before ours."""
    catalog = project.configuration.catalog
    by_name = {template.name: template for kind in BUILTIN_KINDS for template in templates_of(kind)}
    built_in = by_name.get(_USUAL_TEMPLATES.get(name, name))
    if built_in:
        template = NewTemplate(catalog[built_in.kind], built_in.text, built_in.path.suffix)
    elif name in catalog.kinds:
        template = NewTemplate(catalog[name], template_for(catalog[name].shape, catalog[name].title))
    else:
        known = dict.fromkeys([*catalog.kinds, *by_name])
        raise RallyError(f"There is no template {quote(name)}. {suggestion(name, known)}")
    if template.kind.team_template:
        with suppress(FileNotFoundError, UnreadableError):
            return template._replace(text=project.tree.source(template.kind.team_template).text or template.text)
    return template
