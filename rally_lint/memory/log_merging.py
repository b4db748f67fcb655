"""A three-way merge of another convention's log, whose entries may have any form."""

from rally_lint.memory.line_merging import Merged, merge_lines

_EDGE = "\0"


def merge_log(base: str, ours: str, theirs: str) -> Merged:
    """What each side added at one place stays in one piece, ours first."""
    versions = [text.rstrip("\n").split("\n") if text.strip() else [] for text in (base, ours, theirs)]
    # Only the part that differs is merged, so that a conflict marks that part and not the whole file.
    start = _shared_lines(versions)
    kept_at_end = _shared_lines([lines[start:][::-1] for lines in versions])
    # A line on either side keeps blank lines at the edges of that part from being trimmed.
    middles = ["\n".join([_EDGE, *lines[start : len(lines) - kept_at_end], _EDGE]) + "\n" for lines in versions]
    merged = merge_lines(*middles)
    middle = [line for line in merged.text.rstrip("\n").split("\n") if line != _EDGE]
    base_lines = versions[0]
    lines = [*base_lines[:start], *middle, *base_lines[len(base_lines) - kept_at_end :]]
    return Merged("\n".join(lines) + "\n", merged.has_conflict)


def _shared_lines(versions: list[list[str]]) -> int:
    """How many lines all the versions begin with alike."""
    differences = (at for at, lines in enumerate(zip(*versions, strict=False)) if len(set(lines)) > 1)
    return next(differences, min(map(len, versions)))
