"""Says that an agent is here, and what it owns."""

from collections.abc import Sequence
from pathlib import Path

from rally_lint.channel.interface import Channel
from rally_lint.channel.types import Agent
from rally_lint.coord.checkouts import checkouts_of
from rally_lint.coord.packets import new_packet
from rally_lint.ops.coord_results import Announced
from rally_lint.text.wording import refuse_tokens


def announce(
    root: Path,
    channel: Channel,
    agent: Agent,
    message: str,
    *,
    to: str = "peer",
    owns: Sequence[str] = (),
    does_not_own: Sequence[str] = (),
    workdir: Path | None = None,
) -> Announced:
    """`owns` replaces what the session owned. Relative globs begin at `workdir`, or at the root."""
    refuse_tokens(message, to, owns, does_not_own)
    checkouts = checkouts_of(root)
    packet = new_packet(checkouts.from_root(owns, workdir), checkouts.from_root(does_not_own, workdir))
    payload = {
        "from": agent.name,
        "to": to,
        "session_id": agent.session_id,
        "step": "agent-rally-point",
        "verdict": "INFO",
        "summary": message,
        "coord_file": None,
        "action": "rally-point",
        "ownership": packet.as_json(),
    }
    return Announced(channel.post(agent, "handoff", payload, phase="rally-point", owns=packet.owns), packet)
