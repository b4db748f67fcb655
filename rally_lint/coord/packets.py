"""The ownership packet that goes with an announcement or a piece."""

from collections.abc import Sequence
from typing import NamedTuple

from rally_lint.channel.data import Json

_NONE_STATED = "None stated."


class Packet(NamedTuple):
    owns: tuple[str, ...]
    does_not_own: tuple[str, ...]
    contract: str
    checkpoint: str

    def as_json(self) -> Json:
        return {
            "owns": list(self.owns),
            "does_not_own": list(self.does_not_own),
            "interface_contract": self.contract,
            "integration_checkpoint": self.checkpoint,
            "allowed_tools": [],
            "denied_tools": [],
        }


def new_packet(
    owns: Sequence[str] = (), does_not_own: Sequence[str] = (), contract: str = "", checkpoint: str = ""
) -> Packet:
    """One that build-loop's own gate accepts, even when it owns nothing."""
    if not owns and not does_not_own:
        does_not_own = ["**"]
    return Packet(tuple(owns), tuple(does_not_own), contract or _NONE_STATED, checkpoint or _NONE_STATED)
