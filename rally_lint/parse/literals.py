"""Reads JSON, and the JavaScript or Python literals of a call, into nodes. Nothing is evaluated."""

import json
import re

from rally_lint.parse.node import BadSyntaxError, Node, Quoted
from rally_lint.parse.passage import Passage
from rally_lint.text import limits
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Span

_SPACE = lazy(r"(?:\s+|//[^\n]*|#[^\n]*|/\*.*?\*/)*", re.DOTALL)
# Ends at the first quote that has an even number of backslashes before it.
_QUOTED = r"(.*?(?<!\\)(?:\\\\)*)"
_STRING = lazy(
    rf'''([fFrR]{{0,2}})(?:"""(.*?)"""|\'\'\'(.*?)\'\'\'|"{_QUOTED}"|'{_QUOTED}'|`{_QUOTED}`)''',
    re.DOTALL,
)
_CONSTANT = lazy(r"true|false|null|True|False|None|-?\d{1,18}(?:\.\d{1,18})?")
_CONSTANTS = {"true": True, "false": False, "null": None, "none": None}
_NAME = lazy(r"[^\W\d][\w-]*")
_ELLIPSIS = lazy(r"(?:\.\.\.|…|\*\*)[\w.]*")
_VALUE_ENDS = lazy(r"""[ \t]*(?:[,;)\]}#]|//|/\*|\Z|\n(?!\s*(?:[+.|?]|[fFrR]{0,2}["'`](?![\w-]+["']\s*:))))""")
_RUNS_ON = lazy(r"""[ \t]*(?!(?:if|or|and|as|in)\b|[fFrR]{1,2}["'])\w""")
_EXPRESSION_PIECE = lazy(r"""[^\n,;()\[\]{}"'`]+|.""", re.DOTALL)
_ESCAPE = lazy(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "\n": ""}
_JSON_REMEDIES = {
    "property name": "Put keys in double quotes, and remove comments and any comma before a closing bracket.",
    "trailing comma": "Remove the comma before the closing bracket.",
    "delimiter": 'Add the missing comma, colon or bracket, and write a quote inside a string as `\\"`.',
    "Extra data": "Put several messages in one list, or one to a line in a `.jsonl` file.",
    "control character": "Close the string, or write the line break in it as `\\n`.",
    "escape": "Write a backslash as `\\\\`.",
}


