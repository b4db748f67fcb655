"""What may be fixed in a protected file: what a rule asks to have changed.

That is placeholders, notes of removed text, blank fields, invalid values, tokens and hidden characters.
Without this, one rule would ask for an edit that another forbids.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cached_property

from rally_lint.history.protected_text import ProtectedText
from rally_lint.history.rows import Row
from rally_lint.model import memory
from rally_lint.parse.document import Document
from rally_lint.parse.labels import labels_of
from rally_lint.parse.node import Node
from rally_lint.text import dates, spelling
from rally_lint.text.hidden import hidden_runs
from rally_lint.text.patterns import lazy
from rally_lint.text.secrets import redactable_in
from rally_lint.text.source import Source, Span
from rally_lint.validation.violations import violations_of

# Such as "No decisions yet".
_NOTHING_YET = lazy(r"\W{0,4}_?(?:no (?:\w+ ){1,2}|none |nothing (?:here )?)yet[\W_]{0,4}", re.IGNORECASE)
_WORD = lazy(r"\w*")
_LONGEST_WORD = 50


class AllowedEdits:
    """The parts of an old version that may be edited. They are not worked out until a row is asked about."""

    def __init__(self, old: ProtectedText, today: date) -> None:
        self.old = old
        self.today = today

    def fixed_parts(self, row: Row) -> list[str] | None:
        """The row's text before, between and after the parts that may be edited. None if no part may be."""
        editable = self._editable_in(row)
        if not editable:
            return None
        text, position = self.old.source.text, row.span.start
        parts = []
        for span in editable:
            parts.append(text[position : max(position, span.start)])
            position = max(position, span.end)
        parts.append(text[position : row.span.end])
        return parts

    def words_to_keep(self, row: Row) -> list[str] | None:
        """None if no part of the row may be edited. A label goes with its value, so a row of both keeps nothing."""
        parts = self.fixed_parts(row)
        if parts is None:
            return None
        words = [word for part in parts for word in spelling.words(part)]
        if not row.line.level:
            labels = labels_of(row.line)
            if labels and words == spelling.words(labels[0].text):
                return []
        return words

    def may_be_removed(self, row: Row) -> bool:
        return self.words_to_keep(row) == []

    def is_fixed_in(self, row: Row, new_rows: Iterable[Row]) -> bool:
        """Whether the row is missing only because it was edited as allowed."""
        words = self.words_to_keep(row)
        if words is None:
            return False
        if not words:
            return True
        return any(has_words_in_order(new, words) for new in new_rows if row.hidden or not new.hidden)

    def _editable_in(self, row: Row) -> list[Span]:
        from_above = [span for span in self._editable_over_lines if span.start < row.span.start < span.end]
        first = bisect_left(self._editable, (row.span.start, 0))
        end = bisect_left(self._editable, (row.span.end + 1, 0))
        return from_above + self._editable[first:end]

    @cached_property
    def _editable_over_lines(self) -> list[Span]:
        return [span for span in self._editable if "\n" in self.old.source.slice(span)]

    @cached_property
    def _editable(self) -> list[Span]:
        """In order. An empty span marks a line to which words may be added."""
        spans = [Span(line.start, line.end) for line in memory.elisions(self.old.page.lines)]
        spans += [row.span for row in self.old.rows if _NOTHING_YET.fullmatch(row.words)]
        spans += _unsafe_parts(self.old.source)
        for document in self.old.parsed.documents:
            spans += document.placeholders
            spans += self._invalid_parts(document)
            for node in document.root.walk():
                spans += self._problems_of(node)
        return sorted(spans)

    def _invalid_parts(self, document: Document) -> Iterator[Span]:
        for violation in violations_of(document, self.old.parsed.source):
            if violation.rule == "invalid-value":
                is_heading = violation.span == violation.holder.label
                # A heading names its entry, so it may only gain words.
                yield Span(violation.span.start, violation.span.start) if is_heading else violation.span
            elif violation.misspelt:
                yield violation.misspelt.span

    def _problems_of(self, node: Node) -> Iterator[Span]:
        """A field that contradicts an earlier one, a blank field, and a date in the future."""
        if node.notes:
            for _, repeat, contradicts in node.notes.repeats:
                if contradicts:
                    yield repeat.span
            for label in node.notes.blank.values():
                yield Span(label.end, label.end)
        if node.part and node.part.format == "date" and dates.is_future(node.text, self.today):
            yield node.span


def _unsafe_parts(source: Source) -> Iterator[Span]:
    """Tokens, and hidden characters together with the word that they split."""
    text = source.text
    for token in redactable_in(text):
        yield Span(token.start, token.end)
    for start, end in hidden_runs(text):
        if text[start - 1 : start].isalnum() and text[end : end + 1].isalnum():
            before = _WORD.match(text[max(0, start - _LONGEST_WORD) : start][::-1])
            after = _WORD.match(text, end, end + _LONGEST_WORD)
            assert before is not None
            assert after is not None
            yield Span(start - len(before[0]), after.end())
        else:
            yield Span(start, end)


def has_words_in_order(row: Row, words: list[str]) -> bool:
    """Other words may stand between them."""
    # Each `in` uses up the iterator as far as the word that it finds.
    remaining = iter(spelling.words(row.line.text))
    return all(word in remaining for word in words)
