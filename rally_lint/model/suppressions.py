"""A file's suppression comments, and which of them have been of use."""

from collections.abc import Collection

from rally_lint.parse.directives import Directive, directives_of
from rally_lint.parse.document import ParsedFile
from rally_lint.text import limits
from rally_lint.text.source import Span

SUPPRESSING = ("ignore", "ignore-file")
VERBS = (*SUPPRESSING, "mutable", "end")
# Stands for every rule, in a comment that names none.
ALL = ""
_OWN_RULE = "unused-suppression"


class Suppressions:
    """`ran` holds the rules that were able to report; another might have needed its comment."""

    def __init__(self, parsed: ParsedFile, known: Collection[str], ran: Collection[str]) -> None:
        self.directives = directives_of(parsed)[: limits.MAX_DOCUMENTS]
        self.known = known
        self.ran = ran
        self._used: set[tuple[Span, str]] = set()

    def covers(self, name: str, span: Span) -> bool:
        found = {
            (one.span, name if one.rules else ALL)
            for one in self.directives
            if one.covers.start <= span.start <= one.covers.end and one.verb in SUPPRESSING
            if name in one.rules or not (one.rules or name == _OWN_RULE)
        }
        self._used |= found
        return bool(found)

    def unused(self, directive: Directive) -> list[str]:
        names = (directive.rules or (ALL,)) if directive.verb in SUPPRESSING else ()
        return [
            name
            for name in names
            if (directive.span, name) not in self._used and name in self.ran and name != _OWN_RULE
        ]
