"""Compiles heading forms such as `Handoff: <subject>`."""

import re
from functools import cached_property

from rally_lint.text.dates import DATE_PATTERN, TIME_PATTERN
from rally_lint.text.patterns import lazy
from rally_lint.text.spelling import words

MAX_HEADING = 300
# A hyphen separates only beside a space, so that `Review-driven design` is no review.
_SEPARATOR = r"[*_`]{0,4}(?:\s{0,4}[:：—–―‒−]|\s{1,4}-{1,3}|-{2,3}|-(?=\s))[*_]{0,4}+\s*+"
_NUMBER = r"(?:\d{1,3}(?:\.\d{1,3})*[.):]?|[IVX]{1,4}[.)])[*_]*\s"
# One piece of markup, punctuation or emoji. No text fits two choices, so a failed match has nothing to try again.
_DECORATION = r"(?:[\W_\u2139]|\d\ufe0f?\u20e3|(?<=:)[a-z][a-z_]{1,29}:)"
_DECORATIONS = rf"{_DECORATION}{{0,24}}"
# What may stand before a heading's words.
_LEAD = lazy(rf"(?P<decorations>{_DECORATIONS})(?P<number>{_NUMBER}{_DECORATIONS})?", re.IGNORECASE)
_YEAR = lazy(r"\d{4}")
# A form is made of slots such as `<subject>`, separators, spaces and literal words.
_FORM_PIECE = lazy(r"<([^<>]+)>|(\s*[:—–]\s*|\s+-\s+)|(\s+)|([^<:—–\s]+|<)")


class HeadingForm:
    """`text` is for people. `pattern` overrides it, with `<date>`, `<time>` and `<dash>` as shorthands."""

    def __init__(self, text: str, pattern: str | None = None) -> None:
        self.text = text
        self.pattern = pattern

    @cached_property
    def keyword(self) -> str:
        """A word that every matching heading has, for ruling files out before parsing them."""
        without_slots = re.sub(r"<[^<>]*>", " ", self.text)
        return max(words(without_slots), key=len, default="")

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        if self.pattern is None:
            body = _pattern_of(re.sub(r"^[^\w<]+", "", self.text))
        else:
            # A group named `date` is renamed first, or it would be taken for the shorthand.
            body = self.pattern.replace("(?P<date>", "(?P<Date>").replace("<date>", DATE_PATTERN)
            body = body.replace("<time>", TIME_PATTERN).replace("<dash>", _SEPARATOR)
        return re.compile(body + _DECORATIONS, re.IGNORECASE)

    def match(self, heading: str) -> re.Match[str] | None:
        heading = heading[:MAX_HEADING]
        if self.text.isupper():
            # Formatters escape the underscores of a heading such as `TASK_START`.
            heading = heading.replace("\\_", "_")
        # These two cheap tests spare most headings the pattern, and most runs its compilation.
        if heading.isascii() and self.keyword not in heading.lower():
            return None
        if "<date>" in self.text and not _YEAR.search(heading):
            return None
        lead = _LEAD.match(heading)
        assert lead is not None
        if found := self._regex.fullmatch(heading, lead.end()):
            return found
        if lead["number"]:
            # What looked like a section's number may be part of the form.
            return self._regex.fullmatch(heading, lead.end("decorations"))
        return None

    def is_complete(self, found: re.Match[str]) -> bool:
        """False for a bare `Review`, which is too common a heading to count by itself."""
        return self.pattern is not None or "<" not in self.text or any(found.groupdict().values())


def _pattern_of(form: str) -> str:
    pieces = list(_FORM_PIECE.finditer(form))
    patterns = [_piece_pattern(*piece.groups()) for piece in pieces]
    if len(pieces) > 2:
        separator, last_slot = pieces[-2][2], pieces[-1][1]
        if separator and last_slot:
            # `Handoff: <subject>` also matches a bare `Handoff`.
            return "".join(patterns[:-2]) + f"(?:{patterns[-2]}{patterns[-1]})?"
    # Any other form may be followed by a separator and more text, which is its subject unless it has one.
    more_text = ".*?" if "<subject>" in form.lower() else r"(?P<subject>\S.*?)"
    return "".join(patterns) + f"(?:{_SEPARATOR}{more_text})?"


def _piece_pattern(slot: str | None, separator: str | None, space: str | None, literal: str | None) -> str:
    if slot:
        return _slot_pattern("".join(words(slot)))
    if separator:
        return _SEPARATOR
    if space:
        return r"[*_`]*\s+[*_`]*"
    return re.escape(literal or "")


def _slot_pattern(name: str) -> str:
    value = rf"{DATE_PATTERN}(?:{TIME_PATTERN})?" if name == "date" else r"\S.*?"
    if name.isidentifier():
        return rf"(?P<{name}>{value})"
    return f"(?:{value})"
