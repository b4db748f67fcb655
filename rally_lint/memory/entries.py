"""Finds entries, and the place for a new one."""

from collections.abc import Sequence
from dataclasses import dataclass

from rally_lint.errors import RallyError
from rally_lint.history.blocks import Block
from rally_lint.history.protected_text import ProtectedText
from rally_lint.model.memory import DECISIONS
from rally_lint.text import dates, spelling
from rally_lint.text.source import Span
from rally_lint.text.splice import Edit, paragraph_at
from rally_lint.text.wording import nearest, quote

FIELDS = ("Decision", "Rationale", "Pattern", "Supersedes", "Amends", "Redacts")

_USUAL_ENTRY_LEVEL = 3
_DEEPEST_LEVEL = 6
_MAX_BLANK_LINES = 100


@dataclass(frozen=True)
class Entry:
    """A dated entry or a topic, in the memory or an archive."""

    protected_text: ProtectedText
    block: Block

    def field(self, name: str) -> str:
        node = self.protected_text.node_of(self.block)
        return node.string(name) if node else ""

    @property
    def date(self) -> str:
        return self.field("Date")

    @property
    def span(self) -> Span:
        return self.protected_text.own_span(self.block)

    @property
    def line(self) -> int:
        line, _ = self.protected_text.source.position(self.span.start)
        return line

    @property
    def text(self) -> str:
        return self.protected_text.source.slice(self.span).strip("\n")


def dated_entries(memories: Sequence[ProtectedText]) -> list[Entry]:
    """Newest first. Within a day, the file's own order decides."""
    found: list[Entry] = []
    for memory in memories:
        entries = [Entry(memory, block) for block in memory.blocks if block.is_entry]
        if not is_newest_first(memory):
            entries.reverse()
        found += entries
    return sorted(found, key=lambda entry: entry.date, reverse=True)


def superseded_by(entries: Sequence[Entry]) -> dict[Block, Entry]:
    """For each entry that a `Supersedes` field names, the entry that has that field."""
    by_named_title: dict[str, Entry] = {}
    for entry in entries:
        node = entry.protected_text.node_of(entry.block)
        if node:
            for field in node.every("Supersedes"):
                by_named_title[_plain(field.text)] = entry
    if not by_named_title:
        return {}
    superseded = {}
    for entry in entries:
        newer = by_named_title.get(_plain(entry.block.title))
        if newer and newer is not entry:
            superseded[entry.block] = newer
    return superseded


def matching(memories: Sequence[ProtectedText], heading: str) -> list[Entry]:
    """By the whole heading or, if none has that, by a part of it."""
    wanted = _plain(heading)
    entries = [Entry(memory, block) for memory in memories for block in memory.blocks if block.heading]
    titled = [(_plain(entry.block.title), entry) for entry in entries]
    found = [entry for title, entry in titled if title == wanted]
    if not found and wanted:
        found = [entry for title, entry in titled if f" {wanted} " in f" {title} "]
    return found


def find(memories: Sequence[ProtectedText], heading: str) -> Entry:
    """By its heading, or by a part of it that no other has."""
    found = matching(memories, heading)
    if len({_plain(entry.block.title) for entry in found}) > 1:
        example = quote(found[0].block.title)
        raise RallyError(f"{len(found)} headings match {quote(heading)}, such as {example}. Give more of it.")
    if not found:
        close = nearest(heading, (block.title for memory in memories for block in memory.blocks), 0.5)
        remedy = f"Did you mean {quote(close, 200)}?" if close else "`rally-lint memory list` shows them."
        raise RallyError(f"No entry is headed {quote(heading)}. {remedy}")
    return found[0]


def _plain(title: str) -> str:
    return " ".join(spelling.words(title))


def _decision_log(memory: ProtectedText) -> list[Block]:
    """The entries that a new one joins: those under the topic of decisions, or all if there is no such topic."""
    entries = [block for block in memory.blocks if block.is_protected_entry]
    topic = _decisions_topic(memory)
    if topic is None:
        return entries
    return [block for block in entries if topic.title in block.topics or block.parent is topic]


def _decisions_topic(memory: ProtectedText) -> Block | None:
    if not memory.parsed.documents:
        return None
    parts_by_label = memory.parsed.documents[0].shape.by_label
    for block in memory.blocks:
        if not block.is_entry:
            part = parts_by_label.get(spelling.label_key(block.title))
            if part and part.name == DECISIONS:
                return block
    return None


def is_newest_first(memory: ProtectedText) -> bool:
    moments = [dates.moment_or_none(Entry(memory, block).date) for block in _decision_log(memory)]
    valid = [moment for moment in moments if moment]
    return bool(valid) and valid[0] > valid[-1]


def entries_insertion(memory: ProtectedText, headings_and_bodies: Sequence[tuple[str, str]]) -> Edit:
    """Adds entries beside the newest. Without one they start the topic of decisions, which is added if need be."""
    text = memory.source.text
    log, topic = _decision_log(memory), _decisions_topic(memory)
    headings_above = ""
    if log and is_newest_first(memory):
        headings_and_bodies = headings_and_bodies[::-1]
        at, level = _start_with_directive(memory, log[0]), log[0].level
    elif log:
        at, level = memory.own_span(log[-1]).end, log[-1].level
    elif topic and topic.heading:
        at, level = _end_of_topic(memory, topic), topic.level + 1
    else:
        at, level = len(text), _USUAL_ENTRY_LEVEL
        headings_above = f"## {DECISIONS}\n\n"
        if not text.strip():
            headings_above = f"# Agent Memory\n\n{headings_above}"
    marks = "#" * min(level or _USUAL_ENTRY_LEVEL, _DEEPEST_LEVEL)
    written = [f"{marks} {heading}\n{body}".rstrip("\n") for heading, body in headings_and_bodies]
    return paragraph_at(text, at, headings_above + "\n\n".join(written))


def _end_of_topic(memory: ProtectedText, topic: Block) -> int:
    """Where it ends together with its subtopics."""
    for block in memory.blocks:
        if block.first > topic.first and block.level <= topic.level:
            return _start_with_directive(memory, block)
    return len(memory.source.text)


def _start_with_directive(memory: ProtectedText, block: Block) -> int:
    """A directive just above a heading belongs to it, unless it ends a mutable region."""
    source = memory.source
    start = memory.extent(block).start
    if start == 0:
        return 0
    last_character_above = max(len(source.text[:start].rstrip()) - 1, 0)
    above = source.line_span(last_character_above)
    line = source.slice(above)
    if line.startswith("<!--") and "rally-lint:" in line and " end " not in line:
        return above.start
    return start


def removal(memory: ProtectedText, span: Span) -> Edit:
    """Removes the span with the blank lines after it and, at the end of the file, those before it."""
    text = memory.source.text
    following = text[span.end : span.end + _MAX_BLANK_LINES]
    blank_lines = len(following) - len(following.lstrip("\n"))
    start, end = span.start, span.end + blank_lines
    if end == len(text) and start > 0:
        start = len(text[:start].rstrip("\n")) + 1
    return Edit(Span(start, end), "")
