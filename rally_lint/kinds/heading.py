"""Compiles heading forms such as `Handoff: <subject>`."""

import re
from dataclasses import dataclass
from functools import cached_property

from rally_lint.text.dates import DATE_PATTERN, TIME_PATTERN
from rally_lint.text.patterns import lazy
from rally_lint.text.spelling import words

MAX_HEADING = 300
# A hyphen separates only beside a space, so that `Review-driven design` is no review.
_SEPARATOR = r"[*_`]{0,4}(?:\s{0,4}[:：—–―‒−]|\s{1,4}-{1,3}|-{2,3}|-(?=\s))[*_]{0,4}+\s*+"
_NUMBER = r"(?:\d{1,3}(?:\.\d{1,3})*[.):]?|[IVX]{1,4}[.)])[*_]*\s"
# No text fits two of these choices, so a failed match has nothing to try again.
_ORNAMENT = r"(?:[\W_\u2139]|\d\ufe0f?\u20e3|(?<=:)[a-z][a-z_]{1,29}:)"
_ORNAMENTS = rf"{_ORNAMENT}{{0,24}}"
_LEAD = lazy(rf"(?P<ornaments>{_ORNAMENTS})(?P<number>{_NUMBER}{_ORNAMENTS})?", re.IGNORECASE)
_YEAR = lazy(r"\d{4}")
_PIECE = lazy(r"<([^<>]+)>|(\s*[:—–]\s*|\s+-\s+)|(\s+)|([^<:—–\s]+|<)")


@dataclass(frozen=True)
class HeadingForm:
    """`text` is for people. `pattern` overrides it, with `<date>`, `<time>` and `<dash>` as shorthands."""

    text: str
    pattern: str | None = None

    @cached_property
    def keyword(self) -> str:
        """A word that every matching heading has, for ruling files out before parsing them."""
        return max(words(re.sub(r"<[^<>]*>", " ", self.text)), key=len, default="")

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        if self.pattern is None:
            body = _compile(re.sub(r"^[^\w<]+", "", self.text))
        else:
            body = self.pattern.replace("(?P<date>", "(?P<Date>").replace("<date>", DATE_PATTERN)
            body = body.replace("<time>", TIME_PATTERN).replace("<dash>", _SEPARATOR)
        return re.compile(body + _ORNAMENTS, re.IGNORECASE)

    def match(self, heading: str) -> re.Match[str] | None:
        heading = heading[:MAX_HEADING]
        if self.text.isupper():
            heading = heading.replace("\\_", "_")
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
            return self._regex.fullmatch(heading, lead.end("ornaments"))
        return None

    def is_complete(self, found: re.Match[str]) -> bool:
        """False for a bare `Review`, which is too common a heading to count by itself."""
        return self.pattern is not None or "<" not in self.text or any(found.groupdict().values())


def _compile(form: str) -> str:
    pieces = _PIECE.findall(form)
    out = []
    for slot, separator, space, literal in pieces:
        if slot:
            name = "".join(words(slot))
            inner = rf"{DATE_PATTERN}(?:{TIME_PATTERN})?" if name == "date" else r"\S.*?"
            out.append(rf"(?P<{name}>{inner})" if name.isidentifier() else f"(?:{inner})")
        else:
            out.append(_SEPARATOR if separator else r"[*_`]*\s+[*_`]*" if space else re.escape(literal))
    if len(pieces) > 2 and pieces[-1][0] and pieces[-2][1]:
        return "".join(out[:-2]) + f"(?:{out[-2]}{out[-1]})?"
    subject = ".*?" if "<subject>" in form.lower() else r"(?P<subject>\S.*?)"
    return "".join(out) + f"(?:{_SEPARATOR}{subject})?"
