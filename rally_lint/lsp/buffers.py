"""A text that is open in the editor."""

from dataclasses import dataclass

from rally_lint.ops.buffers import CheckedBuffer, OpenBuffers
from rally_lint.text.source import Source


@dataclass
class Buffer:
    # All the buffers of its project.
    opened: OpenBuffers
    # As the editor sent it, with its own line endings and any byte-order mark.
    raw: str
    checked: CheckedBuffer

    @property
    def source(self) -> Source:
        return self.checked.source

    @property
    def newline(self) -> str:
        return "\r\n" if "\r\n" in self.raw else "\n"
