"""Whether a document opens by saying that it no longer holds."""

from rally_lint.text.patterns import lazy

_OPENING_LINES = 10
_OUT_OF_USE = "stale|historical|archived|superseded|deprecated|obsolete|outdated|out of date|no longer maintained"
# As a label that opens a line, or as a statement about the document. A rule that forbids deprecated code is neither.
_BANNER = lazy(
    rf"(?im)^[^\w\n]{{0,12}}(?:(?:status|note|warning)[^\w\n]{{1,8}})?(?:{_OUT_OF_USE})[*_]{{0,2}} ?(?:[-–—:.(]|$)"
    rf"|\bthis (?:file|doc|document|handoff|page) (?:is|has been) (?:now )?[*_]{{0,2}}(?:{_OUT_OF_USE})\b"
)


def is_marked_as_old(text: str) -> bool:
    opening = text[:3000].split("\n")[:_OPENING_LINES]
    return bool(_BANNER.search("\n".join(opening)))
