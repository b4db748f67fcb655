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
        """Whether a comment hides the rule at that place. Each that does is noted as used."""
        is_covered = False
        for directive in self.directives:
            if not directive.covers.start <= span.start <= directive.covers.end or directive.verb not in SUPPRESSING:
                continue
            if name in directive.rules:
                self._used.add((directive.span, name))
                is_covered = True
            elif not directive.rules and name != _OWN_RULE:
                self._used.add((directive.span, ALL))
                is_covered = True
        return is_covered

    def unused(self, directive: Directive) -> list[str]:
        if directive.verb not in SUPPRESSING:
            return []
        names = directive.rules or (ALL,)
        checked = [name for name in names if name in self.ran and name != _OWN_RULE]
        return [name for name in checked if (directive.span, name) not in self._used]
