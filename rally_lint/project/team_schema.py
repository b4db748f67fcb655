"""Reads a team's own schema, and refuses one that could fail later on."""

import json
import posixpath
import re
from collections.abc import Callable, Iterator

from rally_lint.errors import RallyError, UnreadableError
from rally_lint.kinds.heading import HeadingForm
from rally_lint.lint.cache import Cache
from rally_lint.resources import Schema, load_schema
from rally_lint.text.encoding import decode
from rally_lint.text.wording import shorten, suggestion

_BY_NAME = ("properties", "$defs", "definitions", "patternProperties", "dependentSchemas")
_NOT_SCHEMAS = ("enum", "const", "default", "examples")


def parse_team_schema(path: str, read: Callable[[str], bytes | None], cache: Cache | None = None) -> Schema:
    try:
        data = read(posixpath.normpath(path.replace("\\", "/")))
        if data is None:
            raise RallyError("does not exist. Give its path from the repository's root.")
        schema = json.loads(decode(data).removeprefix("\ufeff"))
        if not isinstance(schema, dict):
            raise RallyError("is not a JSON object.")
        # Every schema is read as 2020-12, and its references as its own.
        schema = {key: value for key, value in schema.items() if key not in ("$schema", "$id")}
        (cache or Cache()).check_once(("schema", schema), lambda: _check(schema))
    except UnreadableError as error:
        problem = f"was not read, because {error.reason}."
    except json.JSONDecodeError as error:
        problem = f"is not valid JSON: {error.msg.lower()}, on line {error.lineno}."
    except (RecursionError, ValueError):
        problem = "is nested too deeply, or has a number that is too long."
    except RallyError as error:
        problem = str(error)
    else:
        return schema
    raise RallyError(f"the schema `{shorten(path, 200)}` {problem}")


def _check(schema: Schema) -> None:
    from jsonschema import Draft202012Validator, SchemaError

    from rally_lint.validation.expectation import expectation
    from rally_lint.validation.validator import errors_of

    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        where = shorten("/".join(map(str, error.absolute_path)), 100)
        raise RallyError(f"is not valid JSON Schema 2020-12. Mend the value at `{where}`.") from None
    annotations = load_schema("annotations")
    for inner in _subschemas(schema):
        for key in inner:
            if key.startswith("x-rally-") and key not in annotations["properties"]:
                raise RallyError(
                    f"has the unknown annotation `{shorten(key, 60)}`. {suggestion(key, annotations['properties'])}"
                )
        for fault in errors_of(inner, annotations):
            raise RallyError(f"has an `{fault.absolute_path[0]}` that {'. '.join(expectation(fault))}")
        _check_headings(inner.get("x-rally-heading", []))
        _check_references(inner, schema, ())


def _check_headings(forms: object) -> None:
    for form in forms if isinstance(forms, list) else [forms]:
        heading = HeadingForm(**form) if isinstance(form, dict) else HeadingForm(str(form))
        try:
            heading.match(heading.keyword)
        except re.error as error:
            raise RallyError(
                f"has a heading, `{shorten(heading.text, 60)}`, that does not compile: {error.msg}."
            ) from None


def _check_references(inner: Schema, root: Schema, trail: tuple[str, ...]) -> None:
    reference = inner.get("$ref", inner.get("$dynamicRef"))
    if reference is None:
        return
    named = f"`{shorten(reference, 100)}`"
    if not reference.startswith("#/") or "$id" in inner:
        raise RallyError(f"refers to {named}. Only `#/$defs/NAME` references are followed: copy it into `$defs`.")
    target: object = root
    for key in reference[2:].split("/"):
        target = target.get(key.replace("~1", "/").replace("~0", "~")) if isinstance(target, dict) else None
    if not isinstance(target, dict | bool) or reference in trail:
        raise RallyError(f"refers to {named}, which {'refers to itself' if reference in trail else 'is not in it'}.")
    for nested in _subschemas(target):
        _check_references(nested, root, (*trail, reference))


def _subschemas(value: object) -> Iterator[Schema]:
    if isinstance(value, list):
        for item in value:
            yield from _subschemas(item)
    elif isinstance(value, dict):
        yield value
        for key, inner in value.items():
            if key not in _NOT_SCHEMAS and not key.startswith("x-"):
                yield from _subschemas(list(inner.values()) if key in _BY_NAME and isinstance(inner, dict) else inner)
