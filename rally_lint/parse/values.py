"""Turns the text of a field or section into the value that its schema speaks of."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rally_lint.kinds.shape import Part
from rally_lint.parse import placeholders
from rally_lint.parse.node import Claim, Node
from rally_lint.parse.passage import Passage
from rally_lint.parse.path_lists import claims_in, globs_in
from rally_lint.text import dates, spelling
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Span

DATE_FORMATS = ("date", "date-time")
_WRAPPED = lazy(r"(\*\*|__|`)([^*`]+)\1")
_BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}


class Piece(NamedTuple):
    """One line's share of a value."""

    text: str
    start: int
    is_code: bool = False
    # It runs on from the line above, so it starts no list item.
    wrapped: bool = False


def value_node(part: Part, pieces: Sequence[Piece], label: Span, passage: Passage, found: list[Span]) -> Node:
    """Adds to `found` the placeholders that the value is made of."""
    text = "\n".join(piece.text for piece in pieces)
    span = passage.span(pieces[0].start, pieces[-1].start + len(pieces[-1].text)) if pieces else label
    node = Node(text, span, label, text, part)
    own_text = pieces
    if part.format == "agent":
        # A name may be a hint with a real remark after it.
        own_text = [Piece(piece.text.partition(" (")[0], piece.start) for piece in pieces]
    hints = hint_spans(own_text, passage, lists_paths=part.format == "glob")
    found += hints
    node.is_unknown = bool(hints) or any(has_blank(piece, passage) for piece in pieces)
    if part.format == "glob":
        passage.budget.spend(len(text) // 16)
        node.value = [] if hints else _globs(pieces, label, passage)
        node.is_unknown = bool(hints)
    elif part.schema.get("type") == "array":
        node.value = _list(pieces, label, passage)
    else:
        node.value = canonical(part, text)
    if part.format == "paths" and not hints:
        node.claims = _claims(pieces, passage)
    return node


def has_blank(piece: Piece, passage: Passage) -> bool:
    return not piece.is_code and "{{" in piece.text and any(placeholders.blanks(piece.text, passage.budget))


def hint_spans(pieces: Sequence[Piece], passage: Passage, *, lists_paths: bool = False) -> list[Span]:
    """Where a value lies, if it is only hints."""
    if not pieces or any(piece.is_code for piece in pieces):
        return []
    if all(placeholders.is_only_hints(_without_checkbox(piece).text, lists_paths=lists_paths) for piece in pieces):
        return [passage.span(piece.start, piece.start + len(piece.text)) for piece in map(_without_checkbox, pieces)]
    # One hint may be wrapped over a few lines.
    if 1 < len(pieces) < 8 and placeholders.is_only_hints(" ".join(p.text for p in pieces), lists_paths=lists_paths):
        return [passage.span(pieces[0].start, pieces[-1].start + len(pieces[-1].text))]
    return []


def _without_checkbox(piece: Piece) -> Piece:
    box = placeholders.CHECKBOX.match(piece.text)
    return Piece(piece.text[box.end() :], piece.start + box.end()) if box else piece


def canonical(part: Part, text: str) -> str | bool | int | float:
    """The value that `text` spells, or the text itself, for the schema to refuse."""
    if part.meanings:
        chosen = spelling.choose(text, part.meanings)
        return chosen or text
    if part.format in DATE_FORMATS:
        moment = dates.moment_or_none(text)
        if moment is None:
            return text
        return moment.date().isoformat() if part.format == "date" else moment.isoformat()
    if wrapped := _WRAPPED.fullmatch(text):
        text = wrapped[2]
    wanted = part.schema.get("type")
    if wanted == "boolean":
        return _BOOLEANS.get(text.casefold(), text)
    if wanted in ("integer", "number") and re.fullmatch(r"[-+]?\d{1,18}(\.\d{1,18})?", text):
        return float(text) if "." in text else int(text)
    return text


def _globs(pieces: Sequence[Piece], label: Span, passage: Passage) -> list[Node]:
    nodes = []
    for piece in pieces:
        for glob, start, end in globs_in(piece.text):
            span = passage.span(piece.start + start, piece.start + end)
            nodes.append(Node(glob, span, label, glob, is_unknown="{{" in glob))
    return nodes


def _list(pieces: Sequence[Piece], label: Span, passage: Passage) -> list[Node]:
    """List items, or the comma-separated parts of a single line."""
    if len(pieces) == 1:
        parts = re.finditer(r"[^,\s](?:[^,]*[^,\s])?", pieces[0].text[:2000])
        pieces = [Piece(found[0], pieces[0].start + found.start()) for found in parts]
    items = [piece for piece in pieces if not piece.wrapped]
    return [Node(item.text, passage.span(item.start, item.start + len(item.text)), label, item.text) for item in items]


def _claims(pieces: Sequence[Piece], passage: Passage) -> tuple[Claim, ...]:
    claims = []
    for piece in pieces:
        is_own_text = not piece.is_code and not piece.wrapped
        for path, start, end, certain in claims_in(piece.text):
            # A project template has folders such as `{{name}}`, but it may as well be a blank.
            is_plain = "{{" not in path
            if is_plain or "/" in path:
                span = passage.span(piece.start + start, piece.start + end)
                claims.append(Claim(path, span, certain and is_own_text and is_plain))
    return tuple(claims)
