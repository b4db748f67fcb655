"""Edits a saved file by splicing into its original bytes, so that all else stays as it was."""

import codecs
import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from rally_lint.text.patterns import lazy
from rally_lint.text.source import Span

_WIDE = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_REAL_UTF_8 = lazy("[^\0-\x7f\udc80-\udcff]")


class Edit(NamedTuple):
    """Replaces a span of `Source.text`. `text` has LF line endings."""

    span: Span
    text: str


def insertion(at: int, text: str) -> Edit:
    return Edit(Span(at, at), text)


def spliced(text: str, edits: Iterable[Edit]) -> str:
    """Edits at one place apply in the order given."""
    pieces, position = [], 0
    for edit in sorted(edits, key=lambda edit: edit.span):
        pieces += [text[position : max(position, edit.span.start)], edit.text]
        position = max(position, edit.span.end)
    return "".join(pieces) + text[position:]


def spliced_bytes(data: bytes, edits: Iterable[Edit]) -> bytes:
    """New text takes the file's encoding and its commonest line ending."""
    encoding = next((name for mark, name in _WIDE if data.startswith(mark)), "utf-8")
    errors = "surrogateescape" if encoding == "utf-8" else "strict"
    raw = data.decode(encoding, errors)
    shift = int(raw.startswith("\ufeff"))
    # Where each CRLF lies in the normalised text.
    pairs = [found.start() - shift - count for count, found in enumerate(re.finditer("\r\n", raw))]
    endings = {"\n": raw.count("\n") - len(pairs), "\r\n": len(pairs), "\r": raw.count("\r") - len(pairs)}
    newline = max(endings, key=endings.__getitem__)
    is_1252 = encoding == "utf-8" and not raw.isascii() and not _REAL_UTF_8.search(raw)

    def converted(edit: Edit) -> Edit:
        start, end = (at + shift + bisect_left(pairs, at) for at in edit.span)
        text = edit.text.replace("\n", newline)
        return Edit(Span(start, end), _as_1252(text) if is_1252 else text)

    return spliced(raw, map(converted, edits)).encode(encoding, errors)


def _as_1252(text: str) -> str:
    """What that encoding lacks stays UTF-8, which `decode` reads beside it."""
    return "".join(letter.encode("cp1252", "ignore").decode("ascii", "surrogateescape") or letter for letter in text)


def paragraph_at(text: str, at: int, block: str) -> Edit:
    """An insertion at the start of a line, or at the end, with a blank line on each side."""
    before = "" if at == 0 or text.endswith("\n\n", 0, at) else "\n" if text.endswith("\n", 0, at) else "\n\n"
    after = "\n" if at == len(text) or text[at] == "\n" else "\n\n"
    return insertion(at, before + block.strip("\n") + after)
