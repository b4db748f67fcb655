"""Keeps a block of our own between two marker lines in a file of the team's."""

import re

from rally_lint.disk.editing import Draft
from rally_lint.errors import RallyError
from rally_lint.text.source import Span
from rally_lint.text.splice import Edit

# The line before the block, and the line after it.
Marks = tuple[str, str]


def set_block(draft: Draft, marks: Marks, body: str) -> None:
    """A new block goes at the end, after one added line break."""
    text = draft.source.text
    block = f"{marks[0]}\n{body}{marks[1]}\n"
    found = _find_block(draft, marks)
    if found is None:
        separator = "\n" if text else ""
        draft.apply([Edit(Span(len(text), len(text)), separator + block)])
    elif found[0].strip() != block.strip():
        draft.apply([Edit(Span(*found.span()), block)])


def remove_block(draft: Draft, marks: Marks) -> None:
    """With the line break that it brought, unless the lines around it now need that."""
    text = draft.source.text
    found = _find_block(draft, marks)
    if found is None:
        return
    start, end = found.span()
    if start > 0 and (end == len(text) or text[:start].endswith("\n\n")):
        start -= 1
    draft.apply([Edit(Span(start, end), "")])


def _find_block(draft: Draft, marks: Marks) -> re.Match[str] | None:
    text, (begin, end) = draft.source.text, marks
    found = re.search(rf"(?ms)^{re.escape(begin)}$.*?^{re.escape(end)}$\n?", text)
    expected = 1 if found else 0
    if text.count(begin) != expected or text.count(end) != expected:
        raise RallyError(f"{draft.path} must have `{begin}` and `{end}` once each, or neither. Nothing was changed.")
    return found
