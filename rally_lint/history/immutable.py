"""Finds the first real difference between two versions of a file that may not change."""

import re
from bisect import bisect_right
from datetime import date

from rally_lint.history.allowed_edits import Leeway
from rally_lint.history.loss import Loss
from rally_lint.history.protected_text import ProtectedText, Row, normalised
from rally_lint.text.source import Span

# Stands for a placeholder, in whose place anything may be written.
_GAP = "\0"
_REGION = "\1"
_HIDDEN = "\2"


class _Flat:
    """A version as one string. Each mutable region is one mark, so that adding a region is itself a change."""

    def __init__(self, protected_text: ProtectedText, leeway: Leeway | None, *, marks_hidden: bool) -> None:
        self.rows: list[Row] = []
        self.starts: list[int] = []
        pieces, length, regions = [], 0, list(protected_text.regions)
        for row in protected_text.rows:
            text = "" if row.mutable else _with_gaps(protected_text, row, leeway)
            if row.hidden and marks_hidden:
                text = re.sub(r"(?<!\S)(?=[^\s\0])", _HIDDEN, text)
            if text and row.margin and marks_hidden:
                text = row.margin.replace(" ", _HIDDEN) + text
            while regions and regions[0].start <= row.span.start:
                regions.pop(0)
                text = f"{_REGION} {text}".strip()
            if text:
                self.rows.append(row)
                self.starts.append(length)
                pieces.append(text + " ")
                length += len(text) + 1
        self.text = "".join(pieces) + f"{_REGION} " * len(regions)

    def row_at(self, offset: int) -> Row | None:
        return self.rows[bisect_right(self.starts, offset) - 1] if self.rows and offset < len(self.text) else None


def _with_gaps(protected_text: ProtectedText, row: Row, leeway: Leeway | None) -> str:
    faults = leeway.faults_in(row) if leeway else []
    if not faults:
        return row.words
    text, position, pieces = protected_text.source.text, row.span.start, []
    for fault in faults:
        pieces.append(text[position : max(position, fault.start)])
        position = max(position, fault.end)
    return normalised(_GAP.join([*pieces, text[position : row.span.end]]))


def first_change(old: ProtectedText, new: ProtectedText, today: date) -> Loss | None:
    # Closing a fence that was left open brings text out of hiding, and is a mend.
    marks_hidden = not old.parsed.unclosed
    before, after = (
        _Flat(old, Leeway(old, today), marks_hidden=marks_hidden),
        _Flat(new, None, marks_hidden=marks_hidden),
    )
    if not before.text or (not marks_hidden and _letters(before.text) == _letters(after.text)):
        return None
    position = 0
    stretches = list(re.finditer(r"[^\0 ](?:[^\0]*[^\0 ])?", before.text))
    for stretch in stretches:
        start = position
        if stretch.start():
            is_last = _GAP not in before.text[stretch.end() :] if stretch is stretches[-1] else False
            start = max((after.text.rfind if is_last else after.text.find)(stretch[0], position), position)
        if not after.text.startswith(stretch[0], start):
            same = next(at for at, letter in enumerate(stretch[0]) if after.text[start + at : start + at + 1] != letter)
            return _loss(old, new, before.row_at(stretch.start() + same), after.row_at(start + same))
        position = start + len(stretch[0])
    if before.text.rstrip().endswith(_GAP) or not after.text[position:].strip():
        return None
    added = after.row_at(position + 1)
    return _loss(old, new, before.rows[-1] if before.rows and added is after.row_at(position - 1) else None, added)


def _letters(text: str) -> str:
    return re.sub(r"[\s`~|:-]|<!--|-->", "", text)


def _same(one: Row, other: Row) -> bool:
    return (one.words, one.hidden, one.margin) == (other.words, other.hidden, other.margin)


def _loss(old: ProtectedText, new: ProtectedText, was: Row | None, now: Row | None) -> Loss:
    place = now or next(reversed(new.rows), None)
    span = place.span if place else Span(0, 0)
    is_intact = was is None or any(_same(row, was) for row in new.rows)
    is_old = now is None or any(_same(row, now) for row in old.rows)
    if was and not is_intact:
        return Loss(how="removed" if is_old else "changed", text=old.source.slice(was.span), span=span)
    return Loss(how="reordered" if is_old else "added", text=new.source.slice(span), span=span)
