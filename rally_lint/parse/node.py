"""Data with places: what Markdown, YAML, JSON and calls are all read into."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rally_lint.kinds.shape import Part
from rally_lint.parse.passage import Passage
from rally_lint.text.source import Span


class Claim(NamedTuple):
    """A path in a list of changed files. One that is not `certain` could also be prose, or a name from the code."""

    path: str
    span: Span
    certain: bool


class Stray(NamedTuple):
    """A label that names no part, or that lies just outside the document."""

    text: str
    span: Span
    outside: bool = False


class Quoted(NamedTuple):
    """Where a string is written, and what starts an escape there."""

    passage: Passage
    start: int
    end: int
    escape: str


class ReadingNotes:
    """What reading an object showed, beyond its data."""

    __slots__ = ("blank", "repeats", "strays")

    def __init__(self, strays: list[Stray] | None = None) -> None:
        # The labels of parts that have no value.
        self.blank: dict[str, Span] = {}
        self.strays = strays or []
        # Later occurrences of a name, and whether each contradicts the first.
        self.repeats: list[tuple[str, Node, bool]] = []


@dataclass(slots=True, eq=False)
class Node:
    """`span` is the value, and `label` the label, key or heading that introduces it."""

    value: "str | bool | int | float | dict[str, Node] | list[Node] | None"
    span: Span
    label: Span
    text: str = ""
    part: Part | None = None
    # A placeholder or a variable, about which no rule can say anything.
    is_unknown: bool = False
    # What stands in brackets after its label. In data, it tells which key the value came from.
    remark: str = ""
    claims: tuple[Claim, ...] = ()
    notes: ReadingNotes | None = None
    quoted: Quoted | None = None

    @property
    def fields(self) -> "dict[str, Node]":
        return self.value if isinstance(self.value, dict) else {}

    @property
    def items(self) -> "list[Node]":
        return self.value if isinstance(self.value, list) else []

    def items_or_self(self) -> "list[Node]":
        """For a place where one value or a list of them may be written."""
        return self.items or [self]

    def get(self, name: str) -> "Node | None":
        return self.fields.get(name)

    def known(self, name: str) -> "Node | None":
        """The field, unless it is absent or its value is unknown."""
        node = self.fields.get(name)
        return None if node is None or node.is_unknown else node

    def string(self, name: str) -> str:
        """A field's text, or nothing if it is absent, unknown or of another type."""
        node = self.known(name)
        return node.value if node and isinstance(node.value, str) else ""

    def entries(self, name: str) -> "list[Node]":
        node = self.fields.get(name)
        return node.items if node else []

    def every(self, name: str) -> "list[Node]":
        """Each occurrence of a field that may repeat."""
        found = []
        if name in self.fields:
            found.append(self.fields[name])
        if self.notes:
            found += [node for repeated, node, _ in self.notes.repeats if repeated == name]
        return found

    def trail(self, path: Iterable[str | int]) -> "list[Node]":
        """The nodes from here down a JSON path."""
        nodes = [self]
        for key in path:
            nodes.append(nodes[-1].items[key] if isinstance(key, int) else nodes[-1].fields[key])
        return nodes

    def walk(self) -> "Iterator[Node]":
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            if isinstance(node.value, dict):
                waiting += reversed(node.value.values())
            elif isinstance(node.value, list):
                waiting += reversed(node.value)

    def plain(self) -> object:
        if isinstance(self.value, dict):
            return {name: node.plain() for name, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.plain() for node in self.value]
        return self.value

    def passage(self) -> Passage | None:
        """A string's own text, placed in the file."""
        if self.quoted is None or not isinstance(self.value, str):
            return None
        return self.quoted.passage.unquoted(self.value, self.quoted.start, self.quoted.end, self.quoted.escape)

    def add(self, name: str, node: "Node") -> None:
        """Set a key of an object read from data, keeping any earlier value of it on record."""
        if name in self.fields:
            self.notes = self.notes or ReadingNotes()
            self.notes.repeats.append((name, node, node.plain() != self.fields[name].plain()))
        else:
            self.fields[name] = node


class BadSyntaxError(Exception):
    def __init__(self, language: str, problem: str, span: Span, remedy: str) -> None:
        super().__init__(problem)
        self.language = language
        self.problem = problem
        self.span = span
        self.remedy = remedy
