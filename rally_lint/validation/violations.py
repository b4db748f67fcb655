"""A document's schema violations, each with its place and its remedy."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from rally_lint.kinds.shape import Part, Shape
from rally_lint.parse.document import Document
from rally_lint.parse.node import Node, ReadingNotes, Stray
from rally_lint.text.source import Source, Span
from rally_lint.text.spelling import label_key
from rally_lint.text.wording import listed, nearest, quote, shorten
from rally_lint.validation.expectation import allowed_values, expectation, nearest_value
from rally_lint.validation.keys import validation_key
from rally_lint.validation.validator import errors_of

if TYPE_CHECKING:
    from jsonschema import ValidationError

_MAX_STRAYS = 100
_SECTION_ROLES = ("section", "body")
_THE_ROW = "The row"
_THE_TABLE = "The table"
# A schema with none of these keywords has no objection to an empty document.
_DEMANDING_KEYWORDS = ("required", "anyOf", "if", "additionalProperties")


class Violation(NamedTuple):
    rule: str
    span: Span
    message: str
    help: str
    # The object that lacks a part or holds the value, and the parts that would each fix a lack.
    holder: Node
    wanted: tuple[Part, ...] = ()
    misspelt: Stray | None = None
    # The allowed value that was probably meant.
    nearest: str | None = None
    # The part is there, but under a heading of the wrong level.
    is_elsewhere: bool = False
    from_team_schema: bool = False


def violations_of(document: Document, source: Source, valid: set[str] | None = None) -> list[Violation]:
    """`valid` has the validation keys of documents that passed, and gains this one's."""
    if valid is None:
        valid = set()
    found: dict[tuple[Span, str], Violation] = {}
    data = document.root.plain()
    for schema, root in document.shape.schemas:
        if not data and schema.keys().isdisjoint(_DEMANDING_KEYWORDS):
            continue
        key = validation_key(data, schema, root)
        if key in valid:
            continue
        is_team_schema = root is document.kind.team_schema
        has_errors = False
        for error in _distinct(errors_of(data, schema, root)):
            has_errors = True
            for violation in _Translator(document, source, error).violations():
                found[violation.span, violation.message] = violation._replace(from_team_schema=is_team_schema)
        if not has_errors:
            valid.add(key)
    return list(found.values())


def _distinct(errors: "Iterator[ValidationError]") -> "Iterator[ValidationError]":
    """`required` fails once for each name, and the first of its errors is read for them all."""
    last_place = None
    for error in errors:
        place = (id(error.schema), error.absolute_path) if error.validator == "required" else None
        if place is None or place != last_place:
            yield error
        last_place = place


def noun_of(document: Document) -> str:
    """The kind's title as it is written inside a sentence."""
    title = document.kind.title
    return title.lower() if title[1:].islower() else title


