"""Finds entries, and the place for a new one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rally_lint.errors import RallyError
from rally_lint.history.protected_text import Block, ProtectedText
from rally_lint.model.memory import DECISIONS
from rally_lint.text import dates, spelling
from rally_lint.text.source import Span
from rally_lint.text.splice import Edit, paragraph_at
from rally_lint.text.wording import nearest, quote


@dataclass(frozen=True)
class Entry:
    """A dated entry or a topic, in the memory or an archive."""

    protected_text: ProtectedText
    block: Block

    def field(self, name: str) -> str:
        node = self.protected_text.entries.get(self.block.heading.line.start) if self.block.heading else None
        return node.string(name) if node else ""

    @property
    def date(self) -> str:
        return self.field("Date")

    @property
    def line(self) -> int:
        return self.protected_text.source.position(self.protected_text.own_span(self.block).start)[0]

    @property
    def text(self) -> str:
        return self.protected_text.source.slice(self.protected_text.own_span(self.block)).strip("\n")


def dated_entries(protected_texts: Sequence[ProtectedText]) -> list[Entry]:
    """Newest first."""
    found: list[Entry] = []
    for protected_text in protected_texts:
        entries = [Entry(protected_text, block) for block in protected_text.blocks if block.is_entry]
        found += entries if is_newest_first(protected_text) else entries[::-1]
    return sorted(found, key=lambda entry: entry.date, reverse=True)


def superseded_by(entries: Sequence[Entry]) -> dict[Block, Entry]:
    named = {
        tuple(spelling.words(node.text)): entry
        for entry in entries
        if entry.block.heading
        for node in entry.protected_text.entries[entry.block.heading.line.start].every("Supersedes")
    }
    found = ((entry, named.get(tuple(spelling.words(entry.block.title)))) for entry in entries if named)
    return {entry.block: newer for entry, newer in found if newer and newer is not entry}


def find(protected_texts: Sequence[ProtectedText], heading: str) -> Entry:
    """By its heading, or by a part of it that no other has."""
    wanted = " ".join(spelling.words(heading))
    titled = [
        (" ".join(spelling.words(block.title)), Entry(protected_text, block))
        for protected_text in protected_texts
        for block in protected_text.blocks
        if block.heading
    ]
    found = [entry for title, entry in titled if title == wanted]
    found = found or [entry for title, entry in titled if wanted and f" {wanted} " in f" {title} "]
    if len(found) > 1:
        raise RallyError(
            f"{len(found)} headings match {quote(heading)}, such as {quote(found[0].block.title)}. Give more of it."
        )
    if not found:
        close = nearest(heading, (entry.block.title for _, entry in titled), 0.5)
        remedy = f"Did you mean {quote(close, 200)}?" if close else "`rally-lint memory list` shows them."
        raise RallyError(f"No entry is headed {quote(heading)}. {remedy}")
    return found[0]


def _log(protected_text: ProtectedText) -> list[Block]:
    """The entries that a new one joins: the decisions, or else all."""
    entries = [
        block for block in protected_text.blocks if block.is_entry and block.heading and not block.heading.mutable
    ]
    topic = _decisions_topic(protected_text)
    return [block for block in entries if topic.title in block.topics or block.parent is topic] if topic else entries


def _decisions_topic(protected_text: ProtectedText) -> Block | None:
    labels = protected_text.parsed.documents[0].shape.by_label if protected_text.parsed.documents else {}
    parts = (
        (block, labels.get(spelling.label_key(block.title))) for block in protected_text.blocks if not block.is_entry
    )
    return next((block for block, part in parts if part and part.name == DECISIONS), None)


def is_newest_first(protected_text: ProtectedText) -> bool:
    moments = [
        moment for block in _log(protected_text) if (moment := dates.moment_or_none(Entry(protected_text, block).date))
    ]
    return bool(moments) and moments[0] > moments[-1]


def entry_insertion(protected_text: ProtectedText, heading: str, body: str) -> Edit:
    """At the end of the log that the file's own order makes the newest."""
    text, log, topic = protected_text.source.text, _log(protected_text), _decisions_topic(protected_text)
    if log:
        neighbour = log[0] if is_newest_first(protected_text) else log[-1]
        at = (
            _above_comments(protected_text, neighbour)
            if is_newest_first(protected_text)
            else protected_text.own_span(neighbour).end
        )
        level, lead = neighbour.heading.line.level if neighbour.heading else 3, ""
    elif topic and topic.heading:
        level, lead = topic.heading.line.level + 1, ""
        after = (
            block
            for block in protected_text.blocks
            if block.first > topic.first and block.heading and block.heading.line.level < level
        )
        at = next((_above_comments(protected_text, block) for block in after), len(text))
    else:
        at, level, lead = (
            len(text),
            3,
            f"## {DECISIONS}\n\n" if text.strip() else f"# Agent Memory\n\n## {DECISIONS}\n\n",
        )
    return paragraph_at(text, at, f"{lead}{'#' * min(level or 3, 6)} {heading}\n{body}")


def _above_comments(protected_text: ProtectedText, block: Block) -> int:
    """A directive just above a heading belongs to it."""
    at = protected_text.extent(block).start
    above = protected_text.source.line_span(max(len(protected_text.source.text[:at].rstrip()) - 1, 0))
    line = protected_text.source.slice(above)
    return above.start if at and line.startswith("<!--") and "rally-lint:" in line and " end " not in line else at


def entry_body(fields: Mapping[str, Sequence[str]]) -> str:
    """Each value takes one line, so that none can start a heading or a field."""
    return "".join(f"\n**{name}:** {' '.join(value.split())}" for name, values in fields.items() for value in values)


def removal(protected_text: ProtectedText, span: Span) -> Edit:
    """With the blank lines after it, or before it at the end of the file."""
    text = protected_text.source.text
    end = span.end + len(text[span.end : span.end + 100]) - len(text[span.end : span.end + 100].lstrip("\n"))
    return Edit(
        Span(len(text[: span.start].rstrip("\n")) + 1 if end == len(text) and span.start else span.start, end), ""
    )
