"""Reads JSON, and the JavaScript or Python literals of a call, into nodes. Nothing is evaluated."""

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
_AFTER_KEY = lazy(r"\?:|:|=")
_ELLIPSIS = lazy(r"(?:\.\.\.|…|\*\*)[\w.]*")
# What may follow a whole value. Anything else makes it the start of an expression.
_VALUE_ENDS = lazy(r"""[ \t]*(?:[,;)\]}#]|//|/\*|\Z|\n(?!\s*(?:[+.|?]|[fFrR]{0,2}["'`](?![\w-]+["']\s*:))))""")
# A word straight after a string, other than an operator or another string.
_RUNS_ON = lazy(r"""[ \t]*(?!(?:if|or|and|as|in)\b|[fFrR]{1,2}["'])\w""")
_EXPRESSION_PIECE = lazy(r"""[^\n,;()\[\]{}"'`]+|.""", re.DOTALL)
_ESCAPE = lazy(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "\n": ""}


class LiteralReader:
    """A value that is any other expression becomes a node whose value is unknown."""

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
            node = self._node(_constant(found[0]), start)
        if found and _VALUE_ENDS.match(self.text, self.position):
            return node
        return self._expression(start)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.text, self.position)
        if found:
            self.position = found.end()
        return found

    def _take_string_or(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := self._take(_STRING):
            return found
        return self._take(pattern)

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

    def _has_next_member(self, closer: str) -> bool:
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
        while self._has_next_member(closer):
            key = self._take_string_or(_NAME)
            if key is None:
                raise self._fail("a key is missing")
            name = str(self._string(key).value) if key.lastindex else key[0]
            self._take(_SPACE)
            if self._take(_AFTER_KEY):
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
        while self._has_next_member("]"):
            items.append(self.value(depth + 1))
        return self._node(items, start)

    def _string(self, found: re.Match[str]) -> Node:
        group = found.lastindex or 0
        written, prefix = found[group], found[1].lower()
        is_raw = "r" in prefix or "\\" not in written
        value = written
        if not is_raw:
            self.passage.budget.spend(written.count("\\") // 4)
            value = _unescape(written)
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
            piece = self._take_string_or(_EXPRESSION_PIECE)
            if piece and piece[0] in ("(", "[", "{"):
                depth += 1
            elif piece and piece[0] in (")", "]", "}"):
                depth -= 1
        if self.position == start:
            raise self._fail("a value is missing")
        node = self._node(self.text[start : self.position].strip(), start)
        node.is_unknown = True
        if node.text in ("...", "…"):
            self.ellipsis = node.span
        return node


def _constant(written: str) -> bool | int | float | None:
    if written.lower() in _CONSTANTS:
        return _CONSTANTS[written.lower()]
    return float(written) if "." in written else int(written)


def _unescape(written: str) -> str:
    def character(found: re.Match[str]) -> str:
        return chr(int(found[1][1:], 16)) if len(found[1]) > 1 else _ESCAPED.get(found[1], found[1])

    # The round trip joins surrogate pairs.
    return _ESCAPE.sub(character, written).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
