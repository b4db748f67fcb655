"""jsonschema, with the protocol's formats and no way to fetch a reference.

It is slow to import and a cached run never needs it, so each function loads it when called.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from rally_lint.resources import Schema
from rally_lint.text import dates, spelling
from rally_lint.text.patterns import lazy

if TYPE_CHECKING:
    from jsonschema import FormatChecker, SchemaError, ValidationError

_CHECKLIST_ITEM = lazy(r"^(?:\[[^\]\n]?\]|[✅☑☐☒✓✔⬜🔲❌🔄⏳])", re.MULTILINE)


def _names_an_agent(text: str) -> bool:
    return text.strip() == "*" or bool(spelling.agent_names(text))


# A test for each format, whose result is true for text that has it.
FORMATS: dict[str, Callable[[str], object]] = {
    "date": dates.moment_or_none,
    "date-time": dates.moment_or_none,
    "agent": _names_an_agent,
    "checklist": _CHECKLIST_ITEM.search,
    "fraction": lazy(r"\W{0,8}\d+\s*(?:/|of|out of)\s*\d+").match,
}
# Keyed by the schema's identity; holding the schema keeps that identity from being reused.
_validators: dict[int, tuple[Schema, Any]] = {}


@cache
def _format_checker() -> "FormatChecker":
    from jsonschema import FormatChecker

    checker = FormatChecker(formats=())
    for name, test in FORMATS.items():
        checker.checks(name)(_on_strings(test))
    return checker


def _on_strings(test: Callable[[str], object]) -> Callable[[object], bool]:
    """A value of another type passes, since `type` is what refuses it."""
    return lambda value: not isinstance(value, str) or bool(test(value))


def errors_of(data: Any, schema: Schema, root: Schema | None = None) -> "Iterator[ValidationError]":
    """`schema` may be a part of `root`, against which its references resolve."""
    if id(schema) not in _validators:
        _validators[id(schema)] = (schema, _new_validator(schema, root or schema))
    _, validator = _validators[id(schema)]
    errors: Iterator[ValidationError] = validator.iter_errors(data)
    return errors


def _new_validator(schema: Schema, root: Schema) -> Any:
    from jsonschema import Draft202012Validator
    from referencing import Registry

    # An empty registry fetches nothing.
    validator = Draft202012Validator(root, registry=Registry(), format_checker=_format_checker())
    if schema is root:
        return validator
    return validator.evolve(schema=schema)


def schema_error(schema: Schema) -> "SchemaError | None":
    """What makes `schema` invalid as JSON Schema 2020-12, if anything does. Its `absolute_path` says where."""
    from jsonschema import Draft202012Validator, SchemaError

    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        return error
    return None
