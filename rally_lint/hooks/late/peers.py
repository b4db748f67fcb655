"""Finds out whether a write could concern a peer at all, before the code that knows the owners is loaded."""

from pathlib import Path

from rally_lint.hooks import late
from rally_lint.hooks.call import Call
from rally_lint.ops import saved_pieces
from rally_lint.ops.channel import Channel, open_channel
from rally_lint.ops.host_presence import host_agents


def ownership_notice(call: Call, root: str, paths: list[str], server: Channel | None = None) -> str:
    channel = server or open_channel(Path(root))
    agents = host_agents(Path(root), channel, call.event.host, call.event.session, call.other_ids())
    own_sessions = {agent.session_id for agent in agents}
    peers = [session for session in channel.sessions().live if session.session_id not in own_sessions]
    if not peers:
        return ""
    checkouts = saved_pieces.checkouts_of(Path(root))
    state = saved_pieces.runs_state(checkouts)
    pieces = saved_pieces.recall(call.notes, checkouts, state)
    if pieces is None:
        pieces = late.owners.piece_globs(Path(root))
        if pieces is not None:
            saved_pieces.remember(call.notes, checkouts, state, pieces)
    if pieces is None or saved_pieces.may_be_owned(checkouts, peers, pieces, paths):
        return late.owners.notice(Path(root), channel, agents, paths)
    return ""
