"""What a schema says about reading a document: its headings, labels and values."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from rally_lint.kinds.heading import HeadingForm
from rally_lint.resources import Schema
from rally_lint.text.spelling import label_key, words

Aliases = Mapping[str, Sequence[str]]
LABELLED_ROLES = ("field", "text", "section")
_BRANCH_KEYWORDS = ("allOf", "anyOf", "oneOf", "then", "else")


class Part:
    """One property of a schema: a field or section of a document. `root` is the whole schema, for `$ref`."""

    def __init__(self, name: str, schema: Schema, root: Schema, extra_aliases: Aliases) -> None:
        self.name = name
        self.schema = schema
        self.root = root
        self.extra_aliases = extra_aliases

    @cached_property
    def role(self) -> str:
        """`field` (one line), `text` (a field that may run on), `section`, `heading`, `body` or `phrase`."""
        return str(self.schema.get("x-rally-part", "text"))

    @property
    def aliases(self) -> list[str]:
        """Other labels for it: the schema's, then the team's."""
        aliases = list(self.schema.get("x-rally-aliases", []))
        for name, extra in self.extra_aliases.items():
            if label_key(name) == label_key(self.name):
                aliases += extra
        return aliases

    @property
    def description(self) -> str:
        return str(self.schema.get("description", ""))

    @cached_property
    def format(self) -> str | None:
        """The format of the value, or of each of its items."""
        own_format: str | None = self.schema.get("format")
        if own_format:
            return own_format
        return self._items.get("format")

    @cached_property
    def layout(self) -> str | None:
        """How an array of objects is written: `headings`, `items` or `table`."""
        if "properties" not in self._items:
            return None
        return str(self.schema.get("x-rally-layout", "headings"))

    @cached_property
    def shape(self) -> "Shape | None":
        """The shape of the value, or of each of its entries."""
        inner = self._items if self.layout else self.schema
        return Shape([(inner, self.root)], self.extra_aliases) if "properties" in inner else None

    @cached_property
    def meanings(self) -> dict[tuple[str, ...], str]:
        """The words of each accepted spelling, with the allowed value that it means."""
        synonyms = self.schema.get("x-rally-synonyms", {})
        allowed = [value for value in self.schema.get("enum", []) if isinstance(value, str)]
        meanings = {}
        for value in allowed:
            for spelling in [*synonyms.get(value, []), value]:
                meanings[tuple(words(spelling))] = value
        return meanings

    @cached_property
    def _items(self) -> Schema:
        return resolved(self.schema.get("items"), self.root)

    def flag(self, name: str) -> bool:
        """Whether `x-rally-NAME` is set. schemas/annotations.json says what each flag means."""
        return bool(self.schema.get(f"x-rally-{name}"))


class Shape:
    """An object's parts, gathered from a built-in schema, a team's, or both. Each comes with its root, for `$ref`."""

    def __init__(self, schemas: Sequence[tuple[Schema, Schema]], aliases: Aliases) -> None:
        self.schemas = schemas
        self.parts: dict[str, Part] = {}
        self.required: set[str] = set()
        self.sometimes_required: set[str] = set()
        self.headings: list[HeadingForm] = []
        for schema, root in schemas:
            self.headings += _heading_forms(schema)
            for branch, is_conditional in _branches(schema, root):
                self._add_parts(branch, root, aliases)
                if is_conditional:
                    self.sometimes_required.update(branch.get("required", []))
                else:
                    self.required.update(branch.get("required", []))

    def _add_parts(self, branch: Schema, root: Schema, aliases: Aliases) -> None:
        properties = dict(branch.get("properties", {}))
        for name in branch.get("required", []):
            properties.setdefault(name, {})
        for name, schema in properties.items():
            # Where two schemas describe one part, the earlier one's keywords win.
            earlier = self.parts[name].schema if name in self.parts else {}
            self.parts[name] = Part(name, resolved(schema, root) | earlier, root, aliases)

    @cached_property
    def by_label(self) -> dict[str, Part]:
        """The parts by the `label_key` of each name and alias. A name wins over another part's alias."""
        labelled = [part for part in self.parts.values() if part.role in LABELLED_ROLES]
        by_alias = {label_key(alias): part for part in labelled for alias in part.aliases}
        return by_alias | {label_key(part.name): part for part in labelled}

    @cached_property
    def by_role(self) -> dict[str, list[Part]]:
        grouped: dict[str, list[Part]] = {}
        for part in self.parts.values():
            grouped.setdefault(part.role, []).append(part)
        return grouped

    def annotation(self, name: str, default: Any = None) -> Any:
        """The value of `x-rally-NAME`. A team's schema comes last, and wins."""
        key = f"x-rally-{name}"
        for schema, _ in reversed(self.schemas):
            if key in schema:
                return schema[key]
        return default


def _heading_forms(schema: Schema) -> list[HeadingForm]:
    forms = schema.get("x-rally-heading", [])
    if isinstance(forms, str):
        return [HeadingForm(forms)]
    return [HeadingForm(**form) if isinstance(form, dict) else HeadingForm(form) for form in forms]


def resolved(schema: object, root: Schema) -> Schema:
    """A schema with its local `$ref` folded in."""
    if not isinstance(schema, dict):
        return {}
    reference = schema.get("$ref")
    if not isinstance(reference, str) or not reference.startswith("#/"):
        return schema
    own_keywords = {key: value for key, value in schema.items() if key != "$ref"}
    return resolved(_target_of(reference, root), root) | own_keywords


def _target_of(reference: str, root: Schema) -> object:
    target: object = root
    for key in reference.removeprefix("#/").split("/"):
        if not isinstance(target, dict):
            return None
        # A JSON pointer writes `/` as `~1`, and `~` as `~0`.
        target = target.get(key.replace("~1", "/").replace("~0", "~"))
    return target


def _branches(schema: object, root: Schema, is_conditional: bool = False) -> Iterator[tuple[Schema, bool]]:
    """The schema and those that it combines, each with whether it applies only under an `if`."""
    here = resolved(schema, root)
    yield here, is_conditional
    for keyword in _BRANCH_KEYWORDS:
        branches = here.get(keyword, [])
        if not isinstance(branches, list):
            branches = [branches]
        for branch in branches:
            yield from _branches(branch, root, is_conditional or keyword in ("then", "else"))