class _Translator:
    """Puts one of jsonschema's errors into the document's own terms."""

    def __init__(self, document: Document, source: Source, error: "ValidationError") -> None:
        self.document = document
        self.source = source
        self.error = error
        # The nodes from the document's root down to the one that the error is about.
        self.trail = document.root.trail(error.absolute_path)
        self.node = self.trail[-1]
        self.notes = self.node.notes or ReadingNotes()

    def violations(self) -> Iterator[Violation]:
        if any(node.is_unknown for node in self.trail):
            return
        keyword, wanted = self.error.validator, self.error.validator_value
        if keyword == "required" and isinstance(wanted, list):
            for name in wanted:
                if name not in self.node.fields:
                    yield from self._missing([name])
        elif keyword in ("anyOf", "oneOf") and self.error.context and _alternatives(wanted):
            yield from self._missing(_alternatives(wanted))
        else:
            yield self._invalid()

    @property
    def shape(self) -> Shape:
        """The shape of the innermost object around the error."""
        for node in reversed(self.trail):
            if node.part and node.part.shape:
                return node.part.shape
        return self.document.shape

    @property
    def subject(self) -> str:
        """What a message calls the object that has the problem."""
        if len(self.trail) == 1:
            return f"The {noun_of(self.document)}"
        parent = self.trail[-2]
        if parent.part and parent.part.layout == "table":
            # A row is its own label, unless the table lacks a column.
            return _THE_ROW if self.node.label == self.node.span else _THE_TABLE
        key = self.error.absolute_path[-1]
        if isinstance(key, int):
            return quote(self.node.text)
        return f"`{shorten(key, 60)}`"

    def _invalid(self) -> Violation:
        problem, remedy = expectation(self.error)
        is_one_line = not isinstance(self.node.value, dict | list) and "\n" not in self.node.text
        span = self.node.span if is_one_line else self.node.label
        names = [key for key in self.error.absolute_path if isinstance(key, str)]
        if names and names[-1]:
            holder = self.trail[-2]
            name = f"`{shorten(names[-1], 60)}`"
            message = f"{name} is {quote(self.node.text)}, which {problem}" if is_one_line else f"{name} {problem}"
        else:
            holder = self.node
            message = f"{self.subject} {problem}"
        return Violation("invalid-value", span, message, remedy, holder, nearest=nearest_value(self.error))

    def _missing(self, names: list[str]) -> Iterator[Violation]:
        """The violation for an object that has none of `names`, unless a rule of its own reports that."""
        parts = tuple(self.shape.parts.get(name, Part(name, {}, {}, {})) for name in names)
        part = parts[0]
        if part.schema.get("x-rally-rule"):
            return
        if part.role == "heading":
            yield self._wrong_heading()
            return
        noun = self._noun_for(part)
        empty = next((part for part in parts if part.name in self.notes.blank), None)
        misspelt = None
        if part.role == "body":
            message = f"{self.subject} has no text"
            remedy = f"Write it under the heading. {part.description}"
        elif empty:
            message = f"{self.subject} has an empty `{empty.name}` {noun}"
            remedy = f"Fill it in, on line {self._line(self.notes.blank[empty.name])}. {_advice(empty)}"
        else:
            lacking = "value" if self.subject == _THE_ROW else noun
            message = f"{self.subject} has no {_listed_labels(parts)} {lacking}"
            misspelt, remedy, parts = self._remedy(parts, noun)
        rule = "missing-section" if part.role in _SECTION_ROLES else "missing-field"
        is_elsewhere = self._heading_outside(parts) is not None
        yield Violation(
            rule, self.node.label, message, remedy.strip(), self.node, parts, misspelt, is_elsewhere=is_elsewhere
        )

    def _noun_for(self, part: Part) -> str:
        if self.document.is_data:
            return "key"
        if self.subject == _THE_TABLE:
            return "column"
        if part.role in _SECTION_ROLES:
            return "section"
        return "field"

    def _wrong_heading(self) -> Violation:
        form = self.shape.headings[0].text if self.shape.headings else "<title>"
        if len(self.trail) == 1:
            message = f"{self.subject} has no title of the form `{form}`"
            return Violation("missing-section", self.node.label, message, f"Start it with `# {form}`.", self.node)
        message = f"The heading {self.subject} is not of the form `{form}`"
        remedy = f"Write `{form}`, with the date as YYYY-MM-DD."
        return Violation("invalid-value", self.node.label, message, remedy, self.node)

    def _remedy(self, parts: tuple[Part, ...], noun: str) -> tuple[Stray | None, str, tuple[Part, ...]]:
        """The label that is probably a misspelling of a part, the advice, and the parts that the advice is about."""
        if outside := self._heading_outside(parts):
            line = self._line(outside.span)
            return None, f"The heading on line {line} is outside it: make that heading deeper than this one.", parts
        strays = [stray for stray in self.notes.strays[:_MAX_STRAYS] if not stray.outside]
        for part in parts:
            if stray := _misspelling(part, strays):
                return stray, f"Change {quote(stray.text)} on line {self._line(stray.span)} to `{part.name}`.", (part,)
        if noun == "column" or self.subject == _THE_ROW:
            return None, f"Add it to the table. {_advice(parts[0])}", parts
        return None, _how_to_add(parts, noun), parts

    def _heading_outside(self, parts: tuple[Part, ...]) -> Stray | None:
        """The heading of one of the parts, if it lies just past the object's end."""
        for stray in self.notes.strays:
            if stray.outside and self.shape.by_label[label_key(stray.text)] in parts:
                return stray
        return None

    def _line(self, span: Span) -> int:
        return self.source.position(span.start)[0]


def _alternatives(branches: object) -> list[str]:
    """The names in `anyOf: [{required: [a]}, {required: [b]}]`, or nothing for any other choice."""
    if not isinstance(branches, list):
        return []
    names = []
    for branch in branches:
        if not isinstance(branch, dict) or set(branch) != {"required"} or len(branch["required"]) != 1:
            return []
        names += branch["required"]
    return names


def _listed_labels(parts: tuple[Part, ...]) -> str:
    """Among alternatives, a phrase such as "No active task" is left for the advice to mention."""
    named = [part for part in parts if part.role != "phrase" or len(parts) == 1]
    return listed(f"`{_label_of(part)}`" for part in named)


def _label_of(part: Part) -> str:
    """Entries that stand anywhere have no section, so they go by their own heading."""
    if part.shape and part.shape.headings and part.flag("anywhere") and not part.flag("bare"):
        return part.shape.headings[0].text
    return part.name


def _how_to_add(parts: tuple[Part, ...], noun: str) -> str:
    part, *others = parts
    if noun == "section":
        addition = f"Add a section headed `{_label_of(part)}`."
    elif noun == "key":
        addition = f"Add `{part.name}: ...`."
    else:
        addition = f"Add `**{part.name}:** ...`."
    phrases = "".join(f' Or write "{other.name}".' for other in others if other.role == "phrase")
    return f"{addition} {_advice(part)}{phrases}"


def _advice(part: Part) -> str:
    if "enum" in part.schema:
        return f"{part.description} Use {allowed_values(part.schema['enum'])}."
    return part.description


def _misspelling(part: Part, strays: list[Stray]) -> Stray | None:
    by_key = {label_key(stray.text): stray for stray in strays}
    key = label_key(part.name)
    if key in by_key:
        return by_key[key]
    # Swapped letters, as in `Form` for `From`, make a short word too unlike for `nearest`.
    for other, stray in by_key.items():
        if len(key) > 2 and sorted(other) == sorted(key):
            return stray
    close = nearest(key, by_key, cutoff=0.8)
    return by_key[close] if close else None
