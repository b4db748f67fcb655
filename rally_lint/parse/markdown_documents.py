"""Recognises the documents on a Markdown page, and reads each."""

import re

from rally_lint.kinds.catalog import Catalog, Kind, Title
from rally_lint.kinds.shape import Shape
from rally_lint.parse import entries, placeholders
from rally_lint.parse.adopt import Adopter
from rally_lint.parse.document import Document
from rally_lint.parse.entries import Stretch
from rally_lint.parse.labels import labels_of
from rally_lint.parse.node import Node
from rally_lint.parse.page import PROSE, Line, Page
from rally_lint.parse.reader import Reader, differ
from rally_lint.parse.values import Piece, hint_spans
from rally_lint.text import limits
from rally_lint.text.source import Span

_LABELS_THAT_CONVINCE = 3


class _Candidate:
    def __init__(self, index: int, title: Title, needs_signature: bool) -> None:
        self.index = index
        self.title = title
        # An ordinary heading could look the same, so it needs one of the kind's own parts under it.
        self.needs_signature = needs_signature


def headed_documents(page: Page, catalog: Catalog, front: Node | None, *, heading_is_enough: bool) -> list[Document]:
    candidates = _candidates(page, catalog, heading_is_enough)
    documents: list[Document] = []
    limit = len(page.lines)
    # Backwards, since a document ends at the next one that is recognised.
    for candidate in reversed(candidates):
        title, index = candidate.title, candidate.index
        stretch = Stretch(index, page.section_end(index, limit), title.found)
        reader = Reader(page, set())
        document = Document(title.kind, title.shape, reader.read_headed(title.shape, stretch), reader.placeholders)
        if front and candidate is _first_to_know(front, candidates):
            _add_front_matter(document, front, page)
        holds_next = stretch.end == limit < len(page.lines) and page.lines[limit].level > page.lines[index].level
        is_file_title = holds_next and not _labelled(document.root, title.shape)
        if is_file_title or (candidate.needs_signature and not _has_signature(document)):
            continue
        reader.note_headings_outside(document.root, title.shape, stretch.end, limit)
        document.placeholders += page_placeholders(page, index, stretch.end, set())
        documents.append(document)
        limit = index
    return documents[::-1]


def whole_document(page: Page, kind: Kind, front: Node | None) -> Document:
    shape, lines = kind.shape, page.lines
    limit = 0 if shape.annotation("syntax") == "front-matter" else len(lines)
    skipped = entries.specimen_lines(page, 0, limit)
    reader = Reader(page, skipped)
    line, found = _title_line(page, shape, limit)
    label = page.span(line) if line else page.passage.span(0, 0)
    root = reader.read(shape, 0, limit, label)
    if line and found:
        reader.add_heading(root, shape, line, found)
    document = Document(kind, shape, root, reader.placeholders, page=page)
    if front:
        _add_front_matter(document, front, page)
    document.placeholders += page_placeholders(page, 0, limit, skipped)
    if not shape.annotation("placeholders", True):
        document.placeholders.clear()
    return document


def _title_line(page: Page, shape: Shape, limit: int) -> tuple[Line | None, re.Match[str] | None]:
    """The first heading of the shape's form, with its match. Failing that, the first line of text."""
    for line in page.lines[:limit]:
        if found := entries.heading_match(shape, line):
            return line, found
    for line in page.lines:
        if line.level or line.type in PROSE:
            return line, None
    return None, None


def page_placeholders(page: Page, first: int, limit: int, skipped: set[int]) -> list[Span]:
    """Blanks anywhere, and list items that are only hints."""
    found, passage = [], page.passage
    for index in range(first, limit):
        line = page.lines[index]
        if index in skipped or not (line.level or line.type in PROSE):
            continue
        if "{{" in line.text:
            for start, end in placeholders.blanks(line.text, passage.budget):
                found.append(passage.span(line.start + start, line.start + end))
        if placeholders.may_be_hint(line.text) and _is_whole_item_or_section(page, index, first, limit):
            found += hint_spans([Piece(line.text, line.start)], passage)
    return found


