"""What a schema says about reading a document: its headings, labels and values."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rally_lint.kinds.heading import HeadingForm
from rally_lint.resources import Schema
from rally_lint.text.spelling import label_key, words

Aliases = Mapping[str, Sequence[str]]
LABELLED_ROLES = ("field", "text", "section")
_ALWAYS = ("allOf",)
_SOMETIMES = ("anyOf", "oneOf", "then", "else")


@dataclass(frozen=True, eq=False)
class Part:
    """One property of a schema."""

    name: str
    schema: Schema
    root: Schema
    extra_aliases: Aliases

    @cached_property
    def role(self) -> str:
        """`field` (one line), `text` (a field that may run on), `section`, `heading`, `body` or `phrase`."""
        return str(self.schema.get("x-rally-part", "text"))

    @property
    def aliases(self) -> list[str]:
        extra = [names for name, names in self.extra_aliases.items() if label_key(name) == label_key(self.name)]
        return [*self.schema.get("x-rally-aliases", []), *(alias for names in extra for alias in names)]

    @property
    def description(self) -> str:
        return str(self.schema.get("description", ""))

    @cached_property
    def format(self) -> str | None:
        return self.schema.get("format") or self._items.get("format")

    @cached_property
    def layout(self) -> str | None:
        """How an array of objects is written: `headings`, `items` or `table`."""
        return self.schema.get("x-rally-layout", "headings") if "properties" in self._items else None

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
        return {tuple(words(spelt)): value for value in allowed for spelt in [*synonyms.get(value, []), value]}

    @cached_property
    def _items(self) -> Schema:
        return resolved(self.schema.get("items"), self.root)

    def flag(self, name: str) -> bool:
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
            forms = schema.get("x-rally-heading", [])
            for form in [forms] if isinstance(forms, str) else forms:
                self.headings.append(HeadingForm(**form) if isinstance(form, dict) else HeadingForm(form))
            for branch, conditional in _branches(schema, root):
                self._gather(branch, root, aliases)
                (self.sometimes_required if conditional else self.required).update(branch.get("required", []))

    def _gather(self, branch: Schema, root: Schema, aliases: Aliases) -> None:
        properties = branch.get("properties", {})
        properties = properties | {name: {} for name in branch.get("required", []) if name not in properties}
        for name, schema in properties.items():
            known = self.parts[name].schema if name in self.parts else {}
            self.parts[name] = Part(name, resolved(schema, root) | known, root, aliases)

    @cached_property
    def by_label(self) -> dict[str, Part]:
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
        key = f"x-rally-{name}"
        return next((schema[key] for schema, _ in reversed(self.schemas) if key in schema), default)


def resolved(schema: object, root: Schema) -> Schema:
    """A schema with its local `$ref` folded in."""
    if not isinstance(schema, dict):
        return {}
    target: Any = root
    reference = schema.get("$ref")
    if not isinstance(reference, str) or not reference.startswith("#/"):
        return schema
    for key in reference[2:].split("/"):
        target = target.get(key.replace("~1", "/").replace("~0", "~")) if isinstance(target, dict) else None
    return resolved(target, root) | {key: value for key, value in schema.items() if key != "$ref"}


def _branches(schema: object, root: Schema, conditional: bool = False) -> Iterator[tuple[Schema, bool]]:
    here = resolved(schema, root)
    yield here, conditional
    for keyword in (*_ALWAYS, *_SOMETIMES):
        inner = here.get(keyword, [])
        for branch in inner if isinstance(inner, list) else [inner]:
            yield from _branches(branch, root, conditional or keyword in ("then", "else"))
