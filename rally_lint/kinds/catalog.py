"""The built-in kinds, and a team's additions to them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

from rally_lint.conventions import loader
from rally_lint.conventions.layout import Layout, default_layout
from rally_lint.kinds.heading import HeadingForm
from rally_lint.kinds.shape import Aliases, Shape
from rally_lint.resources import Schema, load_schema

RECORD_KINDS = (
    "task",
    "handoff",
    "review",
    "message",
    "task-start",
    "completion-report",
    "failure-report",
    "question",
    "answer",
    "agent-handoff",
    "ownership-map",
)
BUILTIN_KINDS = (
    "system",
    "current-task",
    "memory",
    "guide",
    "agent",
    "command",
    *RECORD_KINDS,
    "coord",
)


@dataclass(frozen=True, eq=False, repr=False)
class Kind:
    """A type of document, with its schemas."""

    name: str
    builtin_schema: Schema | None = None
    team_schema: Schema | None = None
    team_paths: tuple[str, ...] = ()
    aliases: Aliases = field(default_factory=dict)
    # Where the team's template is, if it has one.
    team_template: str | None = None

    @property
    def schemas(self) -> list[Schema]:
        return [schema for schema in (self.builtin_schema, self.team_schema) if schema is not None]

    @property
    def title(self) -> str:
        return str(self.schemas[0].get("title", self.name))

    @property
    def description(self) -> str:
        return str(self.schemas[0].get("description", ""))

    @cached_property
    def shape(self) -> Shape:
        return Shape([(schema, schema) for schema in self.schemas], self.aliases)

    @cached_property
    def shapes(self) -> list[Shape]:
        """The named forms of the kind, most specific first."""
        root = self.builtin_schema or {}
        team = [(schema, schema) for schema in self.schemas if schema is self.team_schema]
        forms = [Shape([(root["$defs"][name], root), *team], self.aliases) for name in root.get("x-rally-forms", [])]
        return [*forms, self.shape]

    @property
    def schema_paths(self) -> tuple[str, ...]:
        return tuple((self.team_schema or {}).get("x-rally-paths", ()))

    @property
    def paths(self) -> tuple[str, ...]:
        """Where its files are, apart from the configured `team_paths`."""
        return (*loader.usual_paths(self.name), *self.schema_paths)

    @cached_property
    def is_data(self) -> bool:
        return bool(self.shape.annotation("syntax") == "data")

    @cached_property
    def is_whole_file(self) -> bool:
        """Whether one document fills the file, as against documents that each start at a heading."""
        if self.builtin_schema is not None and self.name not in RECORD_KINDS:
            return True
        return not (self.is_data or self.shape.headings)


class Title(NamedTuple):
    """A heading that can start a document."""

    kind: Kind
    shape: Shape
    form: HeadingForm
    found: re.Match[str]


class Catalog:
    """The kinds that a project has, and the layout that says where their files are."""

    def __init__(self, kinds: Iterable[Kind], layout: Layout | None = None) -> None:
        self.kinds = {kind.name: kind for kind in kinds}
        self.layout = layout or default_layout()

    def __iter__(self) -> Iterator[Kind]:
        return iter(self.kinds.values())

    def __getitem__(self, name: str) -> Kind:
        return self.kinds[name]

    def kind_at(self, path: str) -> Kind | None:
        """The kind that a path implies."""
        return self.kinds.get(self.layout.classify(path).kind or "")

    @cached_property
    def _forms(self) -> list[tuple[Kind, Shape, HeadingForm]]:
        # A team's kinds come first, so that one can take over a heading.
        kinds = sorted((kind for kind in self if not kind.is_whole_file), key=lambda k: k.builtin_schema is not None)
        return [(kind, shape, form) for kind in kinds for shape in kind.shapes for form in shape.headings]

    @cached_property
    def keywords(self) -> frozenset[str]:
        return frozenset(form.keyword for _, _, form in self._forms)

    def title(self, heading: str) -> Title | None:
        # In plain text, looking for a form's keyword is much quicker than matching the form.
        is_plain = heading.isascii() and "\\" not in heading
        lowered = heading.lower()
        for kind, shape, form in self._forms:
            if is_plain and form.keyword not in lowered:
                continue
            if found := form.match(heading):
                return Title(kind, shape, form, found)
        return None


def template_beside(schema_path: str) -> str:
    """Named so that discovery skips it."""
    return schema_path.removesuffix(".json") + "_TEMPLATE.md"


@cache
def builtin_catalog() -> Catalog:
    return Catalog(Kind(name, load_schema(name)) for name in BUILTIN_KINDS)
