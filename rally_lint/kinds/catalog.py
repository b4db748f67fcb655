"""The built-in kinds, and a team's additions to them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import NamedTuple

from rally_lint import layout
from rally_lint.kinds.heading import HeadingForm
from rally_lint.kinds.shape import Aliases, Shape
from rally_lint.resources import Schema, load_schema
from rally_lint.text import globs

RECORD_KINDS = (
    "task",
    "handoff",
    "review",
    "message",
    "task-start",
    "completion-report",
    "failure-report",
    "question",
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


@dataclass(frozen=True, eq=False)
class Kind:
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
        team = [(self.team_schema, self.team_schema)] if self.team_schema else []
        forms = [Shape([(root["$defs"][name], root), *team], self.aliases) for name in root.get("x-rally-forms", [])]
        return [*forms, self.shape]

    @cached_property
    def paths(self) -> tuple[str, ...]:
        return tuple(self.shape.annotation("paths", ()))

    @cached_property
    def is_data(self) -> bool:
        return bool(self.shape.annotation("syntax") == "data")

    @cached_property
    def is_whole_file(self) -> bool:
        """Whether one document fills the file, as against documents that each start at a heading."""
        return not self.is_data and (bool((self.builtin_schema or {}).get("x-rally-paths")) or not self.shape.headings)


class Title(NamedTuple):
    """A heading that can start a document."""

    kind: Kind
    shape: Shape
    form: HeadingForm
    found: re.Match[str]


class Catalog:
    def __init__(self, kinds: Iterable[Kind]) -> None:
        self.kinds = {kind.name: kind for kind in kinds}

    def __iter__(self) -> Iterator[Kind]:
        return iter(self.kinds.values())

    def __getitem__(self, name: str) -> Kind:
        return self.kinds[name]

    def extended(
        self, name: str, schema: Schema | None, paths: Iterable[str], aliases: Aliases, template: str | None
    ) -> "Catalog":
        kind = replace(
            self.kinds.get(name, Kind(name)),
            team_schema=schema,
            team_paths=tuple(paths),
            aliases=aliases,
            team_template=template,
        )
        return Catalog([*self, kind])

    def kind_at(self, path: str) -> Kind | None:
        """The kind that a path implies. A team's own kinds come first, then its paths for the protocol's."""
        for kind in self._with_team_paths:
            if self._team_claims(kind, path):
                return kind
        lowered = path.lower()
        if not (self._has_team_schema or ".ai/" in lowered or ".build-loop/" in lowered) or layout.is_readme(path):
            return None
        kinds, pattern = self._path_pattern
        found = pattern.fullmatch(path)
        return kinds[found.lastindex - 1] if found and found.lastindex else None

    @cached_property
    def _with_team_paths(self) -> list[Kind]:
        return sorted((kind for kind in self if kind.team_paths), key=lambda kind: kind.builtin_schema is not None)

    @staticmethod
    def _team_claims(kind: Kind, path: str) -> bool:
        return path in kind.team_paths or (globs.matches_any(kind.team_paths, path) and not layout.is_readme(path))

    @cached_property
    def _has_team_schema(self) -> bool:
        return any(kind.team_schema for kind in self)

    @cached_property
    def _path_pattern(self) -> tuple[list[Kind], re.Pattern[str]]:
        """A group for each kind in the list. A schema's own paths hold in any folder and any letter case."""
        pairs = [(kind, re.escape(path).replace(r"\*", "[^/]*")) for kind in self for path in kind.paths]
        pattern = "|".join(f"((?:.*/)?{path})" for _, path in pairs)
        return [kind for kind, _ in pairs], re.compile(pattern, re.IGNORECASE | re.DOTALL)

    @cached_property
    def _forms(self) -> list[tuple[Kind, Shape, HeadingForm]]:
        # A team's kinds come first, so that one can take over a heading.
        kinds = sorted((kind for kind in self if not kind.is_whole_file), key=lambda k: k.builtin_schema is not None)
        return [(kind, shape, form) for kind in kinds for shape in kind.shapes for form in shape.headings]

    @cached_property
    def keywords(self) -> frozenset[str]:
        return frozenset(form.keyword for _, _, form in self._forms)

    def title(self, heading: str) -> Title | None:
        lowered = heading.lower() if heading.isascii() and "\\" not in heading else None
        for kind, shape, form in self._forms:
            if found := (lowered is None or form.keyword in lowered) and form.match(heading):
                return Title(kind, shape, form, found)
        return None


def template_beside(schema_path: str) -> str:
    """Named so that discovery skips it."""
    return schema_path.removesuffix(".json") + "_TEMPLATE.md"


@cache
def builtin_catalog() -> Catalog:
    return Catalog(Kind(name, load_schema(name)) for name in BUILTIN_KINDS)
