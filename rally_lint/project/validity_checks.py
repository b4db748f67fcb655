"""What makes a configuration, a team's schema or a baseline valid. Each check raises `RallyError`."""

import copy
import re
from collections.abc import Callable, Collection, Iterator
from typing import Any

from rally_lint.errors import RallyError
from rally_lint.kinds.heading import HeadingForm
from rally_lint.own_files import BASELINE
from rally_lint.resources import Schema, load_schema
from rally_lint.rules.registry import known_rule
from rally_lint.text.wording import listed, shorten, suggestion
from rally_lint.validation.expectation import expectation
from rally_lint.validation.validator import errors_of, schema_error

# The keywords whose value maps names to schemas, and those whose value is data.
_BY_NAME = ("properties", "$defs", "definitions", "patternProperties", "dependentSchemas")
_NOT_SCHEMAS = ("enum", "const", "default", "examples")
_CUSTOM_KEYS = ("title", "detect", "skip", "files", "traits")
_CUSTOM_FILE_KEYS = ("path", "role", "match-case", "beside", "needs", "traits")


def _check_configuration(table: Any) -> None:
    if isinstance(table, dict) and _defines_conventions(table.get("conventions")):
        raise RallyError("`conventions` is a list of names. Define your own under `[custom-conventions.NAME]`.")
    _check_table(table, load_schema("config"), [])
    for name in table.get("rules", {}):
        known_rule(name, "`[rules]`")
    for name, convention in table.get("custom-conventions", {}).items():
        _check_custom_convention(name, convention)


def _defines_conventions(value: object) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(isinstance(item, dict) for item in value))


def _check_custom_convention(name: str, convention: dict[str, Any]) -> None:
    where = f"custom-conventions.{shorten(name, 60)}"
    if not re.fullmatch(r"[\w-]{1,60}", name):
        raise RallyError(f"`{where}` needs a name of letters, digits, `-` and `_`.")
    if not (convention.get("files") or convention.get("skip")):
        raise RallyError(f'`{where}` names no file. Give it `files = [{{ path = "notes/", role = "record" }}]`.')
    _check_table(convention, _schema_of_custom_conventions(), [where])


def _schema_of_custom_conventions() -> Schema:
    """That of a convention, less the keys that only the built-in ones may have."""
    schema = copy.deepcopy(load_schema("convention"))
    file = schema["$defs"]["file"]
    schema["properties"] = {key: schema["properties"][key] for key in _CUSTOM_KEYS}
    file["properties"] = {key: file["properties"][key] for key in _CUSTOM_FILE_KEYS}
    schema["required"], file["required"] = [], ["path", "role"]
    return schema


def _check_table(table: Any, schema: Schema, where: list[str]) -> None:
    for error in errors_of(table, schema):
        keys = [*where, *(key for key in error.absolute_path if isinstance(key, str))]
        if error.validator == "required":
            needed: Any = error.validator_value
            raise RallyError(f"each item of `{'.'.join(keys)}` needs {listed((f'`{key}`' for key in needed), 'and')}.")
        if error.validator == "additionalProperties" and isinstance(error.schema, dict):
            given: Any = error.instance
            raise _unknown_key(keys, given, error.schema["properties"])
        problem, remedy = expectation(error)
        raise RallyError(f"`{shorten('.'.join(keys), 100) or 'tool.rally-lint'}` {problem}. {remedy}")


def _unknown_key(table: list[str], given: Collection[str], known: Collection[str]) -> RallyError:
    key = next(key for key in given if key not in known)
    remedy = "Here the keys need no `tool.rally-lint` prefix." if key == "tool" else suggestion(key, known)
    prefix = shorten(".".join(table), 100) + "." if table else ""
    return RallyError(f"unknown key `{prefix}{shorten(key, 60)}`. {remedy}")


def _check_baseline(data: Any) -> None:
    if any(errors_of(data, load_schema("baseline"))):
        raise RallyError(f"The baseline {BASELINE} is damaged. Restore it, or delete it and run `--write-baseline`.")


def _check_schema(schema: Schema) -> None:
    """Refuses a schema that could fail later on. The message completes the sentence "the schema X ..."."""
    if error := schema_error(schema):
        where = shorten("/".join(map(str, error.absolute_path)), 100)
        raise RallyError(f"is not valid JSON Schema 2020-12. Mend the value at `{where}`.")
    for inner in _subschemas(schema):
        _check_annotations(inner)
        _check_headings(inner.get("x-rally-heading", []))
        _check_references(inner, schema, ())


def _check_annotations(schema: Schema) -> None:
    annotations = load_schema("annotations")
    known = annotations["properties"]
    for key in schema:
        if key.startswith("x-rally-") and key not in known:
            raise RallyError(f"has the unknown annotation `{shorten(key, 60)}`. {suggestion(key, known)}")
    for error in errors_of(schema, annotations):
        problem, remedy = expectation(error)
        raise RallyError(f"has an `{error.absolute_path[0]}` that {problem}. {remedy}")


def _check_headings(forms: object) -> None:
    if not isinstance(forms, list):
        forms = [forms]
    for form in forms:
        heading = HeadingForm(**form) if isinstance(form, dict) else HeadingForm(str(form))
        try:
            heading.match(heading.keyword)
        except re.error as error:
            named = shorten(heading.text, 60)
            raise RallyError(f"has a heading, `{named}`, that does not compile: {error.msg}.") from None


def _check_references(inner: Schema, root: Schema, followed: tuple[str, ...]) -> None:
    reference = inner.get("$ref", inner.get("$dynamicRef"))
    if reference is None:
        return
    named = f"`{shorten(reference, 100)}`"
    if not reference.startswith("#/") or "$id" in inner:
        raise RallyError(f"refers to {named}. Only `#/$defs/NAME` references are followed: copy it into `$defs`.")
    if reference in followed:
        raise RallyError(f"refers to {named}, which refers to itself.")
    target: object = root
    for key in reference.removeprefix("#/").split("/"):
        target = target.get(key.replace("~1", "/").replace("~0", "~")) if isinstance(target, dict) else None
    if not isinstance(target, dict | bool):
        raise RallyError(f"refers to {named}, which is not in it.")
    for nested in _subschemas(target):
        _check_references(nested, root, (*followed, reference))


def _subschemas(value: object) -> Iterator[Schema]:
    if isinstance(value, list):
        for item in value:
            yield from _subschemas(item)
    elif isinstance(value, dict):
        yield value
        for key, inner in value.items():
            if key in _BY_NAME and isinstance(inner, dict):
                yield from _subschemas(list(inner.values()))
            elif key not in _NOT_SCHEMAS and not key.startswith("x-"):
                yield from _subschemas(inner)


BY_SORT: dict[str, Callable[[Any], None]] = {
    "configuration": _check_configuration,
    "schema": _check_schema,
    "baseline": _check_baseline,
}
