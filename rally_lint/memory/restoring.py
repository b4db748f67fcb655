"""Puts lost text back, and keeps what is new.

Each step fixes one sort of loss. It is given the comparison, and the matches of the blocks that are to be restored.
The versions are compared again after each step, since a fix can reveal more that survived.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher

from rally_lint.history.append_only import Comparison
from rally_lint.history.blocks import Block
from rally_lint.history.entry_match import EntryMatch
from rally_lint.history.loss import Loss
from rally_lint.history.protected_text import ProtectedText
from rally_lint.history.rows import Row
from rally_lint.memory.entries import entry_insertion, is_newest_first
from rally_lint.model.memory import elisions
from rally_lint.text import spelling
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Span
from rally_lint.text.splice import Edit, insertion, paragraph_at

_MAX_HEADINGS = 100
_MAX_BODY_COMPARED = 1000
# How alike two blocks must be for one to be the other under a garbled heading.
_MIN_TITLE_SIMILARITY = 0.6
_MIN_BODY_SIMILARITY = 0.8
_FENCE = lazy(r"^\s*(?:```|~~~)", re.MULTILINE)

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
        if any(body_start <= at < body_end for at in hidden_at):
            yield Edit(Span(fence.opener[0], body_start), "")
            if fence.closed:
                yield Edit(new.source.line_span(body_end), "")
    for start, end in new.page.comments:
        if any(start <= at < end for at in hidden_at):
            comment = new.source.text[start:end]
            yield Edit(Span(start, end), comment.removeprefix("<!--").removesuffix("-->").strip(" "))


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
    for block in gone[:_MAX_HEADINGS]:
        garbled = next((one for one in added[:_MAX_HEADINGS] if _is_garbled(one, block)), None)
        if garbled and garbled.heading and block.heading:
            added.remove(garbled)
            heading = old.source.slice(old.lines_of([block.heading]))
            yield Edit(new.lines_of([garbled.heading]), heading.rstrip("\n") + "\n")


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
        spans = _line_spans(new, match.new)[-count:]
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


def restore_lines(comparison: Comparison, damaged: Sequence[EntryMatch]) -> Iterator[Edit]:
    """For a block that is still there. A reworded line gives way to the old one."""
    for match in damaged:
        if match.new and match.found_in is comparison.new:
            yield from _restore_lines_of(comparison, match.old, match.new, match.missing)


def _restore_lines_of(comparison: Comparison, old_block: Block, new_block: Block, missing: list[Row]) -> Iterator[Edit]:
    old, new = comparison.old.source, comparison.new.source
    old_spans, new_spans = _line_spans(comparison.old, old_block), _line_spans(comparison.new, new_block)
    old_lines = [old.slice(span).rstrip() for span in old_spans]
    new_lines = [new.slice(span).rstrip() for span in new_spans]
    for _, first, end, new_first, new_end in SequenceMatcher(None, old_lines, new_lines, autojunk=False).get_opcodes():
        if first == end:
            continue
        lost = Span(old_spans[first].start, old_spans[end - 1].end)
        if not any(lost.holds(row.span) for row in missing):
            continue
        lost_text = old.slice(lost)
        in_its_place = new_spans[new_first:new_end]
        if in_its_place:
            kept = [line for line in map(new.slice, in_its_place) if not _is_rewording(line, lost_text)]
            yield Edit(Span(in_its_place[0].start, in_its_place[-1].end), "\n".join([lost_text, *kept]))
        elif new_first > 0:
            line_breaks = old.text[old_spans[first - 1].end : lost.start] if first > 0 else "\n"
            yield insertion(new_spans[new_first - 1].end, line_breaks + lost_text)
        else:
            yield paragraph_at(new.text, 0, lost_text)


def _is_rewording(line: str, old_text: str) -> bool:
    """Whether the old text has the line's label, or at least half its words."""
    words = spelling.words(line)
    if not words:
        return False
    label, colon, _ = line.partition(":")
    if colon and "**" in label and label.strip("-* ") in old_text:
        return True
    old_words = set(spelling.words(old_text))
    shared = [word for word in words if word in old_words]
    return 2 * len(shared) >= len(words)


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


def put_back(memory: ProtectedText, loss: Loss) -> Edit:
    """Restores an entry or list item that only a commit after the base had."""
    text = memory.source.text
    if loss.is_entry and memory.parsed.of_kind("memory"):
        _heading, _, body = loss.original.partition("\n")
        return entry_insertion(memory, loss.title, body)
    if loss.is_entry:
        return paragraph_at(text, len(text), loss.original)
    topic = next((block for block in memory.blocks if block.title == loss.title), None)
    if topic is None:
        return paragraph_at(text, len(text), f"## {loss.title}\n\n{loss.original}")
    end = memory.own_span(topic).end
    ends_in_list = bool(topic.rows) and topic.rows[-1].line.depth > 0
    if ends_in_list and text.endswith("\n", 0, end):
        return insertion(end, loss.original + "\n")
    return paragraph_at(text, end, loss.original)


def _line_spans(version: ProtectedText, block: Block) -> list[Span]:
    """The block's lines that are not blank."""
    extent = version.extent(block)
    spans = []
    start = extent.start
    for line in version.source.slice(extent).split("\n"):
        if line.strip():
            spans.append(Span(start, start + len(line)))
        start += len(line) + 1
    return spans


def _line_texts(version: ProtectedText, block: Block) -> list[str]:
    return [version.source.slice(span) for span in _line_spans(version, block)]
