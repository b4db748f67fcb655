"""Tells that two documents differ only in text which their schema does not look at, so that one verdict serves both."""

from collections.abc import Iterator
from typing import Any

from rally_lint.resources import Schema
from rally_lint.text.keys import key_of
from rally_lint.validation.validator import FORMATS

# Keywords that ask nothing about a string's characters. Any other is taken to.
_INERT = {"$schema", "title", "description", "default", "type", "required"}
_HOLDING_SCHEMAS = {"items", "if", "then", "else", "not", "allOf", "anyOf", "oneOf"}
# Keyed by the schema's identity; holding the schema keeps that identity from being reused.
_studied: dict[int, tuple[Schema, str, set[str | None]]] = {}


def validation_key(data: object, schema: Schema, root: Schema) -> str:
    if id(schema) not in _studied:
        _studied[id(schema)] = (schema, key_of(schema, root), set(_examined(root, None)))
    _, identity, examined = _studied[id(schema)]
    return key_of(identity, data if None in examined else _without_text(data, examined))


def _examined(schema: Any, name: str | None) -> Iterator[str | None]:
    """The properties whose text matters, at any depth. None stands for text that is under no known name."""
    for inner in schema if isinstance(schema, list) else ():
        yield from _examined(inner, name)
    for keyword, value in schema.items() if isinstance(schema, dict) else ():
        if keyword in ("properties", "$defs"):
            for key, inner in value.items():
                yield from _examined(inner, key if keyword == "properties" else None)
        elif keyword in _HOLDING_SCHEMAS:
            yield from _examined(value, name)
        elif not _is_inert(keyword, value):
            yield name


def _is_inert(keyword: str, value: Any) -> bool:
    if keyword == "$ref":
        # The definitions are read in their own right.
        return bool(value.rpartition("/")[0] == "#/$defs")
    return keyword in _INERT or keyword.startswith("x-") or (keyword == "format" and value not in FORMATS)


def _without_text(data: object, examined: set[str | None]) -> object:
    if isinstance(data, dict):
        return {name: value if name in examined else _without_text(value, examined) for name, value in data.items()}
    if isinstance(data, list):
        return [_without_text(item, examined) for item in data]
    return "" if isinstance(data, str) else data
