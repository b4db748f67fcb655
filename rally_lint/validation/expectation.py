"""Says what a schema keyword wanted."""

import json
import re
from typing import TYPE_CHECKING

from rally_lint.text import dates
from rally_lint.text.patterns import lazy
from rally_lint.text.wording import counted, listed, nearest, shorten

if TYPE_CHECKING:
    from jsonschema import ValidationError

_NEGATED = lazy(r"\b(?:un|dis|in|non?\b|not\b|never\b)", re.IGNORECASE)
_TYPE_NAMES = {
    "string": "text",
    "boolean": "`true` or `false`",
    "integer": "a whole number",
    "number": "a number",
    "array": "a list",
    "object": "keys with values",
    "null": "empty",
}
_QUOTING_ADVICE = {"boolean": ", without quotes", "integer": ", without quotes", "string": ", in quotes"}
_FORMAT_PROBLEMS = {
    "agent": ("is not an agent's name", "Write the name, then any remark in parentheses."),
    "checklist": ("is not a checklist", "Write each step as `- [ ] step`, or `- [x] step` when it is done."),
    "fraction": ("is not of the form n/m", "Write the number done and the total, such as `3/4`."),
}
# The words for each bound, and the unit that it counts.
_BOUNDS = {
    "minimum": ("at least", ""),
    "maximum": ("at most", ""),
    "exclusiveMinimum": ("more than", ""),
    "exclusiveMaximum": ("less than", ""),
    "minLength": ("at least", "character"),
    "maxLength": ("at most", "character"),
    "minItems": ("at least", "item"),
    "maxItems": ("at most", "item"),
}


def spelt(value: object) -> str:
    """A value as a user would write it."""
    if not isinstance(value, str):
        value = json.dumps(value)
    return shorten(value, 60)


def allowed_values(values: list[object]) -> str:
    if not values:
        return "nothing"
    return listed(f"`{spelt(value)}`" for value in values)


def nearest_value(error: "ValidationError") -> str | None:
    """The allowed value that was probably meant."""
    values, written = error.validator_value, error.instance
    if error.validator != "enum" or not isinstance(values, list) or not isinstance(written, str):
        return None
    if _NEGATED.search(written[:200]):
        # "Unapproved" is no misspelling of what it contains.
        return None
    return nearest(written, map(spelt, values))


def expectation(error: "ValidationError") -> tuple[str, str]:
    """The end of a sentence about the value, and the remedy."""
    keyword, wanted = str(error.validator), error.validator_value
    if keyword in ("enum", "const"):
        return "is not an allowed value", _choice_remedy(error)
    if keyword == "type":
        return _type_problem(wanted, error.instance)
    if keyword == "format":
        if str(wanted) in _FORMAT_PROBLEMS:
            return _FORMAT_PROBLEMS[str(wanted)]
        return _date_problem(str(error.instance))
    if keyword == "pattern":
        return "does not have the required form", f"Make it match `{shorten(str(wanted), 120)}`."
    if keyword in _BOUNDS and isinstance(wanted, int | float):
        bound, unit = _BOUNDS[keyword]
        if unit:
            return "is out of range", f"It must have {bound} {counted(int(wanted), unit)}."
        return "is out of range", f"It must be {bound} {wanted}."
    if isinstance(error.schema, dict) and error.schema.get("description"):
        return "is not allowed here", str(error.schema["description"])
    return "is not allowed here", f"See `{keyword}` in the kind's schema."


def _choice_remedy(error: "ValidationError") -> str:
    wanted = error.validator_value
    values = wanted if error.validator == "enum" and isinstance(wanted, list) else [wanted]
    remedy = f"Use {allowed_values(values)}."
    close = nearest_value(error)
    if close and len(values) > 1:
        return f"Did you mean `{close}`? {remedy}"
    return remedy


def _type_problem(wanted: object, written: object) -> tuple[str, str]:
    types = wanted if isinstance(wanted, list) else [wanted]
    if "string" in types and isinstance(written, bool | int | float):
        return "is not read as text", "Put it in quotes."
    names = listed(_TYPE_NAMES[str(name)] for name in types)
    quoting = _QUOTING_ADVICE.get(str(wanted), "")
    return f"is not {names}", f"Write {names}{quoting}."


def _date_problem(text: str) -> tuple[str, str]:
    try:
        dates.parse_moment(text)
    except dates.DateError as error:
        return str(error), error.remedy
    return "is not a date", "Write it as YYYY-MM-DD."
