"""What a run needs to know of a file without parsing it again."""

import hashlib
from typing import TYPE_CHECKING, NamedTuple

from rally_lint.text.source import Source

if TYPE_CHECKING:
    from rally_lint.parse.document import ParsedFile

# A path, where it is written, and its end.
Claimed = tuple[str, int, int]


class FileSummary(NamedTuple):
    """Plain data, which depends on nothing but the path, the text and the configuration."""

    # The text's ids as a git blob, by SHA-256 and then SHA-1. Empty if the file could not be read.
    ids: bytes
    is_relevant: bool = False
    # It could not be checked, in whole or in part.
    has_gap: bool = False
    documents: int = 0
    claims: tuple[Claimed, ...] = ()
    headings: tuple[str, ...] = ()
    names_agent: bool = False
    has_review: bool = False
    # What joins it to other files of a thread, and its packed turns there.
    links: tuple[str, ...] = ()
    turns: bytes = b""

    def is_blob(self, name: str) -> bool:
        """It may say no for a file that differs only in its line endings or encoding."""
        return bytes.fromhex(name) in (self.ids[:32], self.ids[32:])


def ids_of(source: Source) -> bytes:
    data = source.text.encode(errors="surrogatepass")
    blob = b"blob %d\0%b" % (len(data), data)
    return hashlib.sha256(blob).digest() + hashlib.sha1(blob, usedforsecurity=False).digest()


def summary_of(parsed: "ParsedFile") -> FileSummary:
    ids = b"" if parsed.unreadable and not parsed.source.text else ids_of(parsed.source)
    has_gap = bool(parsed.unreadable or parsed.is_broken)
    if not parsed.documents:
        return FileSummary(ids, parsed.is_relevant, has_gap)
    from rally_lint.lint.packing import packed_turns
    from rally_lint.model.threads import claims_of, thread_file

    thread = thread_file(parsed)
    claims = (claim for one in parsed.documents if not one.is_instruction for claim in claims_of(one))
    claimed = tuple((claim.path, *claim.span) for claim in claims if claim.certain)
    return FileSummary(
        ids,
        parsed.is_relevant,
        has_gap,
        documents=len(parsed.documents),
        claims=claimed,
        headings=tuple(document.root.text for document in parsed.documents) if claimed else (),
        names_agent=any(command.root.string("agent") for command in parsed.of_kind("command")),
        has_review=bool(parsed.of_kind("review")),
        links=tuple(sorted(thread.links)) if thread else (),
        turns=packed_turns(thread.turns) if thread else b"",
    )
