"""What a run needs to know of a file without parsing it again."""

import hashlib
from typing import NamedTuple

from rally_lint.disk.git import SYMLINK_MODE
from rally_lint.project.history import History
from rally_lint.text.source import Source

# A claimed path, with the start and end of the place where it is written.
PackedClaim = tuple[str, int, int]
# The fields of `context.Neighbours`.
PackedNeighbours = tuple[str, tuple[str, ...], str, bool, bool, bool]
NO_NEIGHBOURS: PackedNeighbours = ("", (), "", False, False, False)
_SHA256_BYTES = 32


class FileSummary(NamedTuple):
    """Plain data, which depends on nothing but the path, the text and the configuration."""

    # The text's ids as a git blob, by SHA-256 and then SHA-1. Empty if the file could not be read.
    ids: bytes
    is_relevant: bool = False
    # It could not be read or parsed, in whole or in part.
    is_broken: bool = False
    documents: int = 0
    claims: tuple[PackedClaim, ...] = ()
    headings: tuple[str, ...] = ()
    names_agent: bool = False
    has_review: bool = False
    # What joins it to other files of a thread, and its packed turns there.
    links: tuple[str, ...] = ()
    turns: bytes = b""
    # Whether it may say something that can be looked up in the repository.
    has_mentions: bool = False
    has_token: bool = False


class PackedFalseClaim(NamedTuple):
    """A claim of a path that is missing, or else unchanged. `nearest` is a similar path."""

    claim: PackedClaim
    is_missing: bool
    nearest: str | None


def ids_of(source: Source) -> bytes:
    data = source.text.encode(errors="surrogatepass")
    blob = b"blob %d\0%b" % (len(data), data)
    return hashlib.sha256(blob).digest() + hashlib.sha1(blob, usedforsecurity=False).digest()


def is_as_at_base(history: History, path: str, ids: bytes) -> bool:
    """A cheap test. It may say no for a file that differs only in its line endings or encoding."""
    entry = history.base_tree.entries().get(path)
    if entry is None or entry.mode == SYMLINK_MODE:
        return False
    return bytes.fromhex(entry.object) in (ids[:_SHA256_BYTES], ids[_SHA256_BYTES:])


def is_untouched(history: History, path: str, ids: bytes) -> bool:
    """Neither the file nor any commit since the base has changed it, so it has lost nothing."""
    return is_as_at_base(history, path, ids) and path not in history.commits.paths
