"""A document's schema violations, each with its place and its remedy."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from rally_lint.kinds.shape import Part, Shape
from rally_lint.parse.document import Document
from rally_lint.parse.node import Node, Stray
from rally_lint.text.source import Source, Span
from rally_lint.text.spelling import label_key
from rally_lint.text.wording import listed, nearest, quote, shorten
from rally_lint.validation.expectation import allowed_values, expectation, nearest_value
from rally_lint.validation.keys import validation_key
from rally_lint.validation.validator import errors_of

if TYPE_CHECKING:
    from jsonschema import ValidationError

_MAX_STRAYS = 100


class Violation(NamedTuple):
    rule: str
    span: Span
    message: str
    help: str
    # The object that lacks a part or holds the value, and the parts that would each mend a lack.
    holder: Node
    wanted: tuple[Part, ...] = ()
    misspelt: Stray | None = None
    # The allowed value that was probably meant.
    nearest: str | None = None
    # The part is there, but under a heading of the wrong level.
    is_elsewhere: bool = False
    from_team_schema: bool = False


def violations_of(document: Document, source: Source, valid: set[str] | None = None) -> list[Violation]:
    """`valid` has the likenesses of documents that passed, and gains this one's."""
    found: dict[tuple[Span, str], Violation] = {}
    data, valid = document.root.plain(), set() if valid is None else valid
    for schema, root in document.shape.schemas:
        if schema.keys().isdisjoint(("required", "anyOf", "if", "additionalProperties")) and not data:
            continue
        if (like := validation_key(data, schema, root)) in valid:
            continue
        has_errors = False
        for error in _distinct(errors_of(data, schema, root)):
            has_errors = True
            for violation in _Translator(document, source, error).violations():
                is_team = root is document.kind.team_schema
                found[violation.span, violation.message] = violation._replace(from_team_schema=is_team)
        if not has_errors:
            valid.add(like)
    return list(found.values())


def _distinct(errors: "Iterator[ValidationError]") -> "Iterator[ValidationError]":
    """`required` fails once for each name, and the first of its errors is read for them all."""
    last = None
    for error in errors:
        place = (id(error.schema), error.absolute_path) if error.validator == "required" else None
        if place is None or place != last:
            yield error
        last = place


def noun_of(document: Document) -> str:
    title = document.kind.title
    return title.lower() if title[1:].islower() else title


