"""The ways in which history protects a file."""

from enum import Enum


class Guard(Enum):
    """Strictest first. The values are those of `protection` in a convention."""

    SYSTEM = "immutable"
    MEMORY = "memory"
    ARCHIVE = "archive"
    APPEND_ONLY = "append-only"
    # Only the file's dated entries are protected.
    DATED_ENTRIES = "dated-entries"
    # Another convention's log. Its entries may be edited, but not lost.
    LOG = "log"
    VERDICTS = "verdicts"

    @property
    def rule(self) -> str:
        """The rule that reports a loss."""
        return {"system": "system-modified", "memory": "memory-rewritten", "coord": "verdict-rewritten"}[self.kind]

    @property
    def kind(self) -> str:
        """The kind that the file is read as."""
        if self is Guard.SYSTEM:
            return "system"
        return "coord" if self is Guard.VERDICTS else "memory"


def strictest(*guards: Guard | None) -> Guard | None:
    return next((guard for guard in Guard if guard in guards), None)


# The memories, of which the hook keeps a last good copy.
COPIED = (Guard.MEMORY, Guard.DATED_ENTRIES, Guard.LOG)
