"""The blocks that a tool writes into a team's instructions. It writes the same text in every repository."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from rally_lint.evidence import Mention
from rally_lint.text.patterns import lazy

_MARKER = lazy(r"(?im)^<!--[^\n]{0,80}?\b(?:(start|begin)|end)\b[^\n]{0,80}?-->|^<(?:/|())[\w-]{1,40}-guidelines>")
# These blocks are filled by the team, or from its own plans.
_OF_THE_TEAM = lazy(r"(?i)manual|custom|user|project|gsd|speckit")


def outside_installed_blocks(mentions: Iterable[Mention], text: str) -> Iterator[Mention]:
    edges = list(_edges_of_blocks(text))
    return (one for one in mentions if bisect_right(edges, one.start) % 2 == 0)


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
