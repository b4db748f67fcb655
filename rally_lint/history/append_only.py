"""Finds what an append-only file has lost between two versions.

Each old block is matched with a block of the new version, or of an archive:

1. A block whose heading and content are unchanged matches at once.
2. Any other takes, of the blocks with its heading that are still free, the one that lacks the fewest of its rows.
3. If there is none, it is gone.

A row that the match lacks is lost, unless it was free to move and is found elsewhere, or an edit to it was allowed.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cached_property
from itertools import islice

from rally_lint.history.allowed_edits import AllowedEdits, has_words_in_order
from rally_lint.history.blocks import Block
from rally_lint.history.entry_match import EntryMatch
from rally_lint.history.loss import Loss
from rally_lint.history.loss_details import LossDetails
from rally_lint.history.protected_text import ProtectedText
from rally_lint.history.rows import Row
from rally_lint.history.survival import missing_rows, movable_units
from rally_lint.text.source import Span

_MAX_CANDIDATES = 50


class Comparison:
    """`elsewhere` holds the archives into which text may have moved. With `entries_only`, topics are not protected."""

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
        self.entries_only = entries_only
        self._archives = list(elsewhere)
        self._files = [new, *elsewhere]
        self._allowed = AllowedEdits(old, today)
        # The new blocks that have been matched.
        self._taken: set[Block] = set()
        self._section_ends: dict[ProtectedText, dict[Block, int]] = {}
        self.entry_matches = self._match_all()

    def losses(self) -> Iterator[Loss]:
        details = LossDetails(self.old, self.new)
        # A loss that has no place of its own is shown at the last heading that survives before it.
        last_heading = Span(0, 0)
        for match in self.entry_matches:
            in_place = match.new if match.found_in is self.new else None
            if in_place and in_place.heading:
                last_heading = in_place.heading.span
            if match.missing:
                rows_now = self._section(self.new, in_place) if in_place else []
                yield details.loss_of(match, rows_now, last_heading)

    def _match_all(self) -> list[EntryMatch]:
        blocks = self.old.blocks
        if self.entries_only:
            blocks = [block for block in blocks if block.is_entry]
        # Unchanged blocks choose first, so that a changed one cannot take the place of another with its heading.
        unchanged = self._match_unchanged(blocks)
        matches = []
        for block in blocks:
            if block in unchanged:
                matches.append(unchanged[block])
            else:
                matches.append(self._match_changed(block))
        return matches

    def _match_unchanged(self, blocks: list[Block]) -> dict[Block, EntryMatch]:
        present = {}
        # The file itself comes last, so that it wins over an archive.
        for file in reversed(self._files):
            for new in file.blocks:
                present[self._identity(new), new.content] = (file, new)
        matches = {}
        for block in blocks:
            found = present.get((self._identity(block), block.content))
            if found:
                file, new = found
                matches[block] = EntryMatch(block, file, new, [])
                self._taken.add(new)
        return matches

    def _identity(self, block: Block) -> tuple[str, str]:
        """A subheading that repeats, such as `Context`, is known by the heading above it too."""
        repeats = not block.is_entry and len(self.old.by_key.get(block.key, ())) > 1
        if repeats and block.parent and block.topics:
            return block.key, block.parent.key
        return block.key, ""

    def _match_changed(self, block: Block) -> EntryMatch:
        rows = [row for row in block.rows if row.words and not row.mutable]
        tried = [
            EntryMatch(block, file, new, self._lost_rows(block, rows, file, new))
            for file, new in self._candidates(block)
        ]
        if tried:
            best = min(tried, key=lambda match: len(match.missing))
            assert best.new is not None
            self._taken.add(best.new)
            return best
        heading = block.heading
        if heading and not heading.mutable and not self._allowed.may_be_removed(heading):
            return EntryMatch(block, None, None, [heading, *rows])
        # The heading was free to go, so only the rows under it count, wherever they are.
        missing = _fewest_missing(rows, self._files)
        return EntryMatch(block, None, None, self._without_allowed_edits(missing, self.new.rows))

    def _candidates(self, block: Block) -> list[tuple[ProtectedText, Block]]:
        free = self._by_identity.get(self._identity(block), deque())
        while free and free[0][1] in self._taken:
            free.popleft()
        candidates = [(file, new) for file, new in islice(free, _MAX_CANDIDATES) if new not in self._taken]
        if candidates:
            return candidates
        return [(self.new, new) for new in islice(self._with_fixed_heading(block), _MAX_CANDIDATES)]

    @cached_property
    def _by_identity(self) -> dict[tuple[str, str], deque[tuple[ProtectedText, Block]]]:
        """The blocks that no unchanged one has taken."""
        grouped: dict[tuple[str, str], deque[tuple[ProtectedText, Block]]] = {}
        for file in self._files:
            for new in file.blocks:
                if new not in self._taken:
                    grouped.setdefault(self._identity(new), deque()).append((file, new))
        return grouped

    def _with_fixed_heading(self, block: Block) -> Iterator[Block]:
        """The new blocks whose headings could be this block's after an allowed edit."""
        words = self._allowed.words_to_keep(block.heading) if block.heading else None
        if not words:
            return
        for new in self.new.blocks:
            is_free = new.key not in self.old.by_key and new not in self._taken
            if is_free and new.heading and has_words_in_order(new.heading, words):
                yield new

    def _section_end(self, file: ProtectedText, block: Block) -> int:
        if file not in self._section_ends:
            self._section_ends[file] = self._section_ends_in(file)
        return self._section_ends[file][block]

    def _section_ends_in(self, file: ProtectedText) -> dict[Block, int]:
        """The row at which each block would end if no heading had been added."""
        ends = {}
        end = len(file.rows)
        for block in reversed(file.blocks):
            ends[block] = end
            if block.key in self.old.by_key:
                end = max(block.first - 1, 0)
        return ends

    def _section(self, file: ProtectedText, block: Block) -> list[Row]:
        """The block's rows, and those under any new headings that follow it."""
        return file.rows[block.first : self._section_end(file, block)]

    def _lost_rows(self, block: Block, rows: list[Row], file: ProtectedText, new: Block) -> list[Row]:
        """Which of the old block's protected `rows` are lost, if it is now the block `new` of `file`."""
        section_end = self._section_end(file, new)
        end = new.end if block.is_entry else section_end
        out_of_place = set(missing_rows(rows, file, new.first, end))
        if not out_of_place:
            return []
        # An entry's own text must stay in the entry, in order.
        own = self._own_rows(block)
        lost = set(missing_rows([row for row in rows if row in own], file, new.first, end))
        # Other text may be reordered, pushed down by a new entry, or archived.
        for unit in movable_units([row for row in rows if row not in own]):
            if out_of_place.isdisjoint(unit):
                continue
            absent = missing_rows(unit, file, new.first, section_end)
            if absent and _fewest_missing(unit, self._may_move_to(unit, block, file)):
                lost.update(absent)
        return self._without_allowed_edits([row for row in rows if row in lost], self._section(file, new))

    def _own_rows(self, block: Block) -> set[Row]:
        if not block.is_entry:
            return set()
        return {row for row in self.old.own_rows(block) if not row.may_stand_anywhere}

    def _may_move_to(self, unit: list[Row], block: Block, block_found_in: ProtectedText) -> list[ProtectedText]:
        """A topic's text may go to another file, but not under another topic. What has no topic may go anywhere."""
        if block.is_entry or unit[0].may_stand_anywhere:
            return self._files
        if block_found_in is self.new:
            return self._archives
        return [self.new]

    def _without_allowed_edits(self, missing: list[Row], new_rows: Sequence[Row]) -> list[Row]:
        if any(row.code for row in missing):
            # A formatter may have laid out a whole block of code anew.
            present = {row.code.essence for row in new_rows if row.code}
            missing = [row for row in missing if not (row.code and row.code.essence in present)]
        return [row for row in missing if not self._allowed.is_fixed_in(row, new_rows)]


def _fewest_missing(rows: list[Row], files: Sequence[ProtectedText]) -> list[Row]:
    """The rows that are missing from the file that has most of them."""
    missing_from_each = (missing_rows(rows, file, 0, len(file.rows)) for file in files)
    return min(missing_from_each, key=len, default=rows)