class _Translator:
    def __init__(self, document: Document, source: Source, error: "ValidationError") -> None:
        self.document = document
        self.source = source
        self.error = error
        self.trail = document.root.trail(error.absolute_path)
        self.node = self.trail[-1]

    def violations(self) -> Iterator[Violation]:
        if any(node.is_unknown for node in self.trail):
            return
        keyword, wanted = self.error.validator, self.error.validator_value
        if keyword == "required" and isinstance(wanted, list):
            for name in wanted:
                yield from self._missing([name]) if name not in self.node.fields else ()
        elif keyword in ("anyOf", "oneOf") and self.error.context and (names := _alternatives(wanted)):
            yield from self._missing(names)
        else:
            yield self._invalid()

    @property
    def shape(self) -> Shape:
        shapes = (node.part.shape for node in reversed(self.trail) if node.part and node.part.shape)
        return next(shapes, self.document.shape)

    @property
    def subject(self) -> str:
        """What a message calls the object at fault."""
        if len(self.trail) == 1:
            return f"The {noun_of(self.document)}"
        key, layout = self.error.absolute_path[-1], self.trail[-2].part and self.trail[-2].part.layout
        if layout == "table":
            return "The row" if self.node.label == self.node.span else "The table"
        return quote(self.node.text) if isinstance(key, int) else f"`{shorten(key, 60)}`"

    def _invalid(self) -> Violation:
        fault, remedy = expectation(self.error)
        name = next((key for key in reversed(self.error.absolute_path) if isinstance(key, str)), None)
        what = f"`{shorten(name, 60)}`" if name else self.subject
        is_scalar = not isinstance(self.node.value, dict | list) and "\n" not in self.node.text
        message = f"{what} is {quote(self.node.text)}, which {fault}" if is_scalar and name else f"{what} {fault}"
        span = self.node.span if is_scalar else self.node.label
        return Violation(
            "invalid-value",
            span,
            message,
            remedy,
            self.trail[-2] if name else self.node,
            nearest=nearest_value(self.error),
        )

    def _missing(self, names: list[str]) -> Iterator[Violation]:
        parts = tuple(self.shape.parts.get(name) or Part(name, {}, {}, {}) for name in names)
        part = parts[0]
        if part.schema.get("x-rally-rule"):
            return
        if part.role == "heading":
            yield self._misheaded()
            return
        is_section = part.role in ("section", "body")
        sort = (
            "key"
            if self.document.is_data
            else "column"
            if self.subject == "The table"
            else "section"
            if is_section
            else "field"
        )
        labels = listed(f"`{_written(part)}`" for part in parts if part.role != "phrase" or len(parts) == 1)
        blank = self.node.notes.blank if self.node.notes else {}
        empty = next((part for part in parts if part.name in blank), None)
        misspelt = None
        if part.role == "body":
            message, remedy = f"{self.subject} has no text", f"Write it under the heading. {part.description}"
        elif empty:
            message = f"{self.subject} has an empty `{empty.name}` {sort}"
            remedy = f"Fill it in, on line {self._line(blank[empty.name])}. {_advice(empty)}"
        else:
            message = f"{self.subject} has no {labels} {'value' if self.subject == 'The row' else sort}"
            misspelt, remedy, parts = self._remedy(parts, sort)
        rule = "missing-section" if is_section else "missing-field"
        yield Violation(
            rule,
            self.node.label,
            message,
            remedy.strip(),
            self.node,
            parts,
            misspelt,
            is_elsewhere=self._outside(parts) is not None,
        )

    def _misheaded(self) -> Violation:
        form = self.shape.headings[0].text if self.shape.headings else "<title>"
        if len(self.trail) == 1:
            message = f"{self.subject} has no title of the form `{form}`"
            return Violation("missing-section", self.node.label, message, f"Start it with `# {form}`.", self.node)
        message = f"The heading {self.subject} is not of the form `{form}`"
        return Violation(
            "invalid-value", self.node.label, message, f"Write `{form}`, with the date as YYYY-MM-DD.", self.node
        )

    def _remedy(self, parts: tuple[Part, ...], sort: str) -> tuple[Stray | None, str, tuple[Part, ...]]:
        """The label that was probably meant, the advice, and the parts with that one first."""
        strays = self.node.notes.strays[:_MAX_STRAYS] if self.node.notes else []
        if outside := self._outside(parts):
            line = self._line(outside.span)
            return None, f"The heading on line {line} is outside it: make that heading deeper than this one.", parts
        for part in parts:
            if stray := _misspelling(part, [stray for stray in strays if not stray.outside]):
                return stray, f"Change {quote(stray.text)} on line {self._line(stray.span)} to `{part.name}`.", (part,)
        part = parts[0]
        if sort == "column" or self.subject == "The row":
            return None, f"Add it to the table. {_advice(part)}", parts
        example = f"{part.name}: ..." if sort == "key" else f"**{part.name}:** ..."
        add = f"Add a section headed `{_written(part)}`." if sort == "section" else f"Add `{example}`."
        phrases = "".join(f' Or write "{part.name}".' for part in parts[1:] if part.role == "phrase")
        return None, f"{add} {_advice(part)}{phrases}", parts

    def _outside(self, parts: tuple[Part, ...]) -> Stray | None:
        strays = self.node.notes.strays if self.node.notes else []
        return next((one for one in strays if one.outside and self.shape.by_label[label_key(one.text)] in parts), None)

    def _line(self, span: Span) -> int:
        return self.source.position(span.start)[0]


def _alternatives(branches: object) -> list[str]:
    """The names in `anyOf: [{required: [a]}, {required: [b]}]`, or nothing for any other choice."""
    if not isinstance(branches, list) or not all(
        isinstance(one, dict) and set(one) == {"required"} for one in branches
    ):
        return []
    return [one["required"][0] for one in branches] if all(len(one["required"]) == 1 for one in branches) else []


def _written(part: Part) -> str:
    """Entries that stand anywhere have no section, so they go by their own heading."""
    has_no_section = part.shape and part.shape.headings and part.flag("anywhere") and not part.flag("bare")
    return part.shape.headings[0].text if part.shape and has_no_section else part.name


def _advice(part: Part) -> str:
    values = f" Use {allowed_values(part.schema['enum'])}." if "enum" in part.schema else ""
    return part.description + values


def _misspelling(part: Part, strays: list[Stray]) -> Stray | None:
    by_key = {label_key(stray.text): stray for stray in strays}
    key = label_key(part.name)
    if key in by_key:
        return by_key[key]
    swapped = next((other for other in by_key if len(key) > 2 and sorted(other) == sorted(key)), None)
    close = swapped or nearest(key, by_key, 0.8)
    return by_key[close] if close else None
