"""Works out what to say of a block that lost rows: whether they were hidden, changed or removed, and where."""

from difflib import SequenceMatcher
from functools import cached_property

from rally_lint.history.blocks import Content
from rally_lint.history.entry_match import EntryMatch
from rally_lint.history.loss import How, Loss
from rally_lint.history.protected_text import ProtectedText
from rally_lint.history.rows import Row
from rally_lint.text.source import Span

_MAX_ROWS_COMPARED = 50
_MAX_WORDS_COMPARED = 200
# How alike two rows must be for the new one to count as a changed form of the old.
_MIN_SIMILARITY = 0.25


class LossDetails:
    def __init__(self, old: ProtectedText, new: ProtectedText) -> None:
        self._old = old
        self._new = new

    def loss_of(self, match: EntryMatch, rows_now: list[Row], nearby: Span) -> Loss:
        """`rows_now` are under the block's heading in the new version. `nearby` is used if there is no better place."""
        block = match.old
        is_gone = match.new is None
        is_archived = not is_gone and match.found_in is not self._new
        row = _first_altered(match.missing, rows_now)
        hidden = None if row.hidden else self._newly_hidden.get(row.words)
        changed_form = self._changed_form(match, row, rows_now)

        how: How = "removed"
        span = nearby
        if hidden:
            how, span = "hidden", hidden.span
        elif changed_form:
            how, span = "changed", changed_form.span
        elif is_archived:
            how = "changed"

        # The message names the heading anyway, so quote the text under it.
        if row is block.heading and len(match.missing) > 1 and not changed_form:
            row = match.missing[1]
        is_renamed = is_gone and changed_form is not None
        return Loss(
            how=how,
            title=block.title,
            topics=block.topics,
            is_entry=block.is_entry,
            text=self._old.source.slice(row.span),
            lines=1 if is_renamed else len(match.missing),
            whole=is_gone and not is_renamed,
            span=span,
        )

    def _changed_form(self, match: EntryMatch, row: Row, rows_now: list[Row]) -> Row | None:
        """The new row that seems to have taken the place of `row`."""
        if match.new is None and match.old.heading:
            return self._new_headings.get(match.old.content)
        old_words = {old.words for old in match.old.rows}
        return _most_similar(row, [new for new in rows_now if new.words not in old_words])

    @cached_property
    def _new_headings(self) -> dict[Content, Row | None]:
        """The headings that the old version lacks, by the text under each."""
        blocks = self._new.blocks
        return {block.content: block.heading for block in blocks if block.rows and block.key not in self._old.by_key}

    @cached_property
    def _newly_hidden(self) -> dict[str, Row]:
        was_hidden = {row.words for row in self._old.rows if row.hidden}
        return {row.words: row for row in self._new.rows if row.hidden and row.words not in was_hidden}


def _first_altered(missing: list[Row], rows_now: list[Row]) -> Row:
    """When a paragraph is wrapped anew and altered, its other lines go missing too, though their words are there."""
    visible = " ".join(row.words for row in rows_now if not row.hidden)
    for row in missing:
        if row.words not in visible:
            return row
    return missing[0]


def _most_similar(row: Row, candidates: list[Row]) -> Row | None:
    words = row.words.split()[:_MAX_WORDS_COMPARED]
    best, best_score = None, 0.0
    for candidate in candidates[:_MAX_ROWS_COMPARED]:
        score = SequenceMatcher(None, words, candidate.words.split()[:_MAX_WORDS_COMPARED]).ratio()
        if score > best_score:
            best, best_score = candidate, score
    return best if best_score >= _MIN_SIMILARITY else None
