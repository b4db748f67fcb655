"""Finds redacted text that has come back, as it does when a branch had moved it to another file."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rally_lint.history.amendments import Amendment, Extent, RedactionIndex
from rally_lint.history.blocks import Block
from rally_lint.history.protected_text import ProtectedText
from rally_lint.text.source import Span

# It stands where `memory redact --text` has taken something out.
REDACTED = "(redacted)"


class Returned(NamedTuple):
    """The entry `title` is in the file `path` again. `span` is the entry's heading, or else the new record."""

    title: str
    path: str
    span: Span
    is_partial: bool


def returned_entries(
    path: str,
    before: Sequence[ProtectedText],
    after: Sequence[ProtectedText],
    redactions: RedactionIndex,
    new_records: Sequence[Amendment],
) -> Iterator[Returned]:
    """Those that the file `path` has gained, and those that its new records have missed."""
    at_base = {(block.key, block.content) for text in before for block in text.blocks}
    gained = Counter(block.key for text in after for block in text.blocks)
    gained.subtract(block.key for text in before for block in text.blocks)
    for text in after:
        for block in text.blocks:
            records = redactions.naming(text.source.path, block.title) if block.is_entry else []
            if not records or block.heading is None:
                continue
            new = [record for record in records if record in new_records]
            if not _is_back(text, block, records, has_come_since=gained[block.key] > 0 and not new):
                continue
            is_partial = all(record.extent is Extent.PART for record in records)
            is_old = (block.key, block.content) in at_base
            own_records = [record for record in new if record.path == path]
            if not is_old and text.source.path == path:
                yield Returned(block.title, path, block.heading.span, is_partial)
            elif is_old and own_records:
                yield Returned(block.title, text.source.path, own_records[0].span, is_partial)


def _is_back(text: ProtectedText, block: Block, records: list[Amendment], *, has_come_since: bool) -> bool:
    """A record that was written by hand does not say what went, so only a later arrival tells."""
    extents = {record.extent for record in records}
    if Extent.ENTRY in extents:
        return True
    if extents == {Extent.PART}:
        return REDACTED not in text.source.slice(text.own_span(block))
    return has_come_since
