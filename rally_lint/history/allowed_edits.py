"""What may be mended in a protected file: placeholders, elision notes, blank fields and invalid values."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from datetime import date
from functools import cached_property

from rally_lint.history.protected_text import ProtectedText, Row
from rally_lint.model import memory
from rally_lint.parse.labels import labels_of
from rally_lint.text import dates, spelling
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Span
from rally_lint.validation.violations import violations_of

_NOTHING_YET = lazy(r"\W{0,4}_?(?:no (?:\w+ ){1,2}|none |nothing (?:here )?)yet[\W_]{0,4}", re.IGNORECASE)


class Leeway:
    """Works nothing out until a row is in doubt."""

    def __init__(self, old: ProtectedText, today: date) -> None:
        self.old = old
        self.today = today

    @cached_property
    def _faults(self) -> list[Span]:
        """An empty span marks a line to which words may be added."""
        parsed = self.old.parsed
        spans = [Span(line.start, line.end) for line in memory.elisions(self.old.page.lines)]
        spans += [row.span for row in self.old.rows if _NOTHING_YET.fullmatch(row.words)]
        for document in parsed.documents:
            spans += document.placeholders
            for violation in violations_of(document, parsed.source):
                is_heading = violation.span == violation.holder.label
                if violation.rule == "invalid-value":
                    spans.append(Span(violation.span.start, violation.span.start) if is_heading else violation.span)
                elif violation.misspelt:
                    spans.append(violation.misspelt.span)
            for node in document.root.walk():
                spans += [again.span for _, again, clashes in node.notes.repeats if clashes] if node.notes else []
                spans += [Span(label.end, label.end) for label in node.notes.blank.values()] if node.notes else []
                spans += (
                    [node.span]
                    if node.part and node.part.format == "date" and dates.is_future(node.text, self.today)
                    else []
                )
        return sorted(spans)

    @cached_property
    def _long_faults(self) -> list[Span]:
        return [span for span in self._faults if "\n" in self.old.source.slice(span)]

    def faults_in(self, row: Row) -> list[Span]:
        first = bisect_left(self._faults, (row.span.start, 0))
        within = self._faults[first : bisect_left(self._faults, (row.span.end + 1, 0))]
        return [span for span in self._long_faults if span.start < row.span.start < span.end] + within

    def words_to_keep(self, row: Row) -> list[str] | None:
        """None if the row has no fault. A label goes with its value, so a row of both keeps nothing."""
        faults = self.faults_in(row)
        if not faults:
            return None
        text, kept, position = self.old.source.text, [], row.span.start
        for fault in faults:
            kept += spelling.words(text[position : max(position, fault.start)])
            position = max(position, fault.end)
        kept += spelling.words(text[position : row.span.end])
        labels = [] if row.line.level else labels_of(row.line)
        return [] if labels and kept == spelling.words(labels[0].text) else kept

    def is_mended_in(self, row: Row, rows: Iterable[Row]) -> bool:
        kept = self.words_to_keep(row)
        return kept is not None and (not kept or any(not new.hidden and holds_in_order(new, kept) for new in rows))


def holds_in_order(row: Row, kept: list[str]) -> bool:
    remaining = iter(spelling.words(row.line.text))
    return all(word in remaining for word in kept)
