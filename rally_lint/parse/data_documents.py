"""Recognises the documents in YAML, JSON and calls: messages, ownership maps and agent handoffs."""

import re
from dataclasses import replace

from rally_lint.kinds.catalog import Catalog, Kind
from rally_lint.kinds.shape import Shape
from rally_lint.parse import placeholders
from rally_lint.parse.adopt import Adopter, is_blank, named_entries, pairs
from rally_lint.parse.blocks import read_page
from rally_lint.parse.document import Document, ParsedFile
from rally_lint.parse.literals import LiteralReader
from rally_lint.parse.markdown_documents import headed_documents, page_placeholders
from rally_lint.parse.message_blocks import MESSAGE_KEY, OWNERSHIP_KEY, Block, Call
from rally_lint.parse.node import BadSyntaxError, Node, ReadingNotes, Stray
from rally_lint.parse.passage import Passage
from rally_lint.parse.yaml_nodes import read_yaml_leniently
from rally_lint.text import limits
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Span
from rally_lint.text.wording import nearest

_MESSAGE_KEYS = frozenset({"type", "recipient", "content", "summary", "to", "message", "request_id", "approve"})
_CHECKED_KEYS = _MESSAGE_KEYS | {"from", "reason", "feedback"}
_TEXT_KEYS = ("content", "message")
_HAS_MESSAGE_KEY = lazy(rf"(?<![\w-])(?:{'|'.join(sorted(_MESSAGE_KEYS))})[\"']?\s?[:=]")
_TYPE_OR_VARIABLE = lazy(
    r"""(?:string|str|text|boolean|bool|object|number|int|any)\??|\$\{?\w+\}?|\{[\w.-]+\}"""
    r"""|["']?[\w-]+["']?(?: ?(?:[|/]|\bor\b) ?["']?[\w-]+["']?)+"""
)
_TEMPLATE_VALUE = lazy(r"\{\{|\[[^\]]*\][\s:,-]*\[")
_SIGNATURE_VALUE = lazy(r"""\{|\[(?![A-Z ]+\] )|"[\w-]+" ?(?:[|/]|or) ?\"""")
_ABRIDGED = lazy(r"^[ \t#-]*(?:\.\.\.|…)[ \t]*$", re.MULTILINE)
_MAY_HOLD_DOCUMENT = lazy(r"#|\n[ \t]*(?:==|--)|\{\{|<!--|^[ \t]*(?:[-*+]|\d+[.)]) ", re.MULTILINE)


