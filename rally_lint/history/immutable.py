"""Finds the first real difference between two versions of a file that may not change.

Each version is flattened into one string of words, so that wrapping and bullets do not show. In the old one, each part
that may be edited becomes a wildcard. The stretches between the wildcards must then all be in the new one, in order,
with other text only where a wildcard stood.
"""

import re
from bisect import bisect_right
from collections import deque
from datetime import date

from rally_lint.history.allowed_edits import AllowedEdits
from rally_lint.history.loss import Loss
from rally_lint.history.protected_text import ProtectedText
from rally_lint.history.rows import Row, normalised
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Span

# Stands for a placeholder or the like, in whose place anything may be written.
_WILDCARD = "\0"
# Stands for a whole mutable region, so that adding a region is itself a change.
_REGION = "\1"
# Marks each word in a fence or a comment, so that hiding or uncovering it is a change.
_HIDDEN = "\2"
_WORD_START = lazy(r"(?<!\S)(?=[^\s\0])")
_STRETCH = lazy(r"[^\0 ](?:[^\0]*[^\0 ])?")


class _Flattened:
    """A version as one string, which remembers the row that each part came from."""

    def __init__(
        self, version: ProtectedText, allowed: AllowedEdits | None, shared_code: dict[str, int], *, marks_hidden: bool
    ) -> None:
        self.rows: list[Row] = []
        self._starts: list[int] = []
        pieces = []
        length = 0
        regions = deque(version.regions)
        last_code = None
        for row in _with_links_last(version.rows):
            if row.code and row.code.essence in shared_code and not row.mutable:
                # The block stands as one word, however it is laid out.
                text = "" if row.code is last_code else f"{_HIDDEN}{shared_code[row.code.essence]}"
                last_code = row.code
            else:
                text = _with_wildcards(row, allowed, is_exact=marks_hidden)
                if marks_hidden:
                    text = _with_hidden_marked(row, text)
            while regions and regions[0].start <= row.span.start:
                regions.popleft()
                text = f"{_REGION} {text}".strip()
            if text:
                self.rows.append(row)
                self._starts.append(length)
                pieces.append(text + " ")
                length += len(text) + 1
        pieces += [f"{_REGION} " for _ in regions]
        self.text = "".join(pieces)

    def row_at(self, offset: int) -> Row | None:
        if not self.rows or offset >= len(self.text):
            return None
        return self.rows[bisect_right(self._starts, offset) - 1]


def _with_links_last(rows: list[Row]) -> list[Row]:
    """The definitions of links, sorted, after all else, as mdformat puts them."""
    definitions = sorted((row for row in rows if row.is_link_definition), key=lambda row: row.words)
    return [row for row in rows if not row.is_link_definition] + definitions


def _with_wildcards(row: Row, allowed: AllowedEdits | None, *, is_exact: bool) -> str:
    if row.mutable:
        return ""
    fixed_parts = allowed.fixed_parts(row) if allowed else None
    if fixed_parts is None:
        return row.exact_words.removeprefix(row.margin or "") if is_exact else row.words
    return normalised(_WILDCARD.join(fixed_parts))


def _with_hidden_marked(row: Row, text: str) -> str:
    if row.hidden:
        text = _WORD_START.sub(_HIDDEN, text)
    if text and row.margin:
        text = row.margin.replace(" ", _HIDDEN) + text
    return text


def _shared_code(old: ProtectedText, new: ProtectedText) -> dict[str, int]:
    """A number for each block of code that both versions have, by its essence."""
    in_old, in_new = ({row.code.essence for row in version.rows if row.code} for version in (old, new))
    return {essence: number for number, essence in enumerate(in_old & in_new)}


def first_change(old: ProtectedText, new: ProtectedText, today: date) -> Loss | None:
    # Closing a fence that was left open brings text out of hiding, and is an allowed fix.
    had_open_fence = bool(old.parsed.unclosed)
    shared_code = {} if had_open_fence else _shared_code(old, new)
    before = _Flattened(old, AllowedEdits(old, today), shared_code, marks_hidden=not had_open_fence)
    after = _Flattened(new, None, shared_code, marks_hidden=not had_open_fence)
    if not before.text:
        return None
    if had_open_fence and _without_markup(before.text) == _without_markup(after.text):
        return None

    ends_in_wildcard = before.text.rstrip().endswith(_WILDCARD)
    stretches = list(_STRETCH.finditer(before.text))
    position = 0
    for stretch in stretches:
        start = position
        follows_wildcard = stretch.start() > 0
        if follows_wildcard:
            ends_the_file = stretch is stretches[-1] and not ends_in_wildcard
            search = after.text.rfind if ends_the_file else after.text.find
            start = max(search(stretch[0], position), position)
        if not after.text.startswith(stretch[0], start):
            same = _matching_length(stretch[0], after.text, start)
            return _loss(old, new, before.row_at(stretch.start() + same), after.row_at(start + same))
        position = start + len(stretch[0])
    if ends_in_wildcard or not after.text[position:].strip():
        return None

    # All the old text is there, and more follows it.
    added = after.row_at(position + 1)
    extends_last_row = added is after.row_at(position - 1)
    if extends_last_row and before.rows:
        return _loss(old, new, before.rows[-1], added)
    return _loss(old, new, None, added)


def _matching_length(wanted: str, text: str, start: int) -> int:
    """How many of the first characters of `wanted` stand in `text` at `start`."""
    length = 0
    while length < len(wanted) and text.startswith(wanted[length], start + length):
        length += 1
    return length


def _without_markup(text: str) -> str:
    return re.sub(r"[\s`~|:-]|<!--|-->", "", text)


def _has_row(version: ProtectedText, wanted: Row) -> bool:
    return any(
        row.words == wanted.words and row.hidden == wanted.hidden and row.margin == wanted.margin
        for row in version.rows
    )


def _loss(old: ProtectedText, new: ProtectedText, old_row: Row | None, new_row: Row | None) -> Loss:
    """The two rows are where the versions part. Whether each is in the other version tells what happened."""
    span = Span(0, 0)
    if new_row:
        span = new_row.span
    elif new.rows:
        span = new.rows[-1].span
    has_new_text = new_row is not None and not _has_row(old, new_row)
    if old_row and not _has_row(new, old_row):
        return Loss(how="changed" if has_new_text else "removed", text=old.source.slice(old_row.span), span=span)
    return Loss(how="added" if has_new_text else "reordered", text=new.source.slice(span), span=span)
