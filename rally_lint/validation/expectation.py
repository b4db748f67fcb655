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
_TYPES = {
    "string": "text",
    "boolean": "`true` or `false`",
    "integer": "a whole number",
    "number": "a number",
    "array": "a list",
    "object": "keys with values",
    "null": "empty",
}
_FORMATS = {
    "agent": ("is not an agent's name", "Write the name, then any remark in parentheses."),
    "checklist": ("is not a checklist", "Write each step as `- [ ] step`, or `- [x] step` when it is done."),
    "fraction": ("is not of the form n/m", "Write the number done and the total, such as `3/4`."),
}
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
    return shorten(value if isinstance(value, str) else json.dumps(value), 60)


def allowed_values(values: list[object]) -> str:
    return listed(f"`{spelt(value)}`" for value in values) if values else "nothing"


def nearest_value(error: "ValidationError") -> str | None:
    """Never for "Unapproved", which is no misspelling of what it contains."""
    values, written = error.validator_value, error.instance
    if error.validator != "enum" or not isinstance(values, list) or not isinstance(written, str):
        return None
    return None if _NEGATED.search(written[:200]) else nearest(written, map(spelt, values))


def expectation(error: "ValidationError") -> tuple[str, str]:
    """The end of a sentence about the value, and the remedy."""
    keyword, wanted = str(error.validator), error.validator_value
    if keyword in ("enum", "const"):
        values = wanted if keyword == "enum" and isinstance(wanted, list) else [wanted]
        guess = f"Did you mean `{close}`? " if (close := nearest_value(error)) and len(values) > 1 else ""
        return "is not an allowed value", f"{guess}Use {allowed_values(values)}."
    if keyword == "type":
        names = listed(_TYPES[str(name)] for name in (wanted if isinstance(wanted, list) else [wanted]))
        quotes = {"boolean": ", without quotes", "integer": ", without quotes", "string": ", in quotes"}
        if "string" in str(wanted) and isinstance(error.instance, bool | int | float):
            return "is not read as text", "Put it in quotes."
        return f"is not {names}", f"Write {names}{quotes.get(str(wanted), '')}."
    if keyword == "format":
        return _FORMATS.get(str(wanted)) or _date_fault(str(error.instance))
    if keyword == "pattern":
        return "does not have the required form", f"Make it match `{shorten(str(wanted), 120)}`."
    if keyword in _BOUNDS and isinstance(wanted, int | float):
        bound, unit = _BOUNDS[keyword]
        amount = counted(int(wanted), unit) if unit else str(wanted)
        return "is out of range", f"It must {'have' if unit else 'be'} {bound} {amount}."
    description = error.schema.get("description") if isinstance(error.schema, dict) else None
    return "is not allowed here", str(description or f"See `{keyword}` in the kind's schema.")


def _date_fault(text: str) -> tuple[str, str]:
    try:
        dates.parse_moment(text)
    except dates.DateError as error:
        return str(error), error.remedy
    return "is not a date", "Write it as YYYY-MM-DD."
