"""Puts lost text back, and keeps what is new.

Each step mends one sort of loss. The versions are compared again after it, since a mend can reveal more that survived.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher

from rally_lint.history.append_only import Comparison, EntryMatch
from rally_lint.history.loss import Loss
from rally_lint.history.protected_text import Block, ProtectedText
from rally_lint.memory.entries import entry_insertion, is_newest_first
from rally_lint.model.memory import elisions
from rally_lint.text import spelling
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Span
from rally_lint.text.splice import Edit, insertion, paragraph_at

_MAX_HEADINGS = 100
_FENCE = lazy(r"^\s*(?:```|~~~)", re.MULTILINE)

Step = Callable[[Comparison, Sequence[EntryMatch]], Iterator[Edit]]


def uncover(comparison: Comparison, entry_matches: Sequence[EntryMatch]) -> Iterator[Edit]:
    """Removes a fence or comment that was put round old text."""
    new = comparison.new
    lost = {row.words for entry_match in entry_matches for row in entry_match.missing if not row.hidden}
    hidden = [
        row.span.start
        for row in new.rows
        if row.hidden and row.words.removeprefix("<!-- ").removesuffix(" -->") in lost
    ]
    for fence in new.page.fences:
        if any(fence.body[0] <= at < fence.body[1] for at in hidden):
            yield Edit(Span(fence.opener[0], fence.body[0]), "")
            yield from [Edit(new.source.line_span(fence.body[1]), "")] if fence.closed else []
    for start, end in new.page.comments:
        if any(start <= at < end for at in hidden):
            text = new.source.text[start:end]
            yield Edit(Span(start, end), text.removeprefix("<!--").removesuffix("-->").strip(" "))


def drop_notes(comparison: Comparison, entry_matches: Sequence[EntryMatch]) -> Iterator[Edit]:
    """A note that stood in for the lost text has no purpose once that is back."""
    new = comparison.new
    for line in elisions(new.page.lines):
        if line.text not in comparison.old.source.text:
            span = new.source.line_span(line.start)
            yield Edit(Span(span.start, min(span.end + 1, len(new.source.text))), "")


def mend_headings(comparison: Comparison, entry_matches: Sequence[EntryMatch]) -> Iterator[Edit]:
    """Where a block is still there under a garbled heading. One that might be a new entry is left as that."""
    old, new = comparison.old, comparison.new
    homes = {entry_match.new for entry_match in comparison.entry_matches}
    fresh = [block for block in new.blocks if block not in homes and block.key not in old.by_key]
    for block in [entry_match.old for entry_match in entry_matches if not entry_match.new][:_MAX_HEADINGS]:
        renamed = next((one for one in fresh[:_MAX_HEADINGS] if _is_garbled(one, block)), None)
        if renamed and renamed.heading and block.heading:
            fresh.remove(renamed)
            yield Edit(
                new.lines_of([renamed.heading]), old.source.slice(old.lines_of([block.heading])).rstrip("\n") + "\n"
            )


def _is_garbled(new: Block, old: Block) -> bool:
    titles = [re.sub(r"^[\d\W]+", "", block.key) for block in (new, old)]
    bodies = [" ".join(row.words for row in block.rows)[:1000] for block in (new, old)]
    is_alike = not titles[0] or titles[1] in new.key or SequenceMatcher(None, titles[0], titles[1]).ratio() >= 0.6
    return is_alike and (
        bodies[1].startswith(bodies[0]) or SequenceMatcher(None, bodies[0], bodies[1], autojunk=False).ratio() >= 0.8
    )


def drop_remains(comparison: Comparison, entry_matches: Sequence[EntryMatch]) -> Iterator[Edit]:
    """The lines of a block that lost its heading now lie in the one before it. The whole block is about to return."""
    old, new = comparison.old, comparison.new
    remains = {
        old.source.slice(span)
        for entry_match in entry_matches
        if not entry_match.new
        for span in _lines(old, entry_match.old)
    }
    for entry_match in comparison.entry_matches if remains else []:
        if entry_match.new and entry_match.home is new and entry_match.new.content != entry_match.old.content:
            own = Counter(old.source.slice(span) for span in _lines(old, entry_match.old))
            spans = _lines(new, entry_match.new)
            own.subtract(new.source.slice(span) for span in spans)
            start = len(spans)
            while start and own[line := new.source.slice(spans[start - 1])] < 0 and line in remains:
                own[line] += 1
                start -= 1
            gone = Span(spans[start].start, spans[-1].end) if start < len(spans) else None
            if gone and len(_FENCE.findall(new.source.slice(gone))) % 2 == 0:
                yield Edit(Span(gone.start, new.extent(entry_match.new).end), "")


def mend_lines(comparison: Comparison, entry_matches: Sequence[EntryMatch]) -> Iterator[Edit]:
    """Within a block that is still there. A reworded line gives way to the old one."""
    old, new = comparison.old, comparison.new
    for entry_match in entry_matches:
        if entry_match.new is None or entry_match.home is not new:
            continue
        olds, news = _lines(old, entry_match.old), _lines(new, entry_match.new)
        before = [old.source.slice(span).rstrip() for span in olds]
        matcher = SequenceMatcher(None, before, [new.source.slice(span).rstrip() for span in news], autojunk=False)
        for _, first, end, new_first, new_end in matcher.get_opcodes():
            was = Span(olds[first].start, olds[end - 1].end) if end > first else None
            if was is None or not any(was.holds(row.span) for row in entry_match.missing):
                continue
            text = old.source.slice(was)
            kept = [line for span in news[new_first:new_end] if not _is_rewording(line := new.source.slice(span), text)]
            text = "\n".join([text, *kept])
            if new_end > new_first:
                yield Edit(Span(news[new_first].start, news[new_end - 1].end), text)
            elif new_first:
                gap = old.source.text[olds[first - 1].end : was.start] if first else "\n"
                yield insertion(news[new_first - 1].end, gap + text)
            else:
                yield paragraph_at(new.source.text, 0, text)


def add_blocks(comparison: Comparison, entry_matches: Sequence[EntryMatch]) -> Iterator[Edit]:
    """Each goes after the block that it followed."""
    old, new = comparison.old, comparison.new
    homes = {entry_match.new for entry_match in comparison.entry_matches}
    lost = {entry_match.old for entry_match in entry_matches if entry_match.home is not new}
    waiting: dict[int, list[str]] = {}
    index, newest_first = 0, is_newest_first(old)
    positions = {block: at for at, block in enumerate(new.blocks)}
    # Where only entries are protected, the other blocks still say where they stood.
    judged = {entry_match.old: entry_match for entry_match in comparison.entry_matches}
    everything = [
        judged.get(block) or EntryMatch(block, new, next(iter(new.by_key.get(block.key, ())), None), [])
        for block in old.blocks
    ]
    if comparison.entries_only:
        holders = {block.parent for block in lost} if new.rows else set(old.blocks)
        lost |= {block for block in holders if block and block not in judged and block.key not in new.by_key}
    for before, entry_match in zip([None, *everything], everything, strict=False):
        if entry_match.new and entry_match.home is new:
            index = positions[entry_match.new]
        elif entry_match.old in lost:
            level = _level(entry_match.old)
            closes_section = before is not None and level < _level(before.old) and not entry_match.old.is_entry
            # New entries stay in their topic, and on top if that is the file's order.
            while index + 1 < len(new.blocks) and (after := new.blocks[index + 1]) not in homes:
                if not (
                    (closes_section and _level(after) > level)
                    or (entry_match.old.is_entry and newest_first and after.is_entry)
                ):
                    break
                index += 1
            waiting.setdefault(new.extent(new.blocks[index]).end, []).append(
                old.source.slice(old.extent(entry_match.old)).strip("\n")
            )
    yield from (paragraph_at(new.source.text, at, "\n\n".join(texts)) for at, texts in waiting.items())


STEPS: tuple[Step, ...] = (uncover, drop_notes, mend_headings, drop_remains, mend_lines, add_blocks, mend_lines)


def put_back(protected_text: ProtectedText, loss: Loss) -> Edit:
    """An entry or list item that only a commit after the base had."""
    text = protected_text.source.text
    if loss.is_entry and protected_text.parsed.of_kind("memory"):
        return entry_insertion(protected_text, loss.title, loss.original.partition("\n")[2])
    topic = next((block for block in protected_text.blocks if block.title == loss.title and not loss.is_entry), None)
    if topic is None:
        return paragraph_at(text, len(text), loss.original if loss.is_entry else f"## {loss.title}\n\n{loss.original}")
    at = protected_text.own_span(topic).end
    if topic.rows and topic.rows[-1].line.depth and text[at - 1 : at] == "\n":
        return insertion(at, loss.original + "\n")
    return paragraph_at(text, at, loss.original)


def _level(block: Block) -> int:
    return block.heading.line.level if block.heading else 0


def _lines(protected_text: ProtectedText, block: Block) -> list[Span]:
    extent = protected_text.extent(block)
    spans, at = [], extent.start
    for line in protected_text.source.slice(extent).split("\n"):
        spans += [Span(at, at + len(line))] if line.strip() else []
        at += len(line) + 1
    return spans


def _is_rewording(line: str, old: str) -> bool:
    said = spelling.words(line)
    label, colon, _ = line.partition(":")
    has_old_label = bool(colon) and "**" in label and label.strip("-* ") in old
    known = set(spelling.words(old))
    return bool(said) and (has_old_label or 2 * sum(word in known for word in said) >= len(said))
