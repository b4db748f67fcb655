"""One view of a message, in either form."""

from typing import NamedTuple

from rally_lint.parse.document import Document, ParsedFile
from rally_lint.parse.node import Node


class Message(NamedTuple):
    document: Document

    @property
    def root(self) -> Node:
        return self.document.root

    @property
    def is_newer_form(self) -> bool:
        keys = self.root.fields
        return ("to" in keys and "message" in keys) or ("type" not in keys and ("to" in keys or "message" in keys))

    @property
    def recipient(self) -> Node | None:
        return self.root.known("to" if self.is_newer_form else "recipient")

    @property
    def text(self) -> Node | None:
        node = self.root.known("message" if self.is_newer_form else "content")
        return node if node and isinstance(node.value, str) else None

    @property
    def is_broadcast(self) -> bool:
        to_all = self.recipient is not None and self.recipient.text.strip() == "*"
        return to_all or (not self.is_newer_form and self.root.string("type") == "broadcast")

    @property
    def is_conversation(self) -> bool:
        """Text for a teammate, as against a request or a response."""
        if self.is_newer_form:
            return self.text is not None
        return self.root.string("type") in ("message", "broadcast")


def messages_of(parsed: ParsedFile) -> list[Message]:
    return [Message(document) for document in parsed.of_kind("message") if not document.root.is_unknown]


def word_count(summary: str) -> int:
    """A dash or an emoji is no word."""
    return sum(any(map(str.isalnum, word)) for word in summary.split())
