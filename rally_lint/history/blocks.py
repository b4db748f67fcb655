"""Groups the rows of a protected file under their headings."""

from collections.abc import Container
from dataclasses import dataclass, field

from rally_lint.history.rows import Row

# Deeper than any Markdown heading.
BELOW_ALL_HEADINGS = 7

# Each row's margin and words, and whether it is hidden.
Content = tuple[tuple[str, bool], ...]


@dataclass(slots=True, eq=False)
class Block:
    """An entry with all that is under it, or a topic up to its first subheading.

    `rows` are the file's rows from `first` up to `end`, and follow the heading. Only the file's first block, which
    holds whatever stands above every heading, has no heading.
    """

    heading: Row | None
    first: int
    end: int
    is_entry: bool = False
    parent: "Block | None" = None
    rows: list[Row] = field(default_factory=list)
    _content: Content | None = None

    @property
    def key(self) -> str:
        """What the block is known by from one version to the next."""
        return self.heading.words if self.heading else ""

    @property
    def title(self) -> str:
        return self.heading.line.text if self.heading else ""

    @property
    def level(self) -> int:
        """It is 0 without a Markdown heading, as for an entry that starts with a bold line."""
        return self.heading.line.level if self.heading else 0

    @property
    def is_mutable(self) -> bool:
        return self.heading is not None and self.heading.mutable

    @property
    def is_protected_entry(self) -> bool:
        return self.is_entry and not self.is_mutable

    @property
    def topics(self) -> tuple[str, ...]:
        """The headings above it, nearest first, short of the file's title."""
        above = self.parent
        if above is None:
            return ()
        is_file_title = above.parent is None and above.level <= 1
        if is_file_title:
            return ()
        return (above.title, *above.topics)

    @property
    def content(self) -> Content:
        if self._content is None:
            self._content = tuple((row.exact_words, row.hidden) for row in self.rows)
        return self._content


def read_blocks(rows: list[Row], entry_starts: Container[int]) -> list[Block]:
    """`entry_starts` holds the offsets of the lines that start an entry."""
    current = Block(None, 0, len(rows))
    blocks = [current]
    # The topics that the row is under, outermost first.
    open_topics: list[Block] = []
    for index, row in enumerate(rows):
        level = row.line.level
        starts_entry = row.line.start in entry_starts
        # A subheading inside an entry belongs to the entry.
        starts_topic = level > 0 and not (current.is_entry and level > current.level)
        if not starts_entry and not starts_topic:
            current.rows.append(row)
            continue
        current.end = index
        depth = level or BELOW_ALL_HEADINGS
        open_topics = [topic for topic in open_topics if topic.level < depth]
        parent = open_topics[-1] if open_topics else None
        current = Block(row, index + 1, len(rows), starts_entry, parent)
        blocks.append(current)
        if not starts_entry:
            open_topics.append(current)
    return blocks
