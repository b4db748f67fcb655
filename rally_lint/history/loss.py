"""What a change did to protected text."""

from dataclasses import dataclass
from typing import Literal

from rally_lint.text.source import Span

How = Literal["deleted", "removed", "changed", "hidden", "reordered", "added", "absorbed"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Loss:
    """`deleted` is of the whole file; the others are of one entry, topic or line.

    An `absorbed` entry has lost only its heading, so that its text reads as another entry's.
    """

    how: How
    # The entry's or topic's heading, and the headings above it.
    title: str = ""
    topics: tuple[str, ...] = ()
    is_entry: bool = False
    # The first text lost, and how many lines went in all.
    text: str = ""
    lines: int = 1
    # Whether the heading went too.
    whole: bool = False
    # The nearest place in the file as it is now.
    span: Span = Span(0, 0)  # noqa: RUF009
    # The commit that last had the text, when that is not the base.
    commit: str | None = None
    # The whole entry or list item as that commit had it.
    original: str = ""

    @property
    def is_bare_heading(self) -> bool:
        """Whether it is of a topic that had no text of its own."""
        return self.whole and not self.is_entry and self.lines == 1
