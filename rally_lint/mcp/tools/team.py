"""`status`, `claim`, `send` and `escalation`, which use the channel."""

from collections.abc import Sequence

from rally_lint.channel.types import Event, Json, Session
from rally_lint.errors import RallyError
from rally_lint.mcp.call import Call
from rally_lint.mcp.tool import Tool, finding_text, flag, number, some, text, texts, without_empty
from rally_lint.ops.coord_results import Refused
from rally_lint.ops.escalations import acknowledge, escalate
from rally_lint.ops.presence import announce
from rally_lint.ops.send import SendRefused, send
from rally_lint.ops.status import OpenVerdict, Status, status
from rally_lint.text.wording import shorten

_MAX_LISTED = 10
_MAX_TEXT = 240
_NEEDS = "lead-or-user-attention"


def status_tool(call: Call, paths: Sequence[str] = ()) -> Json:
    """Say whether it is clear to go on (clear, warn or blocked), who else is here, and who owns which paths."""
    paths = [call.workspace.pattern(path, call.folder) for path in paths]
    now = status(call.project, call.channel, call.agent, in_flight=paths, workdir=call.folder)
    lease = now.lease
    return without_empty(
        {
            "status": now.state,
            "you": call.agent.name,
            "project": str(call.project.root),
            "lead": lease.name if lease and lease.is_valid else None,
            **some("escalations", now.escalations, _escalation_data, _MAX_LISTED),
            **some("verdicts", now.verdicts, _verdict_data, _MAX_LISTED),
            **_overlaps(now),
            **some("peers", now.peers, _peer_data, _MAX_LISTED),
            **some("dirty_and_unowned", now.unowned if now.peers else (), limit=_MAX_LISTED),
            "unread": len(now.unread.messages),
            **some("not_checked", now.not_checked),
        }
    )


def claim_tool(call: Call, paths: Sequence[str], message: str = "") -> Json:
    """Tell the other agents which paths you will write. It replaces your last claim, and reports any overlap."""
    for path in paths:
        call.file(path)
    paths = [call.workspace.pattern(path, call.folder) for path in paths]
    announced = announce(call.project.root, call.channel, call.agent, message, owns=paths, workdir=call.folder)
    now = status(call.project, call.channel, call.agent, in_flight=paths, workdir=call.folder)
    rest = {**_overlaps(now), "notes": announced.notes, **some("not_checked", now.not_checked)}
    return some("owns", announced.packet.owns) | {"status": now.state} | without_empty(rest)


def send_tool(call: Call, to: str, message: str) -> Json:
    """Send a message to another agent's inbox."""
    sent = send(call.project, call.channel, call.agent, to, message)
    notes = list(map(finding_text, sent.findings))
    if isinstance(sent, SendRefused):
        raise RallyError(f"Nothing was sent. {' '.join(notes)}")
    if sent.is_recipient_away:
        notes.append(f"No {sent.to} is live now; the message waits in that inbox.")
    return without_empty({"sent_to": sent.to, "notes": notes})


def escalation_tool(call: Call, reason: str, ack: int | None = None, by_user: bool = False) -> Json:
    """Block every agent until something is decided. With `ack`, lift another agent's escalation instead."""
    if ack is None and by_user:
        raise RallyError("`by_user` goes with `ack`, which names the escalation that the user has decided.")
    if ack is None:
        return {"escalated": escalate(call.channel, call.agent, reason, _NEEDS).revision}
    posted = acknowledge(call.channel, call.agent, int(ack), reason, is_by_user=by_user)
    if isinstance(posted, Refused):
        raise RallyError(posted.message)
    return {"acknowledged": ack, "relayed": posted.is_relayed}


def _escalation_data(event: Event) -> Json:
    return {"revision": event.revision, "from": event.name, "reason": shorten(event.reason, _MAX_TEXT)}


def _verdict_data(verdict: OpenVerdict) -> Json:
    entry = verdict.entry
    return {
        "verdict": entry.verdict,
        "step": entry.step,
        "by": entry.actor,
        "file": verdict.file_name,
        "requested_action": shorten(entry.requested_action, _MAX_TEXT),
    }


def _peer_data(peer: Session) -> Json:
    return without_empty({"name": peer.name, **some("owns", peer.paths, limit=_MAX_LISTED)})


def _overlaps(now: Status) -> Json:
    found = [{"with": one.peer.name, **some("paths", one.paths, limit=_MAX_LISTED)} for one in now.overlaps]
    return some("overlaps", found, dict, _MAX_LISTED)


TOOLS = (
    Tool(status_tool, {"paths": texts("Paths that you mean to write, to learn who owns them.")}, only_reads=True),
    Tool(
        claim_tool,
        {"paths": texts("Paths or globs. An empty list gives all up."), "message": text("What you are doing.")},
        required=["paths"],
    ),
    Tool(
        send_tool,
        {"to": text("An agent's name, its tool's, or all."), "message": text("What to say.")},
        required=["to", "message"],
    ),
    Tool(
        escalation_tool,
        {
            "reason": text("What must be decided or, with `ack`, what was decided."),
            "ack": number("The revision of the escalation to lift.", minimum=0),
            "by_user": flag("With `ack`: the user decided, and you only pass it on."),
        },
        required=["reason"],
    ),
)
