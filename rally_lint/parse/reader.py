"""Reads a stretch of Markdown lines into the object that a shape describes."""

import re
from collections.abc import Iterable

from rally_lint.hosts.names import agent_keys
from rally_lint.kinds.shape import Part, Shape
from rally_lint.parse import entries
from rally_lint.parse.entries import Stretch
from rally_lint.parse.labels import cells_of, labels_of
from rally_lint.parse.node import Node, ReadingNotes, Stray
from rally_lint.parse.outline import Occurrence, Standing, outline_of
from rally_lint.parse.page import CONTENT, PROSE, Line, LineType, Page
from rally_lint.parse.tables import table_rows
from rally_lint.parse.values import Piece, has_blank, hint_spans, value_node
from rally_lint.text import spelling
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Span

_MAX_SHORT_VALUE_WORDS = 5
_LINES_SEARCHED_OUTSIDE = 200
_EMPTY = lazy(r"[\s*_]*|\[ ?\]")


class Reader:
    """Reads one document, and gathers the values in it that are only hints."""

    def __init__(self, page: Page, skipped: set[int]) -> None:
        self.page = page
        self.passage = page.passage
        self.skipped = skipped
        self.placeholders: list[Span] = []
        # The first lines of entries that count wherever they stand, and so are no other section's entries.
        # Each has the headings of its shape, since a section whose entries are headed alike keeps its own.
        self._scattered_starts: dict[int, object] = {}

    def read(self, shape: Shape, first: int, limit: int, label: Span) -> Node:
        """The object on lines `first` to `limit`, which `label` introduces."""
        self.passage.budget.spend()
        end = self.page.span(self.page.lines[limit - 1]).end if limit > first else label.end
        remarks = ReadingNotes()
        node = Node({}, Span(label.start, max(end, label.end)), label, notes=remarks)
        scattered = {
            part: entries.headed_entries(self.page, first, limit, part.shape)
            for part in shape.by_role.get("section", [])
            if part.shape and part.flag("anywhere")
        }
        for part, headed in scattered.items():
            assert part.shape is not None
            headings = part.shape.annotation("heading")
            self._scattered_starts |= {entry.index: headings for entry in headed}
        inside = {at for found in scattered.values() for entry in found for at in range(entry.index, entry.end)}
        skipped = self.skipped | inside if inside else self.skipped
        outline = outline_of(self.page, first, limit, shape, skipped)
        remarks.strays = [Stray(found.text, self.passage.span(*found.name)) for found in outline.unknown]
        # The lines that fields have used, and the first lines of the entries that sections have taken.
        used: set[int] = set()
        taken: set[int] = set()
        # Fields come first, so that a section does not also hold the lines of a field inside it.
        for name, found in sorted(outline.occurrences.items(), key=lambda item: shape.parts[item[0]].role == "section"):
            if shape.parts[name].role == "section" or shape.parts[name].shape:
                self._add_section(node, found, used, taken)
            else:
                self._add_field(node, shape, found, used)
        for part, stretches in scattered.items():
            self._add_scattered(node, part, [entry for entry in stretches if entry.index not in taken])
        self._add_unlabelled(node, shape, first, limit, used)
        return node

    def read_headed(self, shape: Shape, stretch: Stretch) -> Node:
        """An object with its heading, whose slots are parts too."""
        line = self.page.lines[stretch.index]
        node = self.read(shape, stretch.index + 1, stretch.end, self.page.span(line))
        self.add_heading(node, shape, line, stretch.found)
        return node

    def add_heading(self, node: Node, shape: Shape, line: Line, found: re.Match[str] | None) -> None:
        node.text = line.text
        if found:
            self._add_slots(node, shape, line, found)
        elif shape.headings:
            piece = Piece(line.text, line.start)
            hints = hint_spans([piece], self.passage)
            self.placeholders += hints
            if hints or has_blank(piece, self.passage):
                for part in shape.by_role.get("heading", []):
                    node.fields[part.name] = Node(line.text, node.label, node.label, line.text, part, is_unknown=True)

    def _add_slots(self, node: Node, shape: Shape, line: Line, found: re.Match[str]) -> None:
        slots = {spelling.label_key(name): name for name, text in found.groupdict().items() if text}
        for part in shape.by_role.get("heading", []):
            slot = slots.get(spelling.label_key(part.name))
            if not slot:
                continue
            start, end = found.span(slot)
            ends_heading = found.lastgroup == slot and found.end() == len(line.text)
            if ends_heading and part.format != "date":
                # A slot matches as little as it can, so the bracket that closes a hint lies just past it.
                end = max(end, len(line.text.rstrip("*_ ")))
            text = found[slot] if part.format == "date" else line.text[start:end]
            piece = Piece(text, line.start + start)
            node.fields[part.name] = value_node(part, [piece], node.label, self.passage, self.placeholders)

    def _add_field(self, node: Node, shape: Shape, found: list[Occurrence], used: set[int]) -> None:
        assert node.notes is not None
        part = found[0].part
        if part.role == "field" and part.name not in shape.required:
            found = [one for one in found if _is_surely_a_field(one)]
        if not part.flag("repeats") and not all(one.label.is_run_in for one in found):
            # Beside a label that starts a line, one inside a line is only a mention.
            found = [one for one in found if not one.label.is_run_in]
        best = min((one.standing for one in found), default=Standing.NESTED)
        values: list[tuple[Occurrence, Node]] = []
        for one in found:
            if one.standing != best and not part.flag("repeats"):
                continue
            lines = self._field_lines(one)
            used.update((one.index, *lines))
            if pieces := self._pieces(one, lines):
                values.append((one, self._value(one, pieces)))
            else:
                node.notes.blank.setdefault(part.name, self.passage.span(*one.label.whole))
        if not values:
            return
        chosen, value = next((pair for pair in values if _is_allowed(pair[1])), values[0])
        node.fields[part.name] = value
        for one, other in values:
            if one is not chosen:
                comparable = one.label.key == chosen.label.key or (_is_allowed(value) and _is_allowed(other))
                clash = best == Standing.HEADER and comparable and not part.flag("repeats") and differ(value, other)
                node.notes.repeats.append((part.name, other, clash))

    def _field_lines(self, one: Occurrence) -> list[int]:
        lines = self.page.lines
        below = [at for at in range(one.index + 1, one.end) if lines[at].type in CONTENT]
        if one.part.role != "field":
            return below
        if one.label.value or not below or lines[below[0]].type not in PROSE:
            return []
        line = lines[below[0]]
        is_prose = len(line.text[:200].split()) > _MAX_SHORT_VALUE_WORDS or line.text.endswith(".")
        apart = line.starts_paragraph and not line.starts_item and not one.line.level
        if apart and is_prose:
            return []
        return below[:1]

    def _pieces(self, one: Occurrence, below: Iterable[int]) -> list[Piece]:
        value = one.label.value
        # The value of a joined field has the lines onto which it was wrapped.
        value_end = one.label.value_start + len(value)
        pieces = self._line_pieces((at for at in below if self.page.lines[at].start >= value_end), one.part)
        # As a glob, `**` or `[]` is a value, and not leftover markup.
        if value and (one.part.format == "glob" or not _EMPTY.fullmatch(value)):
            pieces.insert(0, Piece(value, one.label.value_start))
        return pieces

    def _line_pieces(self, indexes: Iterable[int], part: Part) -> list[Piece]:
        pieces = []
        for index in indexes:
            line = self.page.lines[index]
            if line.type is LineType.TABLE_ROW and part.format == "paths":
                pieces += [Piece(text, start, wrapped=at > 0) for at, (text, start) in enumerate(cells_of(line))]
            elif line.type in CONTENT:
                wrapped = line.depth > 0 and not line.starts_item
                pieces.append(Piece(line.text, line.start, line.type not in PROSE, wrapped))
        return pieces

    def _value(self, one: Occurrence, pieces: list[Piece]) -> Node:
        node = value_node(one.part, pieces, self.passage.span(*one.label.whole), self.passage, self.placeholders)
        node.remark = one.label.remark
        return node

    def _add_section(self, node: Node, found: list[Occurrence], used: set[int], taken: set[int]) -> None:
        """Sections of one name, or of its aliases, are read as one."""
        assert node.notes is not None
        one, part = found[0], found[0].part
        label = self.passage.span(*one.label.whole)
        pieces: list[Piece] = []
        covered = 0
        for each in found:
            if each.index >= covered:
                below = (at for at in range(each.index + 1, each.end) if at not in used and at not in self.skipped)
                pieces += self._pieces(each, below)
                covered = each.end
        if part.layout:
            items = [item for each in found for item in self._entries(each, taken)]
            span = Span(label.start, max(label.end, self.page.span(self.page.lines[found[-1].end - 1]).end))
            hints = [] if items else hint_spans(pieces, self.passage)
            self.placeholders += hints
            if items or hints or part.flag("bare"):
                node.fields[part.name] = Node(items, span, label, part=part)
        elif pieces and part.shape and not hint_spans(pieces, self.passage):
            node.fields[part.name] = self.read(part.shape, one.index + 1, one.end, label)
            node.fields[part.name].part = part
        elif pieces or part.flag("bare"):
            node.fields[part.name] = self._value(one, pieces)
        if part.name not in node.fields:
            node.notes.blank[part.name] = label

    def _entries(self, one: Occurrence, taken: set[int]) -> list[Node]:
        part, shape = one.part, one.part.shape
        assert shape is not None
        if part.layout == "table":
            return list(table_rows(self.page, self.page.lines[one.index + 1 : one.end], shape, self.placeholders))
        found = entries.entries_in(self.page, one.index + 1, one.end, part, self.skipped)
        stretches = [stretch for stretch in found if stretch.index not in taken]
        if not part.flag("anywhere"):
            headings = shape.annotation("heading")
            stretches = [one for one in stretches if self._scattered_starts.get(one.index, headings) == headings]
        taken.update(stretch.index for stretch in stretches)
        return [self._entry(shape, stretch) for stretch in stretches]

    def _entry(self, shape: Shape, stretch: Stretch) -> Node:
        node = self.read_headed(shape, stretch)
        line = self.page.lines[stretch.index]
        # In `- **P1**: the total is 0`, the label heads the entry and the rest is its body.
        if line.level or not labels_of(line):
            return node
        label = labels_of(line)[0]
        if label.value:
            piece = Piece(label.value, label.value_start)
            for part in shape.by_role.get("body", []):
                body = value_node(part, [piece], node.label, self.passage, self.placeholders)
                node.fields.setdefault(part.name, body)
        return node

    def _add_scattered(self, node: Node, part: Part, stretches: list[Stretch]) -> None:
        """Entries that count wherever in the document they stand."""
        assert part.shape is not None
        if not stretches:
            return
        items = [self.read_headed(part.shape, stretch) for stretch in stretches]
        next_starts = [stretch.index for stretch in stretches[1:]] + [len(self.page.lines)]
        for item, stretch, next_start in zip(items, stretches, next_starts, strict=True):
            self.note_headings_outside(item, part.shape, stretch.end, next_start)
        section = node.fields.setdefault(part.name, Node([], items[0].span, items[0].label, part=part))
        section.value = sorted(section.items + items, key=lambda item: item.span)

    def note_headings_outside(self, node: Node, shape: Shape, first: int, limit: int) -> None:
        """A section headed at its holder's own level ends the holder; the help can say so."""
        assert node.notes is not None
        for line in self.page.lines[first : min(limit, first + _LINES_SEARCHED_OUTSIDE)]:
            if line.level and labels_of(line)[0].key in shape.by_label:
                node.notes.strays.append(Stray(labels_of(line)[0].text, self.page.span(line), outside=True))

    def _add_unlabelled(self, node: Node, shape: Shape, first: int, limit: int, used: set[int]) -> None:
        for part in shape.by_role.get("body", []):
            if pieces := self._line_pieces((at for at in range(first, limit) if at not in used), part):
                node.fields[part.name] = value_node(part, pieces, node.label, self.passage, self.placeholders)
        for part in shape.by_role.get("phrase", []):
            phrases = [" ".join(spelling.words(phrase)) for phrase in (part.name, *part.aliases)]
            for line in self.page.lines[first:limit]:
                said = f" {' '.join(spelling.words(line.text[:500]))} "
                if (line.level or line.type in PROSE) and any(f" {phrase} " in said for phrase in phrases):
                    node.fields[part.name] = Node(True, self.page.span(line), node.label, line.text, part)
                    _drop_bare_entries(node)
                    break


def _drop_bare_entries(node: Node) -> None:
    """Beside "No active task", an `Active Work` heading with nothing under it starts no entry."""
    for section in node.fields.values():
        if section.items:
            section.value = [item for item in section.items if _has_more_than_a_heading(item)]


def _has_more_than_a_heading(entry: Node) -> bool:
    return any(value.part and value.part.role != "heading" for value in entry.fields.values())


def _is_surely_a_field(found: Occurrence) -> bool:
    """Below the header, a plain `Name:` may just be prose."""
    if found.standing == Standing.BODY:
        return found.label.strong
    return found.standing < Standing.BODY


def _is_allowed(node: Node) -> bool:
    return node.part is not None and node.value in node.part.meanings.values()


def differ(one: Node, other: Node) -> bool:
    if one.is_unknown or other.is_unknown:
        return False
    if one.part and one.part.format == "agent":
        return agent_keys(one.text) != agent_keys(other.text)
    return str(one.plain()).casefold().split() != str(other.plain()).casefold().split()