def _is_whole_item_or_section(page: Page, index: int, first: int, limit: int) -> bool:
    line = page.lines[index]
    follows_heading = index > first and page.lines[index - 1].level > 0 and not line.level
    if index + 1 >= limit:
        return line.starts_item or follows_heading
    after = page.lines[index + 1]
    item_goes_on = after.depth > line.depth or (after.depth == line.depth and not after.starts_item)
    return (line.starts_item and not item_goes_on) or (follows_heading and after.level > 0)


def _candidates(page: Page, catalog: Catalog, heading_is_enough: bool) -> list[_Candidate]:
    found: list[_Candidate] = []
    around: list[_Candidate] = []
    for index, line in enumerate(page.lines):
        if not line.level:
            continue
        around = [outer for outer in around if page.lines[outer.index].level < line.level]
        title = catalog.title(line.text)
        if title is None:
            continue
        if around and _is_part_of(around[-1].title.shape, line):
            continue
        is_bare = not title.form.is_complete(title.found) or (bool(around) and " " not in line.text.strip())
        follows = title.shape.annotation("follows")
        if follows and not heading_is_enough and all(one.title.kind.name not in follows for one in found):
            continue
        # A reply's heading within another document may as well be one of its sections.
        is_bare = is_bare or bool(follows and around)
        found.append(_Candidate(index, title, not heading_is_enough or (is_bare and "_" not in line.text)))
        around.append(found[-1])
    if len(found) > limits.MAX_DOCUMENTS:
        raise limits.past_limit(f"it has more than {limits.MAX_DOCUMENTS:,} documents")
    return found


def _is_part_of(shape: Shape, heading: Line) -> bool:
    """Whether a heading that could start a document is a section of the document around it."""
    part = shape.by_label.get(labels_of(heading)[0].key)
    return part is not None and (part.role == "section" or part.name in shape.required)


def _labelled(root: Node, shape: Shape) -> set[str]:
    """The parts whose labels are there, with or without a value."""
    blank = root.notes.blank if root.notes else {}
    return {name for name in (*root.fields, *blank) if shape.parts[name].role not in ("heading", "body")}


def _has_signature(document: Document) -> bool:
    shape = document.shape
    present = _labelled(document.root, shape)
    signature = set(shape.annotation("signature", shape.required - {"Status"}))
    if present & shape.required:
        signature |= shape.sometimes_required
    return bool(present & signature) or (not shape.required and document.kind.builtin_schema is None)


def follows_template(document: Document) -> bool:
    """Whether it is of a team's own kind, or has the labels and the words that its kind requires."""
    schema, shape = document.kind.builtin_schema, document.shape
    if schema is None:
        return True
    present = _labelled(document.root, shape)
    choices = [branch["anyOf"] for branch in schema.get("allOf", ()) if "anyOf" in branch]
    if not all(any(present.issuperset(one["required"]) for one in choice) for choice in choices):
        return False
    parts = (shape.parts[name] for name in schema.get("required", ()))
    required = [part for part in parts if part.role not in ("heading", "body")]
    if any("enum" in part.schema and document.root.string(part.name) not in part.schema["enum"] for part in required):
        return False
    missing = sum(part.name not in present for part in required)
    # With so many of its labels, one that is missing is a slip, and not another template.
    return missing == 0 or (missing == 1 and len(required) + len(choices) > _LABELS_THAT_CONVINCE)


def _first_to_know(front: Node, candidates: list[_Candidate]) -> _Candidate:
    """Front matter belongs to the first document that needs one of its keys."""
    keys = {key.casefold() for key in front.fields}
    knowing = (one for one in candidates[:8] if keys & {name.casefold() for name in one.title.shape.required})
    return next(knowing, candidates[0])


def _add_front_matter(document: Document, front: Node, page: Page) -> None:
    adopter = Adopter(page.passage)
    root, adopted = document.root, adopter.object(front, document.shape)
    assert root.notes is not None
    assert adopted.notes is not None
    for name, node in adopted.fields.items():
        part = document.shape.parts[name]
        if name not in root.fields and part.role != "body":
            root.fields[name] = node
        elif part.role == "field":
            root.notes.repeats.append((name, node, differ(root.fields[name], node)))
    root.notes.repeats += adopted.notes.repeats
    root.notes.blank |= adopted.notes.blank
    document.placeholders += adopter.placeholders
