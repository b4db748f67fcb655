"""Reads JSON into nodes. Python's parser finds the errors, and `LiteralReader` the places."""

import json

from rally_lint.parse.literals import LiteralReader
from rally_lint.parse.node import BadSyntaxError, Node
from rally_lint.parse.passage import Passage
from rally_lint.text import limits

_REMEDIES = {
    "property name": "Put keys in double quotes, and remove comments and any comma before a closing bracket.",
    "trailing comma": "Remove the comma before the closing bracket.",
    "delimiter": 'Add the missing comma, colon or bracket, and write a quote inside a string as `\\"`.',
    "Extra data": "Put several messages in one list, or one to a line in a `.jsonl` file.",
    "control character": "Close the string, or write the line break in it as `\\n`.",
    "escape": "Write a backslash as `\\\\`.",
}


def read_json(passage: Passage) -> Node:
    passage.budget.spend(4 + passage.text.count(",") // 8)
    try:
        json.loads(passage.text, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        raise _translated(error, passage) from None
    except RecursionError:
        raise limits.too_deep() from None
    return LiteralReader(passage, 0).value(0)


def _translated(error: json.JSONDecodeError, passage: Passage) -> BadSyntaxError:
    text = passage.text
    at = min(error.pos, len(text.rstrip()))
    closes_after_comma = text[:at].rstrip().endswith(",") and text.startswith(("}", "]"), at)
    # Python words and places this problem differently from 3.13 on, and a finding must not depend on that.
    if "trailing comma" in error.msg or closes_after_comma:
        at = text.rindex(",", 0, at + 1)
        problem = "a comma ends the list or object"
        remedy = "Remove the comma."
    else:
        problem = error.msg[0].lower() + error.msg[1:].removesuffix(" starting at").removesuffix(" at")
        remedies = (remedy for sign, remedy in _REMEDIES.items() if sign in error.msg)
        remedy = next(remedies, "Complete the value; strings take double quotes.")
    return BadSyntaxError("JSON", problem, passage.span(at, min(at + 1, len(text))), remedy)
