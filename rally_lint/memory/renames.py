"""Tells where a protected file went when its folder was renamed."""

from collections.abc import Mapping

# The share of its lines that a file must still have to count as the same one.
_SAME_FILE = 0.5


def renamed_to(path: str, text: str, candidates: Mapping[str, str]) -> str | None:
    """Of other files, by path, the one that this one has become. One with its name comes first."""
    lines = _lines(text)
    name = path.rpartition("/")[2]
    same_name = [other for other in candidates if other.rpartition("/")[2] == name]
    # Comparing every pair in a folder of entries would take too long.
    others = same_name if same_name or len(candidates) > 100 else list(candidates)
    shared = {other: len(lines & _lines(candidates[other])) for other in others}
    best = max(shared, key=lambda other: shared[other], default=None)
    if best is None or not lines or shared[best] < _SAME_FILE * len(lines):
        return None
    return best


def _lines(text: str) -> set[str]:
    """Without those that every memory has."""
    return {line.strip() for line in text.split("\n") if line.strip() and not line.startswith(("# ", "## "))}
