"""Reads YAML into nodes from the parser's events, so that nothing is constructed and every limit is ours."""

import re
from dataclasses import replace
from typing import Any

from rally_lint.parse.inline import blanked
from rally_lint.parse.node import BadSyntaxError, Node, Quoted
from rally_lint.parse.passage import Passage
from rally_lint.text import limits
from rally_lint.text.patterns import lazy
from rally_lint.text.wording import shorten

_CONSTANTS: dict[str, bool | None] = {"": None, "~": None, "null": None}
_CONSTANTS |= dict.fromkeys(("true", "yes", "on"), True) | dict.fromkeys(("false", "no", "off"), False)
_NUMBER = lazy(r"[-+]?(?:0|[1-9]\d{0,17})(\.\d{1,18})?")
_FORBIDDEN = lazy("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
# YAML 1.1 takes these for line breaks, and a BOM would shift the parser's offsets.
_MISLEADING = lazy("[\x85\u2028\u2029\ufeff]")
_ODD_INDENT = lazy("^[ \u00a0]*\u00a0|(?<=[\\w\"']:)\u00a0|(?<=^-)\u00a0|(?<= -)\u00a0", re.MULTILINE)
_VALUE = lazy(r"^[ \t-]*[\w.-]+:[ \t]+(\S.*)$", re.MULTILINE)
_QUOTE_IT = "Put the value in double quotes, or write `|` and indent it below its key."
_REMEDIES = {
    "quoted scalar": 'Close the quote, and write any quote inside it as `\\"`.',
    "alias": 'A value that starts with `*` needs quotes, as in `"**/*.py"`.',
    "tab character": "Indent with spaces, not tabs.",
    "cannot start any token": (
        "Indent with spaces, not tabs, and quote a value that starts with `@`, `%` or a backtick."
    ),
    "mapping values": "Quote a value that holds `: `, and indent the keys of one block alike.",
    "expected key": (
        "Indent the keys of one block alike, and quote the whole of a value that starts with `[` or a quote."
    ),
}


def read_yaml(passage: Passage, language: str = "YAML") -> list[Node]:
    """One node for each YAML document."""
    # Loaded late, since most files hold no YAML.
    import yaml

    text = passage.text
    if not text.isascii():
        text = _ODD_INDENT.sub(lambda found: " " * len(found[0]), _MISLEADING.sub(" ", text))
    if control := _FORBIDDEN.search(text):
        problem = f"it has the control character U+{ord(control[0]):04X}"
        raise BadSyntaxError(language, problem, passage.span(*control.span()), "Remove that character.")
    builder = _Builder(passage, language)
    try:
        for event in yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            builder.take(event)
    except yaml.MarkedYAMLError as error:
        # The C parser looks ahead, and can meet its own limit before it reports any event.
        if "depth" in str(error.problem):
            raise limits.too_deep() from None
        raise _translated(error, passage, language) from None
    except UnicodeError:
        raise BadSyntaxError(language, "an escape names no character", passage.span(0, 0), _QUOTE_IT) from None
    return builder.documents


def read_yaml_leniently(passage: Passage, literal: re.Pattern[str], language: str = "YAML") -> list[Node]:
    """If the text does not parse, try again with the values that match `literal` taken as they are written."""
    try:
        return read_yaml(passage, language)
    except BadSyntaxError:
        ranges = [found.span(1) for found in _VALUE.finditer(passage.text) if literal.match(found[1])]
        if not ranges:
            raise
    documents = read_yaml(passage.masked(blanked(passage.text, ranges, "x")), language)
    masked_starts = {start for start, _ in ranges}
    for document in documents:
        for node in document.walk():
            if node.quoted and node.quoted.start in masked_starts:
                node.value = node.text = passage.text[node.quoted.start : node.quoted.end].rstrip()
                node.quoted = node.quoted._replace(passage=passage)
    return documents


def _translated(error: Any, passage: Passage, language: str) -> BadSyntaxError:
    said = f"{error.problem} {error.context or ''}".strip()
    # An open quote or bracket is noticed far from where it must be fixed.
    mark = error.problem_mark
    if error.context_mark and re.search("quoted scalar|flow|simple key", said):
        mark = error.context_mark
    at = min(mark.index, len(passage.text.rstrip()))
    remedy = next((remedy for sign, remedy in _REMEDIES.items() if sign in said), _QUOTE_IT)
    line_start = passage.text.rfind("\n", 0, at) + 1
    if '"' not in passage.text[line_start:at] and _open_quote(passage.text, at):
        remedy = "Close the quote that a line above leaves open."
    problem = "a quote is never closed" if "quoted scalar" in said and "unexpected" in said else shorten(said, 120)
    end = passage.text.find("\n", at)
    return BadSyntaxError(language, problem, passage.span(at, len(passage.text) if end < 0 else end), remedy)


def _open_quote(text: str, before: int) -> bool:
    return bool(re.search(r':[ \t]+"[^"\n]*\n', text[max(0, before - 2000) : before]))


class _Builder:
    def __init__(self, passage: Passage, language: str) -> None:
        self.passage = passage
        self.language = language
        self.documents: list[Node] = []
        # Each open collection, with its start, its anchor and the key that awaits a value.
        self.open: list[tuple[Node, int, str | None, list[Node]]] = []
        self.anchors: dict[str, Node] = {}
        self.last_end = 0

    def take(self, event: Any) -> None:
        self.passage.budget.spend(5)
        kind = type(event).__name__
        start, end = event.start_mark.index, min(event.end_mark.index, len(self.passage.text))
        start = min(start, end)
        if kind == "ScalarEvent":
            self._finish(self._scalar(event, start, end), event.anchor)
        elif kind == "AliasEvent":
            self._finish(self._alias(event.anchor, start, end), None)
        elif kind in ("MappingStartEvent", "SequenceStartEvent"):
            if len(self.open) >= limits.MAX_NESTING:
                raise limits.too_deep()
            span = self.passage.span(start, start)
            collection = Node({}, span, span) if kind == "MappingStartEvent" else Node([], span, span)
            self.open.append((collection, start, event.anchor, []))
        elif kind in ("MappingEndEvent", "SequenceEndEvent"):
            node, first, anchor, _ = self.open.pop()
            # Only a closing bracket has a width. An indented collection ends with its last value.
            has_bracket = end > start
            if has_bracket:
                self.last_end = end
            self.last_end = max(first, self.last_end)
            node.span = self.passage.span(first, self.last_end)
            head = self.passage.text[first : min(self.last_end, first + 1000)]
            node.text = head if has_bracket else ""
            node.label = self.passage.span(first, first + len(head.partition("\n")[0]))
            self._finish(node, anchor)

    def _scalar(self, event: Any, start: int, end: int) -> Node:
        written = self.passage.text[start:end]
        self.last_end = end = start + len(written.rstrip())
        span = self.passage.span(start, end)
        node = Node(event.value, span, span, event.value)
        style = event.style or ""
        if style in ("|", ">"):
            # The text starts on the line after the `|` or `>`.
            header, newline, _ = written.partition("\n")
            node.quoted = Quoted(self.passage, min(end, start + len(header + newline)), end, "")
        elif style:
            node.quoted = Quoted(self.passage, start + written.find(style) + 1, end - 1, "\\" if style == '"' else "'")
        elif event.tag is None and event.value.lower() in _CONSTANTS:
            node.value = _CONSTANTS[event.value.lower()]
        elif event.tag is None and _NUMBER.fullmatch(event.value):
            node.value = float(event.value) if "." in event.value else int(event.value)
        else:
            node.quoted = Quoted(self.passage, start, end, "")
        return node

    def _alias(self, name: str, start: int, end: int) -> Node:
        self.last_end = end
        if name not in self.anchors:
            problem = "an alias names no earlier anchor"
            raise BadSyntaxError(self.language, problem, self.passage.span(start, end), _REMEDIES["alias"])
        return self._copy(self.anchors[name], len(self.open))

    def _copy(self, node: Node, depth: int) -> Node:
        """An alias costs what it expands to."""
        self.passage.budget.spend(4 + len(node.text) // 64)
        if depth > limits.MAX_NESTING:
            raise limits.too_deep()
        if isinstance(node.value, dict):
            return replace(node, value={name: self._copy(inner, depth + 1) for name, inner in node.value.items()})
        if isinstance(node.value, list):
            return replace(node, value=[self._copy(inner, depth + 1) for inner in node.value])
        return replace(node)

    def _finish(self, node: Node, anchor: str | None) -> None:
        if anchor:
            self.anchors[anchor] = node
        if not self.open:
            self.documents.append(node)
            return
        parent, _, _, pending = self.open[-1]
        if isinstance(parent.value, list):
            parent.value.append(node)
        elif not pending:
            pending.append(node)
        else:
            self._pair(parent, pending.pop(), node)

    def _pair(self, parent: Node, key: Node, node: Node) -> None:
        node.label = key.span
        if key.text == "<<":
            # YAML's merge key. What it brings is marked, so that the object's own keys replace it.
            for source in node.items_or_self():
                for name, inherited in source.fields.items():
                    parent.fields.setdefault(name, replace(inherited, remark="<<"))
        elif key.text in parent.fields and parent.fields[key.text].remark == "<<":
            parent.fields[key.text] = node
        else:
            parent.add(key.text, node)