def read_json(passage: Passage) -> Node:
    text = passage.text
    passage.budget.spend(4 + text.count(",") // 8)
    try:
        json.loads(text, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        at = min(error.pos, len(text.rstrip()))
        remedy = next((remedy for sign, remedy in _JSON_REMEDIES.items() if sign in error.msg), None)
        problem = error.msg[0].lower() + error.msg[1:].removesuffix(" starting at").removesuffix(" at")
        # Python words and places this fault differently from 3.13 on, and a finding must not depend on that.
        if "trailing comma" in error.msg or (text[:at].rstrip().endswith(",") and text.startswith(("}", "]"), at)):
            at, problem, remedy = text.rindex(",", 0, at + 1), "a comma ends the list or object", "Remove the comma."
        span = passage.span(at, min(at + 1, len(text)))
        raise BadSyntaxError(
            "JSON", problem, span, remedy or "Complete the value; strings take double quotes."
        ) from None
    except RecursionError:
        raise limits.too_deep() from None
    return LiteralReader(passage, 0).value(0)


class LiteralReader:
    """A value that is any other expression becomes an unjudged node."""

    def __init__(self, passage: Passage, position: int) -> None:
        self.passage = passage
        self.text = passage.text
        self.position = position
        self.ellipsis: Span | None = None

    def arguments(self) -> Node:
        """What follows a call's opening bracket: one object, or named arguments."""
        start = self.position
        self._take(_SPACE)
        if not self.text.startswith("{", self.position):
            return self._object(start, ")", 0)
        return self.value(0)

    def value(self, depth: int) -> Node:
        self.passage.budget.spend(6)
        if depth > limits.MAX_NESTING:
            raise limits.too_deep()
        self._take(_SPACE)
        start = self.position
        if self._sees("{") and not re.match(r"\{\{|\{[\w.-]+\}", self.text[start : start + 80]):
            self.position += 1
            return self._object(start, "}", depth)
        if self._sees("["):
            return self._array(start, depth)
        if found := self._take(_STRING):
            node = self._string(found)
            if _RUNS_ON.match(self.text, self.position):
                raise self._fail("a comma is missing, or a quote inside a string is not escaped")
        elif found := self._take(_CONSTANT):
            number = found[0][-1].isdigit()
            constant = (float if "." in found[0] else int)(found[0]) if number else _CONSTANTS[found[0].lower()]
            node = self._node(constant, start)
        return node if found and _VALUE_ENDS.match(self.text, self.position) else self._expression(start)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.text, self.position)
        if found:
            self.position = found.end()
        return found

    def _sees(self, text: str | tuple[str, ...]) -> bool:
        return self.text.startswith(text, self.position)

    def _node(self, value: "str | bool | int | float | dict[str, Node] | list[Node] | None", start: int) -> Node:
        written = self.text[start : min(self.position, start + 1000)].rstrip()
        label = self.passage.span(start, start + len(written.partition("\n")[0]))
        return Node(value, self.passage.span(start, self.position), label, written)

    def _fail(self, problem: str) -> BadSyntaxError:
        at = min(self.position, len(self.text.rstrip()))
        span = self.passage.span(at, min(at + 1, len(self.text)))
        return BadSyntaxError("The call", problem, span, "Write `key: value` pairs, and close every quote and bracket.")

    def _members(self, closer: str) -> bool:
        """Step to the next member; false at the closing bracket."""
        while True:
            self.passage.budget.spend()
            self._take(_SPACE)
            if self.position >= len(self.text):
                raise self._fail(f"`{closer}` is missing")
            if self._sees((",", ";", closer)):
                self.position += 1
                if self.text[self.position - 1] == closer:
                    return False
            elif found := self._take(_ELLIPSIS):
                self.ellipsis = self.passage.span(*found.span())
            else:
                return True

    def _object(self, start: int, closer: str, depth: int) -> Node:
        node = self._node({}, start)
        while self._members(closer):
            key = self._take(_STRING) or self._take(_NAME)
            if key is None:
                raise self._fail("a key is missing")
            name = str(self._string(key).value) if key.lastindex else key[0]
            self._take(_SPACE)
            if self._sees(("?:", ":", "=")):
                self.position += 2 if self._sees("?") else 1
                member = self.value(depth + 1)
            elif closer == "}" and self._sees((",", "}")):
                member = Node(name, self.passage.span(*key.span()), node.span, name, is_unknown=True)
            else:
                raise self._fail("a key has no value")
            member.label = self.passage.span(*key.span())
            node.add(name, member)
        whole = self._node(node.value, start)
        whole.notes = node.notes
        return whole

    def _array(self, start: int, depth: int) -> Node:
        self.position += 1
        items = []
        while self._members("]"):
            items.append(self.value(depth + 1))
        return self._node(items, start)

    def _string(self, found: re.Match[str]) -> Node:
        group = found.lastindex or 0
        written, prefix = found[group], found[1].lower()
        is_raw = "r" in prefix or "\\" not in written
        self.passage.budget.spend(0 if is_raw else written.count("\\") // 4)
        value = written if is_raw else _unescape(written)
        span = self.passage.span(*found.span())
        quoted = Quoted(self.passage, found.start(group), found.end(group), "" if is_raw else "\\")
        varies = ("f" in prefix and "{" in written) or (found[0].startswith("`") and "${" in written)
        return Node(value, span, span, value, is_unknown=varies, quoted=quoted)

    def _expression(self, start: int) -> Node:
        self.position, depth = start, 0
        while self.position < len(self.text):
            self.passage.budget.spend()
            carries_on = depth > 0 or self.text[max(start, self.position - 40) : self.position].rstrip().endswith("+")
            if not carries_on and _VALUE_ENDS.match(self.text, self.position):
                break
            piece = self._take(_STRING) or self._take(_EXPRESSION_PIECE)
            depth += 0 if piece is None else (piece[0] in "([{") - (piece[0] in ")]}")
        if self.position == start:
            raise self._fail("a value is missing")
        node = self._node(self.text[start : self.position].strip(), start)
        node.is_unknown = True
        if node.text in ("...", "…"):
            self.ellipsis = node.span
        return node


def _unescape(written: str) -> str:
    def character(found: re.Match[str]) -> str:
        return chr(int(found[1][1:], 16)) if len(found[1]) > 1 else _ESCAPED.get(found[1], found[1])

    # The round trip joins surrogate pairs.
    return _ESCAPE.sub(character, written).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
