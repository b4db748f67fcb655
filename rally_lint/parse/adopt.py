"""Fits data from YAML to a shape, so that `build_status: pass` reads as `**Build Status:** PASS` does."""

from dataclasses import replace

from rally_lint.kinds.shape import Part, Shape
from rally_lint.parse.node import Node, ReadingNotes, Stray
from rally_lint.parse.passage import Passage
from rally_lint.parse.values import Piece, value_node
from rally_lint.text.source import Span
from rally_lint.text.spelling import label_key


def is_blank(node: Node) -> bool:
    return node.value is None or (isinstance(node.value, str) and not node.value.strip())


def pairs(node: Node) -> list[tuple[str, Node]]:
    """An object's keys with their repeats, or those of each object in a list."""
    found: list[tuple[str, Node]] = []
    for holder in node.items_or_self():
        found += holder.fields.items()
        if holder.notes:
            found += [(name, value) for name, value, _ in holder.notes.repeats]
    return sorted(found, key=lambda pair: pair[1].label)


class Adopter:
    def __init__(self, file: Passage) -> None:
        self.file = file
        self.placeholders: list[Span] = []

    def object(self, node: Node, shape: Shape) -> Node:
        adopted = Node({}, node.span, node.label, node.text, notes=ReadingNotes())
        assert adopted.notes is not None
        for key, value in pairs(node):
            part = shape.by_label.get(label_key(key[:80]))
            if part is None:
                adopted.notes.strays.append(Stray(key, value.label))
            elif is_blank(value):
                adopted.notes.blank[part.name] = value.label
            elif part.name not in adopted.fields or adopted.fields[part.name].remark == label_key(key):
                adopted.add(part.name, replace(self.value(value, part), remark=label_key(key)))
        for part in shape.by_role.get("body", []):
            if not is_blank(node) and node.value not in ({}, []):
                adopted.fields[part.name] = self._text(node, part)
        return adopted

    def value(self, node: Node, part: Part) -> Node:
        if part.shape and part.layout:
            return replace(
                node, value=[self._entry(name, entry, part.shape) for name, entry in named_entries(node)], part=part
            )
        return replace(self.object(node, part.shape), part=part) if part.shape else self._text(node, part)

    def _entry(self, name: str, node: Node, shape: Shape) -> Node:
        return replace(self.object(node, shape), text=name)

    def _text(self, node: Node, part: Part) -> Node:
        """Any value as text, or as a list of it."""
        leaves = [leaf for leaf in node.walk() if not isinstance(leaf.value, dict | list) and not is_blank(leaf)]
        # Unquoted, `{{NAME}}` and `[a hint]` are YAML collections.
        if node.text.startswith("{{") or (len(leaves) == 1 and node.text == f"[{leaves[0].text}]"):
            leaves = [node]
        values = [self._leaf(leaf, part, node.label) for leaf in leaves]
        if len(values) == 1:
            return replace(values[0], span=node.span)
        text = "\n".join(value.text for value in values)
        is_list = part.schema.get("type") == "array"
        items = [item for value in values for item in value.items]
        return Node(items if is_list else text, node.span, node.label, text, part)

    def _leaf(self, leaf: Node, part: Part, label: Span) -> Node:
        passage = leaf.passage()
        if passage is None:
            passage = self.file.unquoted(leaf.text, *leaf.span, "")
        pieces, start = [], 0
        for line in passage.text.split("\n"):
            if line.strip():
                pieces.append(Piece(line.strip(), start + len(line) - len(line.lstrip())))
            start += len(line) + 1
        return value_node(part, pieces, label, passage, self.placeholders)


def named_entries(node: Node) -> list[tuple[str, Node]]:
    """Entries written as `name: {...}`, `- name: {...}` or `- {name: ..., ...}`."""
    if not node.items:
        return pairs(node)
    named = []
    for item in node.items:
        key, value = next(iter(item.fields.items()), (item.text, item))
        if len(item.fields) == 1 and isinstance(value.value, dict | list) and (value.fields or pairs(value)):
            named.append((key, value))
        elif label_key(key) in ("name", "id", "group", "teammate", "agent"):
            named.append((value.text, item))
        else:
            named.append((key, item))
    return named
