"""A three-way merge of the lines of one entry or topic."""

from typing import NamedTuple

from rally_lint.history.line_diff import differences


class Merged(NamedTuple):
    text: str
    has_conflict: bool = False


class _LineChange(NamedTuple):
    """One side put `lines` in place of the base's lines from `first` up to `end`. They sort by place, ours first."""

    first: int
    end: int
    is_theirs: bool
    lines: list[str]

    def is_same_as(self, other: "_LineChange") -> bool:
        return (self.first, self.end, self.lines) == (other.first, other.end, other.lines)


def merge_lines(base: str, ours: str, theirs: str) -> Merged:
    """Lines that both sides add are all kept. Only two different changes to one old line conflict."""
    if theirs.strip("\n") in (base.strip("\n"), ours.strip("\n")):
        return Merged(ours)
    if ours.strip("\n") == base.strip("\n"):
        return Merged(theirs)
    old, our_lines, their_lines = _lines(base), _lines(ours), _lines(theirs)
    one_side_deleted_all = bool(old) and not (our_lines and their_lines)
    changes = _changes(old, our_lines, is_theirs=False) + _changes(old, their_lines, is_theirs=True)
    merged: list[str] = []
    position = 0
    previous = None
    for change in sorted(changes):
        if previous and change.is_same_as(previous):
            continue
        if change.first < position or one_side_deleted_all:
            marked = ["<<<<<<< ours", *our_lines, "=======", *their_lines, ">>>>>>> theirs"]
            return Merged("\n".join(marked) + "\n\n", has_conflict=True)
        added = change.lines
        # Both sides may have started the same topic, whose heading is wanted once.
        if not old and merged and added[:1] == merged[:1] and added[0].startswith("#"):
            added = "\n".join(added[1:]).strip("\n").split("\n")
        merged += old[position : change.first] + added
        position, previous = change.end, change
    return Merged("\n".join(merged + old[position:]) + "\n")


def _lines(text: str) -> list[str]:
    return text.rstrip("\n").split("\n") if text.strip() else []


def _changes(old: list[str], new: list[str], *, is_theirs: bool) -> list[_LineChange]:
    return [
        _LineChange(first, end, is_theirs, new[new_first:new_end])
        for first, end, new_first, new_end in differences(old, new)
    ]
