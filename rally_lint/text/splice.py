"""Edits a saved file by splicing into its original bytes, so that all else stays as it was."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import AnyStr, NamedTuple

from rally_lint.text.encoding import BYTE_ORDER_MARK, SavedText
from rally_lint.text.source import Span


class Edit(NamedTuple):
    """Replaces a span of `Source.text`. `text` has LF line endings."""

    span: Span
    text: str


def insertion(at: int, text: str) -> Edit:
    return Edit(Span(at, at), text)


def paragraph_at(text: str, at: int, block: str) -> Edit:
    """An insertion at the start of a line, or at the end, with a blank line on each side."""
    if at == 0 or text.endswith("\n\n", 0, at):
        before = ""
    elif text.endswith("\n", 0, at):
        before = "\n"
    else:
        before = "\n\n"
    needs_gap_after = at != len(text) and text[at] != "\n"
    after = "\n\n" if needs_gap_after else "\n"
    return insertion(at, before + block.strip("\n") + after)


def spliced(text: str, edits: Iterable[Edit]) -> str:
    """Edits at one place apply in the order given."""
    pieces = []
    position = 0
    for edit in sorted(edits, key=lambda edit: edit.span):
        pieces += [text[position : max(position, edit.span.start)], edit.text]
        position = max(position, edit.span.end)
    return "".join(pieces) + text[position:]


def spliced_bytes(data: bytes, edits: Iterable[Edit]) -> bytes:
    """New text takes the file's encoding and its commonest line ending."""
    saved = SavedText(data)
    newline = commonest_line_ending(saved.text)
    # Edits count in `Source.text`, which has no byte-order mark, and has one character for each CRLF.
    marks = len(saved.text) - len(saved.text.lstrip(BYTE_ORDER_MARK))
    crlfs = re.finditer("\r\n", saved.text)
    crlf_offsets = [found.start() - marks - earlier for earlier, found in enumerate(crlfs)]

    def saved_offset(offset: int) -> int:
        return marks + offset + bisect_left(crlf_offsets, offset)

    converted = []
    for edit in edits:
        span = Span(saved_offset(edit.span.start), saved_offset(edit.span.end))
        converted.append(Edit(span, saved.adapted(edit.text.replace("\n", newline))))
    return saved.encode(spliced(saved.text, converted))


def commonest_line_ending(text: str) -> str:
    crlf_count = text.count("\r\n")
    counts = {"\n": text.count("\n") - crlf_count, "\r\n": crlf_count, "\r": text.count("\r") - crlf_count}
    return max(counts, key=lambda ending: counts[ending])


def shared_start(one: AnyStr, other: AnyStr) -> int:
    """The length of what both begin with. By bisection, since comparing slices is far quicker than a loop."""
    low, high = 0, len(one)
    while low < high:
        middle = (low + high + 1) // 2
        if one[low:middle] == other[low:middle]:
            low = middle
        else:
            high = middle - 1
    return low
