"""What parsing a file gives."""

from dataclasses import dataclass, field
from typing import NamedTuple

from rally_lint.conventions.classification import UNCLASSIFIED, Classification
from rally_lint.errors import UnreadableError
from rally_lint.kinds.catalog import Kind
from rally_lint.kinds.shape import Shape
from rally_lint.parse.node import BadSyntaxError, Node
from rally_lint.parse.page import Page
from rally_lint.text.source import Source, Span


@dataclass(slots=True, eq=False, repr=False)
class Document:
    """One document of a file, read as its kind."""

    kind: Kind
    shape: Shape
    root: Node
    placeholders: list[Span] = field(default_factory=list)
    # A message that shows agents what to send, or a document inside one.
    is_instruction: bool = False
    message: "Document | None" = None
    # Written as YAML, JSON or a call, so advice should be too.
    is_data: bool = False
    # Its lines, if it is a whole Markdown file.
    page: Page | None = None


class Unclosed(NamedTuple):
    span: Span
    closer: str


@dataclass(slots=True, eq=False, repr=False)
class ParsedFile:
    """A file with all that was read from it."""

    source: Source
    # The kind that the path, or the caller, gives the file.
    kind: Kind | None = None
    # Whether the file is where only protocol documents belong.
    is_record: bool = False
    classification: Classification = UNCLASSIFIED
    documents: list[Document] = field(default_factory=list)
    page: Page | None = None
    # Where YAML is written, and `#` starts a comment.
    yaml: list[Span] = field(default_factory=list)
    unreadable: UnreadableError | None = None
    syntax_errors: list[BadSyntaxError] = field(default_factory=list)
    # In another convention's file, where it leaves the body readable.
    front_matter_error: BadSyntaxError | None = None
    # Whether a syntax error stopped the whole file, and not one block of it.
    is_broken: bool = False
    unclosed: list[Unclosed] = field(default_factory=list)
    conflict_markers: list[Span] = field(default_factory=list)

    @property
    def is_protocol(self) -> bool:
        """False for ordinary Markdown, and for Markdown whose only documents are instructions."""
        return self.is_record or self.kind is not None or any(not found.is_instruction for found in self.documents)

    @property
    def is_foreign(self) -> bool:
        """Whether it belongs to another convention, whose files none of our schemas describes."""
        return self.classification.is_foreign and not self.is_protocol

    @property
    def is_relevant(self) -> bool:
        return self.is_protocol or self.is_foreign or bool(self.documents or self.syntax_errors)

    @property
    def document_count(self) -> int:
        """Another convention's file is itself a document."""
        if self.is_foreign and not self.documents:
            return 1
        return len(self.documents)

    def of_kind(self, *names: str) -> list[Document]:
        return [document for document in self.documents if document.kind.name in names]
