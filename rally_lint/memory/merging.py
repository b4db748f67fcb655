"""A three-way merge by entry, so that two branches that each add one do not conflict."""

from collections import Counter
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from rally_lint.history.protected_text import ProtectedText, normalised

Key = tuple[str, int]


@dataclass
class _Piece:
    key: Key
    text: str
    level: int


def _pieces(protected_text: ProtectedText, base: dict[Key, str]) -> list[_Piece]:
    """Each block, and apart from it any footer after an entry, since new entries go above that."""
    found = []
    for block in protected_text.blocks:
        extent = protected_text.extent(block)
        cut = min(protected_text.own_span(block).end, extent.end) if block.is_entry else extent.end
        footer = protected_text.source.text[cut : extent.end]
        found.append(
            (
                block.key if block.is_entry else "\n".join((block.key, *block.topics)),
                protected_text.source.text[extent.start : cut if footer.strip() else extent.end],
                block.heading.line.level if block.heading else 0,
            )
        )
        found += [(f"\0{normalised(footer)}", footer, 7)] if footer.strip() else []
    # Of the blocks with one heading, those that are as in the base keep their numbers.
    unchanged = {(name, normalised(text)): number for (name, number), text in base.items()}
    numbers = [unchanged.pop((name, normalised(text)), None) for name, text, _ in found]
    taken = {(name, number) for (name, _, _), number in zip(found, numbers, strict=True)}
    counts: Counter[str] = Counter()
    pieces = []
    for (name, text, level), number in zip(found, numbers, strict=True):
        while number is None:
            number = None if (name, counts[name]) in taken else counts[name]
            counts[name] += 1
        pieces.append(_Piece((name, number), text, level))
    return pieces


def merge(base: ProtectedText, ours: ProtectedText, theirs: ProtectedText) -> tuple[str, bool]:
    """The merged text, and whether it has conflict markers."""
    before = {piece.key: piece.text for piece in _pieces(base, {})}
    result, incoming = _pieces(ours, before), _pieces(theirs, before)
    entries = {block.key for block in theirs.blocks if block.is_entry}
    mine = {piece.key: piece for piece in result}
    merger = _LineMerger()
    for key in mine.keys() & before.keys() - {piece.key for piece in incoming}:
        mine[key].text = merger.merged(before[key], mine[key].text, "")
    position = 0
    for piece in incoming:
        own = mine.get(piece.key)
        is_namesake = (
            own
            and piece.key not in before
            and piece.key[0] in entries
            and normalised(own.text) != normalised(piece.text)
        )
        if own and not is_namesake:
            own.text = merger.merged(before.get(piece.key, ""), own.text, piece.text)
            position = next(at for at, other in enumerate(result) if other is own) + 1
            continue
        piece.text = merger.merged(before.get(piece.key, ""), "", piece.text)
        # After what we added at the same place, so that neither side's entries change topic.
        while (
            position < len(result) and result[position].key not in before and piece.level <= result[position].level < 7
        ):
            position += 1
        result.insert(position, piece)
        position += 1
    return _joined(
        [piece.text for piece in result if piece.text.strip()], {piece.text for piece in _pieces(ours, {})}
    ), merger.has_conflict


def _joined(texts: list[str], untouched: set[str]) -> str:
    """A blank line goes wherever two pieces newly meet."""
    spaced = [
        text
        if text.endswith("\n\n") or (text in untouched and after in untouched and text.endswith("\n"))
        else text.rstrip("\n") + "\n\n"
        for text, after in pairwise(texts)
    ]
    return "".join([*spaced, *(text.rstrip("\n") + "\n" for text in texts[-1:])])


class _LineMerger:
    def __init__(self) -> None:
        self.has_conflict = False

    def merged(self, base: str, ours: str, theirs: str) -> str:
        """Lines that both sides add are all kept. Only two different changes to one old line conflict."""
        if theirs.strip("\n") in (base.strip("\n"), ours.strip("\n")):
            return ours
        if ours.strip("\n") == base.strip("\n"):
            return theirs
        old, *sides = (text.rstrip("\n").split("\n") if text.strip() else [] for text in (base, ours, theirs))
        changes = sorted(
            (first, end, number, side[start:stop])
            for number, side in enumerate(sides)
            for tag, first, end, start, stop in SequenceMatcher(None, old, side, autojunk=False).get_opcodes()
            if tag != "equal"
        )
        lines: list[str] = []
        position, last = 0, (-1, -1, [""])
        for first, end, _, new in changes:
            if (first, end, new) == last:
                continue
            if first < position or (old and not all(sides)):
                self.has_conflict = True
                return "\n".join(["<<<<<<< ours", *sides[0], "=======", *sides[1], ">>>>>>> theirs", "", ""])
            # Both sides may have started the same topic, whose heading is wanted once.
            is_second_start = not old and bool(lines) and new[:1] == lines[:1] and new[0].startswith("#")
            lines += old[position:first] + ("\n".join(new[1:]).strip("\n").split("\n") if is_second_start else new)
            position, last = end, (first, end, new)
        return "\n".join(lines + old[position:]) + "\n"
