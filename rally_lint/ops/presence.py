"""Says that an agent is here, and what it owns."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from rally_lint.channel.interface import Channel
from rally_lint.channel.types import Agent
from rally_lint.coord.checkouts import checkouts_of
from rally_lint.coord.location import is_build_loops
from rally_lint.coord.packets import new_packet
from rally_lint.ops.coord_results import Announced
from rally_lint.text.wording import quote, refuse_tokens, shorten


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
    notes = _given_up(channel, agent, packet.owns)
    revision = channel.post(agent, "handoff", payload, phase="rally-point", owns=packet.owns)
    wide = [path for path in packet.owns if re.search(r"[*?{]|/$", path) or os.path.isdir(root / path)]
    if wide and is_build_loops(checkouts, channel.location):
        notes.append(
            f"build-loop compares paths exactly, so its agents will not see that {quote(wide[0])} covers other files. "
            "Name the files as well."
        )
    return Announced(revision, packet, tuple(notes))


def _given_up(channel: Channel, agent: Agent, owns: Sequence[str]) -> list[str]:
    """Two agents of one tool that give no name or id share a session, so these paths may be the other's."""
    mine = [session for session in channel.sessions().live if session.session_id == agent.session_id]
    dropped = [path for session in mine for path in session.paths if path not in owns]
    if not dropped:
        return []
    return [
        f"This session no longer owns {shorten(', '.join(dropped), 400)}. If another agent announced that, "
        "you two share a session: give each a name with `--as` or RALLY_AGENT, and announce again."
    ]
