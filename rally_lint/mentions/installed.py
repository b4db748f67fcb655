"""The blocks that a tool writes into a team's instructions. It writes the same text in every repository."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from rally_lint.evidence import Mention
from rally_lint.text.patterns import lazy

# In each form, a group matches only in the marker that opens a block.
_MARKER = lazy(
    r"(?m)^<!--[^\n]{0,80}?\b(?i:(start|begin)|end)(?= ?-->|:)[^\n]{0,80}?-->"
    r"|^<(?:/|())[\w-]{1,40}-guidelines>"
    r"|^[#= ]{1,10}[A-Z][A-Z. ]{0,60} (?:(START)|END)[= ]{0,10}$"
)
# These blocks are filled by the team, or from its own plans.
_OF_THE_TEAM = lazy(r"(?i)manual|custom|user|project|gsd|speckit")


def doubted_in_installed_blocks(mentions: Iterable[Mention], text: str) -> Iterator[Mention]:
    edges = list(_edges_of_blocks(text))
    return (one.doubted() if bisect_right(edges, one.start) % 2 else one for one in mentions)


def _edges_of_blocks(text: str) -> Iterator[int]:
    """The start and the end of each. A marker that nothing closes makes no block."""
    start = None
    for marker in _MARKER.finditer(text):
        if _OF_THE_TEAM.search(marker[0]):
            continue
        if marker.lastindex:
            start = marker.start()
        elif start is not None:
            yield from (start, marker.end())
            start = None
