"""Makes the edits between two versions of a file in a third, as a rebase does."""

from collections.abc import Iterator

from rally_lint.review.line_diff import Hunk, Lines, applied, hunks, kept_lines

_MAX_SLIDE = 50


def carried(old: Lines, new: Lines, onto: Lines, *, may_be_there: bool) -> list[bytes] | None:
    """None if `onto` has another line at, just above or just below an edit, which is where git reports a conflict.

    With `may_be_there`, an edit that `onto` has already is passed over.
    """
    there = set(hunks(old, onto)) if may_be_there else set()
    # The file's top and bottom count as lines that stay.
    places = dict(kept_lines(old, onto)) | {-1: -1, len(old): len(onto)}
    edits = hunks(old, new)
    moved: list[Hunk] = []
    floor = 0
    for index, hunk in enumerate(edits):
        if hunk in there:
            floor = hunk.end
            continue
        ceiling = edits[index + 1].start if index + 1 < len(edits) else len(old)
        for position in _positions(hunk, old, floor, ceiling):
            start = _start_in(onto, position, old, places)
            if start is not None and (not moved or moved[-1].end <= start):
                moved.append(Hunk(start, start + position.end - position.start, position.added))
                floor = position.end
                break
        else:
            return None
    return applied(onto, moved)


def _positions(hunk: Hunk, old: Lines, floor: int, ceiling: int) -> Iterator[Hunk]:
    """A block that is only added or removed can often be read as starting a few lines higher or lower."""
    yield hunk
    if hunk.added and hunk.start != hunk.end:
        return
    start, end, added = hunk
    while start > max(floor, hunk.start - _MAX_SLIDE):
        last_line = added[-1] if added else old[end - 1]
        if old[start - 1] != last_line:
            break
        start, end, added = start - 1, end - 1, added[-1:] + added[:-1]
        yield Hunk(start, end, added)
    start, end, added = hunk
    while end < min(ceiling, hunk.end + _MAX_SLIDE):
        first_line = added[0] if added else old[start]
        if old[end] != first_line:
            break
        start, end, added = start + 1, end + 1, added[1:] + added[:1]
        yield Hunk(start, end, added)


def _start_in(onto: Lines, hunk: Hunk, old: Lines, places: dict[int, int]) -> int | None:
    """Where the hunk's own lines stand in `onto`, with the same line above and below them."""
    length = hunk.end - hunk.start
    starts = []
    if hunk.start - 1 in places:
        starts.append(places[hunk.start - 1] + 1)
    if hunk.end in places:
        starts.append(places[hunk.end] - length)
    wanted = _with_context(old, hunk.start, hunk.end)
    for start in starts:
        if 0 <= start <= len(onto) - length and _with_context(onto, start, start + length) == wanted:
            return start
    return None


def _with_context(lines: Lines, start: int, end: int) -> list[bytes | None]:
    above = lines[start - 1] if start else None
    below = lines[end] if end < len(lines) else None
    return [above, *lines[start:end], below]
