"""Finds what an append-only file has lost between two versions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from difflib import SequenceMatcher
from functools import cached_property

from rally_lint.history.allowed_edits import Leeway, holds_in_order
from rally_lint.history.loss import Loss
from rally_lint.history.protected_text import Block, ProtectedText, Row
from rally_lint.history.survival import missing_rows, units
from rally_lint.parse.page import LineType
from rally_lint.text.source import Span

_MAX_CANDIDATES = 50


@dataclass(frozen=True, slots=True)
class EntryMatch:
    """Where an old block is now, if anywhere, and the rows that it lacks there."""

    old: Block
    home: ProtectedText | None
    new: Block | None
    missing: list[Row]


class Comparison:
    """`elsewhere` holds the archives into which text may have moved."""

    def __init__(
        self,
        old: ProtectedText,
        new: ProtectedText,
        today: date,
        elsewhere: Sequence[ProtectedText] = (),
        *,
        entries_only: bool = False,
    ) -> None:
        self.old = old
        self.new = new
        self.homes = [new, *elsewhere]
        self.entries_only = entries_only
        self.leeway = Leeway(old, today)
        self._taken: set[Block] = set()
        self._ends = {home: self._open_ends(home) for home in self.homes}
        self.entry_matches = self._fates()

    def losses(self) -> Iterator[Loss]:
        last_seen = Span(0, 0)
        for entry_match in self.entry_matches:
            if entry_match.new and entry_match.new.heading and entry_match.home is self.new:
                last_seen = entry_match.new.heading.span
            if entry_match.missing:
                yield self._loss(entry_match, last_seen)

    def _fates(self) -> list[EntryMatch]:
        blocks = [block for block in self.old.blocks if block.is_entry or not self.entries_only]
        exact = {
            (self._identity(block), block.content): (home, block)
            for home in reversed(self.homes)
            for block in home.blocks
        }
        # Unchanged blocks choose first, so that a changed one cannot take the place of its namesake.
        same = {block: exact.get((self._identity(block), block.content)) for block in blocks}
        self._taken = {found[1] for found in same.values() if found}
        return [EntryMatch(block, *found, []) if (found := same[block]) else self._fate(block) for block in blocks]

    def _identity(self, block: Block) -> tuple[str, str]:
        """A subheading that repeats, such as `Context`, is known by the heading above it too."""
        repeats = not block.is_entry and len(self.old.by_key.get(block.key, ())) > 1
        return block.key, block.parent.key if repeats and block.parent and block.topics else ""

    def _fate(self, block: Block) -> EntryMatch:
        rows = [row for row in block.rows if row.words and not row.mutable]
        tried = [
            EntryMatch(block, home, new, self._missing(block, rows, home, new)) for home, new in self._candidates(block)
        ]
        if tried:
            best = min(tried, key=lambda entry_match: len(entry_match.missing))
            assert best.new is not None
            self._taken.add(best.new)
            return best
        heading = block.heading
        if heading and not heading.mutable and self.leeway.words_to_keep(heading) != []:
            return EntryMatch(block, None, None, [heading, *rows])
        return EntryMatch(block, None, None, self._unexcused(self._not_anywhere(rows, self.homes), self.new.rows))

    def _candidates(self, block: Block) -> list[tuple[ProtectedText, Block]]:
        identity = self._identity(block)
        found = [
            (home, new)
            for home in self.homes
            for new in home.by_key.get(block.key, ())
            if new not in self._taken and self._identity(new) == identity
        ]
        if not found and block.heading and (kept := self.leeway.words_to_keep(block.heading)):
            fresh = (new for new in self.new.blocks if new.key not in self.old.by_key and new not in self._taken)
            found = [(self.new, new) for new in fresh if new.heading and holds_in_order(new.heading, kept)]
        return found[:_MAX_CANDIDATES]

    def _open_ends(self, home: ProtectedText) -> dict[Block, int]:
        """Where each block would end if no heading had been added."""
        ends, end = {}, len(home.rows)
        for block in reversed(home.blocks):
            ends[block] = end
            if block.key in self.old.by_key:
                end = max(block.first - 1, 0)
        return ends

    def _missing(self, block: Block, rows: list[Row], home: ProtectedText, new: Block) -> list[Row]:
        open_end = self._ends[home][new]
        end = new.end if block.is_entry else open_end
        missing = missing_rows(rows, home, new.first, end)
        if not missing:
            return []
        own = self._own_rows(block) if block.is_entry else set()
        lost = set(missing_rows([row for row in rows if row in own], home, new.first, end)) if own else set()
        # What is not an entry's own text may be reordered, pushed down by a new entry, or archived.
        for unit in units([row for row in rows if row not in own]):
            if absent := missing_rows(unit, home, new.first, open_end):
                is_loose = unit[0].adrift or unit[0].line.type is LineType.COMMENT or block.is_entry
                homes = self.homes if is_loose else self.homes[1:] if home is self.new else self.homes[:1]
                lost.update(absent if self._not_anywhere(unit, homes) else [])
        return self._unexcused([row for row in rows if row in lost], home.rows[new.first : open_end])

    def _own_rows(self, entry: Block) -> set[Row]:
        rows = self.old.own_rows(entry)
        return {row for row in rows if not row.adrift and row.line.type is not LineType.COMMENT}

    @staticmethod
    def _not_anywhere(rows: list[Row], homes: Sequence[ProtectedText]) -> list[Row]:
        return min((missing_rows(rows, home, 0, len(home.rows)) for home in homes), key=len, default=rows)

    def _unexcused(self, missing: list[Row], rows: Sequence[Row]) -> list[Row]:
        return [row for row in missing if not self.leeway.is_mended_in(row, rows)]

    def _loss(self, entry_match: EntryMatch, last_seen: Span) -> Loss:
        block = entry_match.old
        here = entry_match.new if entry_match.home is self.new else None
        rows = self.new.rows[here.first : self._ends[self.new][here]] if here else []
        visible = " ".join(row.words for row in rows if not row.hidden)
        # When a paragraph is re-wrapped and altered, its other lines go missing too. Quote the altered one.
        row = next((row for row in entry_match.missing if row.words not in visible), entry_match.missing[0])
        hidden = None if row.hidden else self._hidden_rows.get(row.words)
        old_words = {old.words for old in block.rows}
        similar = _most_similar(row, [new for new in rows if new.words not in old_words])
        if entry_match.new is None and block.heading:
            similar = self._renamed(block)
        quoted = (
            entry_match.missing[1] if row is block.heading and len(entry_match.missing) > 1 and not similar else row
        )
        place = hidden or similar
        return Loss(
            how="hidden" if hidden else "changed" if similar or (entry_match.new and not here) else "removed",
            title=block.title,
            topics=block.topics,
            is_entry=block.is_entry,
            text=self.old.source.slice(quoted.span),
            lines=1 if similar and entry_match.new is None else len(entry_match.missing),
            whole=entry_match.new is None and not similar,
            span=place.span if place else last_seen,
        )

    def _renamed(self, block: Block) -> Row | None:
        """The heading of a new block with the same text under it."""
        same = self._new_blocks.get(block.content)
        return same.heading if same else None

    @cached_property
    def _new_blocks(self) -> dict[tuple[tuple[str, bool], ...], Block]:
        return {new.content: new for new in self.new.blocks if new.key not in self.old.by_key and new.rows}

    @cached_property
    def _hidden_rows(self) -> dict[str, Row]:
        was_hidden = {row.words for row in self.old.rows if row.hidden}
        return {row.words: row for row in self.new.rows if row.hidden and row.words not in was_hidden}


def _most_similar(row: Row, rows: list[Row]) -> Row | None:
    words = row.words.split()[:200]
    scored = [(SequenceMatcher(None, words, new.words.split()[:200]).ratio(), new) for new in rows[:_MAX_CANDIDATES]]
    score, best = max(scored, key=lambda pair: pair[0], default=(0, None))
    return best if score >= 0.25 else None
