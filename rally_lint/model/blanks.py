"""Finds what another convention's template left to be filled in. Only its own blanks are known."""

import re
from collections.abc import Iterator, Sequence

from rally_lint.text.patterns import lazy
from rally_lint.text.source import Source, Span

_ONLY_A_NAME = lazy(r"(?m)^[ \t]*(\{\{[A-Z][A-Z0-9_]*\}\})[ \t]*$")
_STARTS_A_VALUE = lazy(r"(?:^[-*> \t]*|:[*_ \t]*)\Z")
_ENDS_A_VALUE = lazy(r"[ \t\x01]*(?:\||$)")
# A template's own advice on how to write the marker, and its examples, stay in the files that are made from it.
_SAMPLE_QUESTIONS = (" specific question]", "email/password, SSO, OAuth?]", " retention period not specified]")
_MAX_LABEL = 200
# With so many blanks, nobody has begun to fill the file in.
AS_MANY_AS_A_TEMPLATE = 10


def may_have_blanks(text: str, blanks: Sequence[str]) -> bool:
    return "{{" in text or any(blank.partition("*")[0] in text for blank in blanks)


def blanks_in(source: Source, prose: str, blanks: Sequence[str]) -> Iterator[Span]:
    """`prose` is the text without its code. In a sentence, a blank is only being talked about."""
    yield from (Span(*found.span(1)) for found in _ONLY_A_NAME.finditer(prose))
    if not blanks:
        return
    pattern = "|".join(re.escape(blank).replace(r"\*", "[A-Z0-9_]+") for blank in blanks)
    for found in re.finditer(rf"(?:{pattern})(?![(\[:])", prose):
        line = source.line_span(found.start())
        before = prose[max(line.start, found.start() - _MAX_LABEL) : found.start()]
        is_whole_value = not found[0].endswith("]") or _ENDS_A_VALUE.match(prose, found.end(), line.end)
        if prose.startswith("#", line.start) or (_STARTS_A_VALUE.search(before) and is_whole_value):
            yield Span(*found.span())


def open_questions(prose: str, opening: str) -> Iterator[Span]:
    for found in re.finditer(re.escape(opening) + r" *[^\W_][^\]\n]*\]?", prose):
        before = prose[max(0, found.start() - _MAX_LABEL) : found.start()].rpartition("\n")[2]
        is_struck_out = before.count("~~") % 2 == 1
        if not (is_struck_out or found[0].endswith(_SAMPLE_QUESTIONS)):
            yield Span(*found.span())
