"""jsonschema, with the protocol's formats and no way to fetch a reference."""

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
FORMATS: dict[str, Callable[[str], object]] = {
    "date": dates.moment_or_none,
    "date-time": dates.moment_or_none,
    "agent": lambda text: text.strip() == "*" or spelling.agent_names(text),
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
    return lambda value: not isinstance(value, str) or bool(test(value))


def errors_of(data: Any, schema: Schema, root: Schema | None = None) -> "Iterator[ValidationError]":
    """`schema` may be a part of `root`, against which its references resolve."""
    if id(schema) not in _validators:
        from jsonschema import Draft202012Validator
        from referencing import Registry

        validator = Draft202012Validator(root or schema, registry=Registry(), format_checker=_format_checker())
        _validators[id(schema)] = (
            schema,
            validator if root is None or root is schema else validator.evolve(schema=schema),
        )
    errors: Iterator[ValidationError] = _validators[id(schema)][1].iter_errors(data)
    return errors


def schema_error(schema: Schema) -> "SchemaError | None":
    """What makes `schema` invalid as JSON Schema 2020-12, if anything does. Its `absolute_path` says where."""
    from jsonschema import Draft202012Validator, SchemaError

    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        return error
    return None