class DataReader:
    """Adds to `parsed` what it finds."""

    def __init__(self, parsed: ParsedFile, catalog: Catalog, file: Passage) -> None:
        self.parsed = parsed
        self.catalog = catalog
        self.file = file
        self.is_instruction = not parsed.is_record

    def read_data(self, node: Node, *, bare_messages: bool) -> None:
        """A whole YAML document or JSON value. With `bare_messages`, a message needs no `SendMessage` key."""
        items = node.items if isinstance(node.value, list) else [node]
        for item in items:
            recognised = [self._read_key(key, value) for key, value in pairs(item)]
            if any(recognised) or not bare_messages:
                continue
            # Beside real messages, anything else in a list is a broken one.
            if any(_MESSAGE_KEYS & one.fields.keys() for one in (item, *node.items[:50])):
                self._message(item)
            elif isinstance(item.value, list):
                self.read_data(item, bare_messages=True)
            elif messages := item.get("messages"):
                self.read_data(messages, bare_messages=True)

    def read_as(self, node: Node, kind: Kind) -> None:
        """A whole YAML document or JSON value whose kind is given."""
        for item in node.items_or_self():
            if kind.name == "message":
                self._message(item)
            elif kind.name == "ownership-map":
                self._ownership_map(item)
            else:
                self._adopted(item, kind, kind.shape)

    def read_block(self, block: Block) -> None:
        text = block.passage.text
        is_message = block.key == MESSAGE_KEY
        if self.is_instruction and is_message and (_ABRIDGED.search(text) or not _HAS_MESSAGE_KEY.search(text)):
            return
        self.parsed.yaml.append(block.passage.span(0, len(text)))
        try:
            nodes = read_yaml_leniently(block.passage, _SIGNATURE_VALUE if self.is_instruction else _TEMPLATE_VALUE)
        except BadSyntaxError as error:
            if is_message or not self.is_instruction:
                self.parsed.syntax_errors.append(error)
            return
        for node in nodes:
            self.read_data(node, bare_messages=False)

    def read_call(self, call: Call) -> None:
        reader = LiteralReader(call.passage, call.arguments)
        try:
            node = reader.arguments()
        except BadSyntaxError as error:
            # In an instruction, what is no literal is pseudo-code.
            if not self.is_instruction:
                self.parsed.syntax_errors.append(error)
            return
        if (reader.ellipsis and self.is_instruction) or not isinstance(node.value, dict):
            return
        node.label = call.passage.span(call.start, call.start + len(MESSAGE_KEY))
        node.is_unknown = reader.ellipsis is not None
        self._message(node, reader.ellipsis)

    def _read_key(self, key: str, node: Node) -> bool:
        if key == MESSAGE_KEY:
            for item in node.items_or_self():
                self._message(item)
        elif key == OWNERSHIP_KEY:
            self._ownership_map(node)
        else:
            title = self.catalog.title(key)
            if title is None or not title.kind.shape.annotation("yaml-key"):
                return False
            self._adopted(replace(node, text=key), title.kind, title.shape, needs_field=self.is_instruction)
        return True

    def _add(self, document: Document) -> None:
        self.file.budget.spend(16)
        document.is_data = document.message is None
        self.parsed.documents.append(document)
        if len(self.parsed.documents) > limits.MAX_DOCUMENTS:
            raise limits.past_limit(f"it has more than {limits.MAX_DOCUMENTS:,} documents")

    def _adopted(self, node: Node, kind: Kind, shape: Shape, *, needs_field: bool = False) -> None:
        adopter = Adopter(self.file)
        root = adopter.object(node, shape)
        labelled = root.fields.keys() - {"Body"}
        if not needs_field or shape.required & labelled:
            self._add(Document(kind, shape, root, adopter.placeholders))

    def _ownership_map(self, node: Node) -> None:
        kind, adopter = self.catalog["ownership-map"], Adopter(self.file)
        schema = kind.schemas[0]
        lists = Shape([(schema["additionalProperties"], schema)], kind.aliases)
        root = replace(node, value={}, notes=None) if node.fields or node.items else node
        for name, teammate in named_entries(node):
            root.add(name, adopter.object(teammate, lists))
            if name.startswith("{{"):
                adopter.placeholders.append(teammate.label)
        if not self.is_instruction or any(teammate.fields for teammate in root.fields.values()):
            self._add(Document(kind, kind.shape, root, adopter.placeholders))

    def _message(self, node: Node, ellipsis: Span | None = None) -> None:
        if self.is_instruction and not _is_ours(node):
            return
        kind = self.catalog["message"]
        root = replace(node, value={}) if node.value is None else node
        message = Document(kind, kind.shape, root, is_instruction=self.is_instruction)
        if ellipsis:
            message.placeholders.append(ellipsis)
        self._add(message)
        self._sort_out_keys(root, message)
        for key in _TEXT_KEYS:
            text = root.known(key)
            if text and text.fields:
                self._sort_out_keys(text, message)
            elif text and _MAY_HOLD_DOCUMENT.search(text.text):
                self._read_text(text, message)

    def _sort_out_keys(self, node: Node, message: Document) -> None:
        """Set blank keys aside as missing, and mark what cannot be checked."""
        node.notes = node.notes or ReadingNotes()
        for key, value in list(node.fields.items()):
            if key not in _CHECKED_KEYS:
                node.notes.strays.append(Stray(key, value.label))
            elif is_blank(value):
                node.notes.blank[key] = node.fields.pop(key).label
            elif placeholders.is_only_hints(value.text.strip()):
                value.is_unknown = True
                message.placeholders.append(value.span)
            elif self.is_instruction and _TYPE_OR_VARIABLE.fullmatch(value.text[:200]):
                value.is_unknown = True
            elif key not in _TEXT_KEYS and "{{" in value.text:
                passage = value.passage()
                if passage is None:
                    continue
                blanks = [passage.span(*blank) for blank in placeholders.blanks(passage.text, passage.budget)]
                message.placeholders += blanks
                # A summary with a blank in it still has a length.
                if blanks and key != "summary":
                    value.is_unknown = True

    def _read_text(self, text: Node, message: Document) -> None:
        """A message's text is Markdown, and may hold documents."""
        passage = text.passage()
        if passage is None:
            return
        page = read_page(passage, self.catalog.title)
        message.placeholders += page_placeholders(page, 0, len(page.lines), set())
        if self.is_instruction and _ABRIDGED.search(passage.text):
            return
        for document in headed_documents(page, self.catalog, None, heading_is_enough=not self.is_instruction):
            document.is_instruction = self.is_instruction
            document.message = message
            self._add(document)


def _is_ours(node: Node) -> bool:
    """Other APIs have a `SendMessage` too, and may share a key with ours."""
    known = _MESSAGE_KEYS & node.fields.keys()
    others = [
        key for key in list(node.fields)[:20] if key not in _CHECKED_KEYS and not nearest(key, _MESSAGE_KEYS, 0.8)
    ]
    return len(known) > 1 or (bool(known) and not others)
