"""Leaves out a long memory's unchanged entries, so that a keystroke costs about what it changed.

An entry that had no findings, and is as it was at the base, has nothing to add.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from rally_lint.history.trimming import chunks
from rally_lint.results import Diagnostic
from rally_lint.text.source import Source

_LONG_MEMORY = 20_000
# An entry's text, after the headings above it, which decide how it is read.
EntryKey = tuple[str, str]


class DatedEntry(NamedTuple):
    key: EntryKey
    lines: range


def entries_to_track(source: Source) -> list[DatedEntry]:
    """Those that have no effect on the rest of the memory. A short memory is checked whole."""
    if len(source.text) < _LONG_MEMORY or "rally-lint: ignore" in source.text:
        return []
    found, headings, offset, line = [], "", 0, 1
    for text, is_entry in chunks(source.text):
        start = source.text.index(text, offset)
        first_line = line + source.text.count("\n", offset, start)
        line, offset = first_line + text.count("\n"), start + len(text)
        if not is_entry:
            headings += text.partition("\n")[0]
        elif not _may_be_amendment(text):
            found.append(DatedEntry((headings, text), range(first_line, line + 1)))
    return found


def _may_be_amendment(entry: str) -> bool:
    lowered = entry.lower()
    return "amends" in lowered or "redacts" in lowered


def without_findings(entries: Iterable[DatedEntry], findings: Iterable[Diagnostic]) -> set[EntryKey]:
    lines = {found.line for found in findings}
    return {entry.key for entry in entries if lines.isdisjoint(entry.lines)}


def still_clean(entries: Collection[DatedEntry], clean: Collection[EntryKey]) -> set[str]:
    """The texts that were clean in each place where they now stand."""
    known = {entry.key[1] for entry in entries if entry.key in clean}
    unknown = {entry.key[1] for entry in entries if entry.key not in clean}
    return known - unknown


def texts_in(source: Source) -> set[str]:
    return {chunk.text for chunk in chunks(source.text)}


def blanked(source: Source, entries: Collection[str]) -> Source:
    """With blank lines in place of the entries, so that every other line keeps its number."""
    if not entries:
        return source
    pieces, position = [], 0
    for text, _ in chunks(source.text):
        start = source.text.index(text, position)
        pieces.append(source.text[position:start])
        pieces.append("\n" * text.count("\n") if text in entries else text)
        position = start + len(text)
    return Source(source.path, "".join(pieces) + source.text[position:])
