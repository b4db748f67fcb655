"""Validation keys. Documents that differ only in text which their schema ignores share a key, so one is validated."""

from collections.abc import Iterator
from typing import Any

from rally_lint.resources import Schema
from rally_lint.text.keys import key_of
from rally_lint.validation.validator import FORMATS

# Keywords that ask nothing about a string's characters. Any other is taken to.
_IGNORING_TEXT = {"$schema", "title", "description", "default", "type", "required"}
_HOLDING_SCHEMAS = {"items", "if", "then", "else", "not", "allOf", "anyOf", "oneOf"}
# For each schema: itself, its digest, and the names whose text it examines. Holding it keeps its `id` from reuse.
_by_schema: dict[int, tuple[Schema, str, set[str | None]]] = {}


def validation_key(data: object, schema: Schema, root: Schema) -> str:
    if id(schema) not in _by_schema:
        _by_schema[id(schema)] = (schema, key_of(schema, root), set(_examined_names(root, None)))
    _, schema_key, examined = _by_schema[id(schema)]
    if None in examined:
        return key_of(schema_key, data)
    return key_of(schema_key, _without_text(data, examined))


def _examined_names(schema: Any, name: str | None) -> Iterator[str | None]:
    """The properties whose text matters, at any depth. None stands for text that is under no known name."""
    if isinstance(schema, list):
        for inner in schema:
            yield from _examined_names(inner, name)
    if not isinstance(schema, dict):
        return
    for keyword, value in schema.items():
        if keyword == "properties":
            for property_name, inner in value.items():
                yield from _examined_names(inner, property_name)
        elif keyword == "$defs":
            yield from _examined_names(list(value.values()), None)
        elif keyword in _HOLDING_SCHEMAS:
            yield from _examined_names(value, name)
        elif not _ignores_text(keyword, value):
            yield name


def _ignores_text(keyword: str, value: Any) -> bool:
    if keyword == "$ref":
        # The definitions are read in their own right.
        return bool(value.rpartition("/")[0] == "#/$defs")
    return keyword in _IGNORING_TEXT or keyword.startswith("x-") or (keyword == "format" and value not in FORMATS)


def _without_text(data: object, examined: set[str | None]) -> object:
    """The data with every string emptied, except under the names that are examined."""
    if isinstance(data, dict):
        return {name: value if name in examined else _without_text(value, examined) for name, value in data.items()}
    if isinstance(data, list):
        return [_without_text(item, examined) for item in data]
    return "" if isinstance(data, str) else data
