"""What became of one block of an append-only file."""

from dataclasses import dataclass

from rally_lint.history.blocks import Block
from rally_lint.history.protected_text import ProtectedText
from rally_lint.history.rows import Row


@dataclass(frozen=True, slots=True)
class EntryMatch:
    """The block `old` is now the block `new` of the file `found_in`. Both are None if it is gone."""

    old: Block
    found_in: ProtectedText | None
    new: Block | None
    # The rows that it has lost.
    missing: list[Row]
