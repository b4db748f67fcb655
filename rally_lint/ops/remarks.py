"""Cuts a file into what each agent said in it, for a reader who follows a thread."""

import re
from typing import NamedTuple

from rally_lint.model.requests import ANSWER, COMPLETION, FAILURE, QUESTION
from rally_lint.model.threads import DIGEST_FIELD
from rally_lint.parse.document import Document, ParsedFile
from rally_lint.parse.node import Node
from rally_lint.text.source import Source
from rally_lint.text.written_time import WrittenTime, written_time

_KINDS = ("task", "handoff", "review", QUESTION, ANSWER, FAILURE, COMPLETION)
_SHOWN_APART = ("From", "Reviewer", "To", "Status")


class Remark(NamedTuple):
    """One document of a conversation."""

    kind: str
    heading: str
    path: str
    line: int
    author: str
    recipient: str
    status: str
    written: WrittenTime | None
    # All up to the next document, but for the heading, a digest and the lines that only repeat the fields above.
    text: str
    is_markdown: bool


def remarks_in(parsed: ParsedFile) -> list[Remark]:
    source = parsed.source
    documents = [document for document in parsed.of_kind(*_KINDS) if not document.is_instruction]
    lines = source.text.split("\n")
    # The first document takes what stands above it, so that nothing in the file is lost.
    starts = [1, *(_line_of(source, document.root) for document in documents[1:]), len(lines) + 1]
    remarks = []
    for place, document in enumerate(documents):
        repeated = set() if document.is_data else _repeated_lines(source, document, lines)
        own_lines = [lines[number - 1] for number in range(starts[place], starts[place + 1]) if number not in repeated]
        remarks.append(_remark(source, document, "\n".join(own_lines).strip("\n")))
    return remarks


def _remark(source: Source, document: Document, text: str) -> Remark:
    root = document.root
    return Remark(
        kind=document.kind.name,
        heading=root.text or document.kind.title,
        path=source.path,
        line=_line_of(source, root),
        author=_said(root, "From") or _said(root, "Reviewer"),
        recipient=_said(root, "To") or _said(root, "Agent"),
        status=_said(root, "Status"),
        written=written_time(_said(root, "Date")),
        text=text,
        is_markdown=not document.is_data,
    )


def _said(root: Node, name: str) -> str:
    node = root.get(name)
    return node.text if node else ""


def _line_of(source: Source, node: Node) -> int:
    return source.position(node.label.start)[0]


def _repeated_lines(source: Source, document: Document, lines: list[str]) -> set[int]:
    root = document.root
    names = [*_SHOWN_APART, DIGEST_FIELD.get(document.kind.name, "")]
    written = written_time(_said(root, "Date"))
    if written and written.text == _said(root, "Date"):
        names.append("Date")
    repeated = set()
    if lines[_line_of(source, root) - 1].startswith("#"):
        repeated.add(_line_of(source, root))
    for node in filter(None, map(root.get, names)):
        line = _line_of(source, node)
        if node.text and _is_only_a_field(lines[line - 1], node.text):
            repeated.add(line)
    return repeated


def _is_only_a_field(line: str, value: str) -> bool:
    label, found, rest = line.rpartition(value)
    return bool(found) and not rest.strip() and re.fullmatch(r"[-* _]{0,6}[\w ]{1,30}[:*_ ]{1,8}", label) is not None
