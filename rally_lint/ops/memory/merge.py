"""Merges two versions of a memory by entry, as git's merge driver."""

from dataclasses import dataclass
from pathlib import Path

from rally_lint.disk.atomic import write_atomically
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.history.log_entries import read_entries
from rally_lint.history.protected_text import ProtectedText
from rally_lint.kinds.catalog import builtin_catalog
from rally_lint.memory import merging
from rally_lint.memory.log_merging import merge_log
from rally_lint.text.encoding import decode
from rally_lint.text.saved_lines import form_of, saved_like
from rally_lint.text.source import Source


@dataclass(frozen=True)
class Merged:
    data: bytes
    has_conflict: bool


def merge_files(base: Path, ours: Path, theirs: Path) -> Merged:
    """The result replaces `ours`. These are git's temporary files, so there is no project and no lock."""
    merged = merge(base.read_bytes(), ours.read_bytes(), theirs.read_bytes())
    write_atomically(ours, merged.data)
    return merged


def merge(base: bytes, ours: bytes, theirs: bytes) -> Merged:
    versions = [_read(data) for data in (base, ours, theirs)]
    if any(map(_is_other_log, versions)):
        text, has_conflict = merge_log(*(version.source.text for version in versions))
    else:
        text, has_conflict = merging.merge(*versions)
    # A side that has converted the file did so on purpose.
    sides = [theirs, ours] if form_of(ours) == form_of(base) != form_of(theirs) else [ours, theirs]
    return Merged(saved_like(text, sides), has_conflict)


def _is_other_log(version: ProtectedText) -> bool:
    """Git does not tell the driver whose file this is. One with entries, none of them in our form, is another's."""
    return not version.entries and any(entry.is_dated for entry in read_entries(version.source.text, loosely=True))


def _read(data: bytes) -> ProtectedText:
    try:
        return ProtectedText(Source("memory.md", decode(data)), builtin_catalog(), "memory")
    except UnreadableError as error:
        raise RallyError(f"The memory was not merged, because {error.reason}. Merge it by hand.") from None
