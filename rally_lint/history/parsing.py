"""Parses a protected file as the kind that its guard names, whatever the file's name."""

import re

from rally_lint.kinds.catalog import Catalog
from rally_lint.parse.blocks import read_page
from rally_lint.parse.document import ParsedFile
from rally_lint.parse.file import CONFLICT_MARKER, parse
from rally_lint.parse.inline import blanked
from rally_lint.parse.page import Page
from rally_lint.parse.passage import Passage
from rally_lint.text.limits import Budget
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Source

_CONFLICT_DIVIDER = lazy(r"^={7}$", re.MULTILINE)


def parse_protected(
    source: Source, catalog: Catalog, kind: str, parsed: ParsedFile | None = None
) -> tuple[ParsedFile, Page]:
    """`parsed` is used again if it fits. Raises `UnreadableError` for a file past a limit."""
    text = _without_conflict_markers(source.text)
    if parsed is None or text != source.text or parsed.kind is not catalog[kind]:
        parsed = parse(Source("protected.md", text), catalog, catalog[kind])
    if parsed.unreadable:
        raise parsed.unreadable
    if parsed.page is None:
        return parsed, read_page(Passage(text, Budget()), catalog.title)
    return parsed, parsed.page


def _without_conflict_markers(text: str) -> str:
    """Left in, the markers would turn the lines beside them into headings and quotes. Positions stay the same."""
    markers = [found.span() for found in CONFLICT_MARKER.finditer(text)]
    if not markers:
        return text
    dividers = [found.span() for found in _CONFLICT_DIVIDER.finditer(text)]
    return blanked(text, sorted(markers + dividers))
