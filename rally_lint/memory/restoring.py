"""Puts lost text back, and keeps what is new.

Each step fixes one sort of loss. It is given the comparison, and the matches of the blocks that are to be restored.
The versions are compared again after each step, since a fix can reveal more that survived.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from rally_lint.history.append_only import Comparison
from rally_lint.history.blocks import Block
from rally_lint.history.entry_match import EntryMatch
from rally_lint.history.loss import Loss
from rally_lint.history.protected_text import ProtectedText
from rally_lint.memory.entries import entries_insertion, is_newest_first
from rally_lint.memory.restoring_lines import line_spans, restore_lines
from rally_lint.model.memory import elisions
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Span
from rally_lint.text.splice import Edit, insertion, paragraph_at

_MAX_HEADINGS = 100
_MAX_CANDIDATES = 4
# A short text may differ in this many pairs of words, though that is most of them.
_STRANGE_PAIRS = 8
_MAX_BODY_COMPARED = 1000
# How alike two blocks must be for one to be the other under a garbled heading.
_MIN_TITLE_SIMILARITY = 0.6
_MIN_BODY_SIMILARITY = 0.8
_FENCE = lazy(r"^\s*(?:```|~~~)", re.MULTILINE)
_LIST_ITEM = lazy(r"\s*(?:[-*+]|\d+[.)]) ")

Step = Callable[[Comparison, Sequence[EntryMatch]], Iterator[Edit]]


def uncover(comparison: Comparison, damaged: Sequence[EntryMatch]) -> Iterator[Edit]:
    """Removes a fence or comment that was put round old text."""
    new = comparison.new
    lost = {row.words for match in damaged for row in match.missing if not row.hidden}
    hidden_at = [
        row.span.start
        for row in new.rows
        if row.hidden and row.words.removeprefix("<!-- ").removesuffix(" -->") in lost
    ]
    for fence in new.page.fences:
        body_start, body_end = fence.body
        if _has_between(hidden_at, body_start, body_end):
            yield Edit(Span(fence.opener[0], body_start), "")
            if fence.closed:
                yield Edit(new.source.line_span(body_end), "")
    for start, end in new.page.comments:
        if _has_between(hidden_at, start, end):
            comment = new.source.text[start:end]
            yield Edit(Span(start, end), comment.removeprefix("<!--").removesuffix("-->").strip(" "))


def _has_between(offsets: list[int], start: int, end: int) -> bool:
    """The offsets are in order."""
    return bisect_left(offsets, start) < bisect_left(offsets, end)


def drop_notes(comparison: Comparison, damaged: Sequence[EntryMatch]) -> Iterator[Edit]:
    """Removes a note that stood in for the lost text, which has no purpose once that is back."""
    new = comparison.new
    for line in elisions(new.page.lines):
        if line.text not in comparison.old.source.text:
            span = new.source.line_span(line.start)
            yield Edit(Span(span.start, min(span.end + 1, len(new.source.text))), "")


def restore_headings(comparison: Comparison, damaged: Sequence[EntryMatch]) -> Iterator[Edit]:
    """For a block that is still there under a garbled heading. One that might be a new entry is left as that."""
    old, new = comparison.old, comparison.new
    matched = {match.new for match in comparison.entry_matches}
    added = [block for block in new.blocks if block not in matched and block.key not in old.by_key]
    gone = [match.old for match in damaged if match.new is None]
    added_pairs = {block: _word_pairs(block) for block in added[:_MAX_HEADINGS]}
    for block in gone[:_MAX_HEADINGS]:
        garbled = next((one for one in _most_like(block, added_pairs) if _is_garbled(one, block)), None)
        if garbled and garbled.heading and block.heading:
            del added_pairs[garbled]
            heading = old.source.slice(old.lines_of([block.heading]))
            yield Edit(new.lines_of([garbled.heading]), heading.rstrip("\n") + "\n")


def _word_pairs(block: Block) -> set[tuple[str, str]]:
    return set(pairwise(_start_of_body(block).split()))


def _most_like(old: Block, added_pairs: dict[Block, set[tuple[str, str]]]) -> list[Block]:
    """Comparing letter by letter is slow, so it is kept for the few blocks that have most of the old one's phrases."""
    pairs = _word_pairs(old)
    strange = {block: len(own - pairs) for block, own in added_pairs.items()}
    likely = [block for block, own in added_pairs.items() if strange[block] <= max(len(own) // 2, _STRANGE_PAIRS)]
    return sorted(likely, key=lambda block: strange[block])[:_MAX_CANDIDATES]


def _is_garbled(new: Block, old: Block) -> bool:
    new_title, old_title = _title_without_date(new), _title_without_date(old)
    if new_title and old_title not in new.key:
        title_similarity = SequenceMatcher(None, new_title, old_title).ratio()
        if title_similarity < _MIN_TITLE_SIMILARITY:
            return False
    new_body, old_body = _start_of_body(new), _start_of_body(old)
    if old_body.startswith(new_body):
        return True
    return SequenceMatcher(None, new_body, old_body, autojunk=False).ratio() >= _MIN_BODY_SIMILARITY


def _title_without_date(block: Block) -> str:
    return re.sub(r"^[\d\W]+", "", block.key)


def _start_of_body(block: Block) -> str:
    return " ".join(row.words for row in block.rows)[:_MAX_BODY_COMPARED]


def drop_leftovers(comparison: Comparison, damaged: Sequence[EntryMatch]) -> Iterator[Edit]:
    """The lines of a block that lost its heading now end the one before it. The whole block is about to return."""
    old, new = comparison.old, comparison.new
    leftovers = {line for match in damaged if match.new is None for line in _line_texts(old, match.old)}
    if not leftovers:
        return
    for match in comparison.entry_matches:
        if match.new is None or match.found_in is not new or match.new.content == match.old.content:
            continue
        count = _count_leftovers(_line_texts(old, match.old), _line_texts(new, match.new), leftovers)
        if count == 0:
            continue
        spans = line_spans(new, match.new)[-count:]
        dropped = Span(spans[0].start, spans[-1].end)
        splits_a_fence = len(_FENCE.findall(new.source.slice(dropped))) % 2 == 1
        if not splits_a_fence:
            yield Edit(Span(dropped.start, new.extent(match.new).end), "")


def _count_leftovers(old_lines: list[str], new_lines: list[str], leftovers: set[str]) -> int:
    """How many of a block's last lines are leftovers, beyond the copies of them that the block always had."""
    gained = Counter(new_lines)
    gained.subtract(old_lines)
    count = 0
    for line in reversed(new_lines):
        if gained[line] <= 0 or line not in leftovers:
            break
        gained[line] -= 1
        count += 1
    return count


def restore_blocks(comparison: Comparison, damaged: Sequence[EntryMatch]) -> Iterator[Edit]:
    """For a block that is gone. Each goes after the block that it followed."""
    old, new = comparison.old, comparison.new
    lost = _blocks_to_restore(comparison, damaged)
    matched = {match.new for match in comparison.entry_matches}
    survivors = _surviving_blocks(comparison)
    indexes = {block: index for index, block in enumerate(new.blocks)}
    newest_first = is_newest_first(old)
    texts_by_offset: dict[int, list[str]] = {}
    # The index of the new block after which the next lost one goes.
    index = 0
    previous_level = 0
    for block in old.blocks:
        if block in survivors:
            index = indexes[survivors[block]]
        elif block in lost:
            while index + 1 < len(new.blocks):
                following = new.blocks[index + 1]
                if following in matched or not _stays_above(following, block, previous_level, newest_first):
                    break
                index += 1
            offset = new.extent(new.blocks[index]).end
            texts_by_offset.setdefault(offset, []).append(old.source.slice(old.extent(block)).strip("\n"))
        previous_level = block.level
    for offset, texts in texts_by_offset.items():
        yield paragraph_at(new.source.text, offset, "\n\n".join(texts))


def _blocks_to_restore(comparison: Comparison, damaged: Sequence[EntryMatch]) -> set[Block]:
    old, new = comparison.old, comparison.new
    lost = {match.old for match in damaged if match.found_in is not new}
    if not comparison.entries_only:
        return lost
    # Topics are not protected here. But an entry needs the one above it, and an emptied file needs them all.
    needed = [block.parent for block in lost if block.parent] if new.rows else old.blocks
    return lost | {block for block in needed if not block.is_entry and block.key not in new.by_key}


def _surviving_blocks(comparison: Comparison) -> dict[Block, Block]:
    """What each old block that is still in the file has become."""
    new = comparison.new
    survivors = {match.old: match.new for match in comparison.entry_matches if match.new and match.found_in is new}
    if comparison.entries_only:
        # Topics were not matched, but they still show where the entries stood.
        for block in comparison.old.blocks:
            if not block.is_entry and block.key in new.by_key:
                survivors[block] = new.by_key[block.key][0]
    return survivors


def _stays_above(added: Block, restored: Block, previous_level: int, newest_first: bool) -> bool:
    """New entries stay in their topic, and on top if that is the file's order."""
    if restored.is_entry:
        return newest_first and added.is_entry
    ends_previous_topic = restored.level < previous_level
    return ends_previous_topic and added.level > restored.level


STEPS: tuple[Step, ...] = (
    uncover,
    drop_notes,
    restore_headings,
    drop_leftovers,
    restore_lines,
    restore_blocks,
    restore_lines,
)


def put_back(memory: ProtectedText, losses: Sequence[Loss]) -> Iterator[Edit]:
    """Restores the entries and list items that only commits after the base had."""
    text = memory.source.text
    notes_by_topic: dict[str, list[str]] = {}
    for loss in losses:
        if not loss.is_entry:
            notes_by_topic.setdefault(loss.title, []).append(loss.original)
    topics = {block.title: block for block in reversed(memory.blocks)}
    for title, notes in notes_by_topic.items():
        separator = "\n" if all(map(_LIST_ITEM.match, notes)) else "\n\n"
        yield _notes_insertion(memory, topics.get(title), title, separator.join(notes))
    entries = [loss for loss in losses if loss.is_entry]
    if entries and memory.parsed.of_kind("memory"):
        yield entries_insertion(memory, [(loss.title, loss.original.partition("\n")[2]) for loss in entries])
    elif entries:
        yield paragraph_at(text, len(text), "\n\n".join(loss.original for loss in entries))


def _notes_insertion(memory: ProtectedText, topic: Block | None, title: str, notes: str) -> Edit:
    text = memory.source.text
    if topic is None:
        return paragraph_at(text, len(text), f"## {title}\n\n{notes}")
    end = memory.own_span(topic).end
    ends_in_list = bool(topic.rows) and topic.rows[-1].line.depth > 0
    if ends_in_list and text.endswith("\n", 0, end):
        return insertion(end, notes + "\n")
    return paragraph_at(text, end, notes)


def _line_texts(version: ProtectedText, block: Block) -> list[str]:
    return [version.source.slice(span) for span in line_spans(version, block)]
