"""A status as JSON and as text, small enough to poll."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from rally_lint.channel.types import Agent, Event, Json, Session
from rally_lint.ops.status import Status
from rally_lint.text.wording import counted, shorten

CLEAR_BYTES = 490
MAX_BYTES = 4000
_MAX_ITEMS = 10
_MAX_OVERLAP_FILES = 3
_LONG_PATH = 100
_MAX_TEXT = 240


def _short(texts: Sequence[str]) -> list[str]:
    return [shorten(text, _MAX_TEXT) for text in texts]


def _own_name(peer: Session) -> Json:
    """Left out if there is none, since a clear status has few bytes to spend."""
    return {"agent": peer.own_name} if peer.own_name else {}


def _name_in(shown: Json) -> str:
    return str(shown.get("agent") or shown.get("own_name") or shown["tool"])


def _usual(status: Status) -> Json:
    shown = {
        "status": status.state,
        "required_action": status.required_action,
        "active_peers": [
            {
                "session_id": peer.session_id,
                "tool": peer.tool,
                **_own_name(peer),
                "phase": peer.phase,
                "files_in_flight_count": len(peer.paths),
            }
            for peer in status.peers
        ],
        "overlaps": [
            {
                "peer": peer.session_id,
                "tool": peer.tool,
                **_own_name(peer),
                "phase": peer.phase,
                "files": list(paths),
                "severity": "warning",
                "reason": "active_conflict",
            }
            for peer, paths in status.overlaps
        ],
        "unresolved": [verdict.entry._asdict() | {"file": verdict.file_name} for verdict in status.verdicts],
        "open_escalations": [event._asdict() for event in status.escalations],
        "dirty_files": _short(status.dirty),
        "coordination_file": str(status.coord_file) if status.coord_file else None,
        "revision": status.revision,
        "direct_inbox_unread_count": status.unread.count_in("direct"),
        "broadcast_inbox_unread_count": status.unread.count_in("broadcast"),
    }
    if status.peers and status.unowned:
        shown["dirty_outside_owned"] = _short(status.unowned)
    if status.problems:
        shown["problems"] = _short(status.problems)
    if status.location.notes:
        shown["notes"] = list(status.location.notes)
    return shown


def full(status: Status, workdir: Path, agent: Agent, recent: Sequence[Event]) -> Json:
    return _usual(status) | {
        "schema_version": "1.0",
        "workdir": str(workdir),
        "app_slug": status.location.slug,
        "channel_dir": status.location.address,
        "resolved_via": status.location.why,
        "session_id": agent.session_id,
        "lead": status.lease.shown if status.lease else None,
        "lead_name": status.lease.name if status.lease else None,
        "lease_valid": status.lease is not None and status.lease.is_valid,
        "inbox_unread_count": len(status.unread.messages),
        "escalation_count": len(status.escalations),
        "latest_escalation": status.escalations[-1]._asdict() if status.escalations else None,
        "latest_verdicts": [entry._asdict() for run in status.runs for entry in run.state.latest_verdicts],
        "blocked_verdict_count": sum(verdict.entry.verdict == "BLOCKED" for verdict in status.verdicts),
        "peer_overlap_files": sorted({path for overlap in status.overlaps for path in overlap.paths}),
        "dirty_outside_owned": _short(status.unowned),
        "new_changes": [event._asdict() for event in recent],
    }


def bounded(status: Status, root: Path) -> Json:
    """Lists are cut until it fits, the longest first, and `omitted` counts what went."""
    whole = _usual(status)
    limit = CLEAR_BYTES if status.state == "clear" else MAX_BYTES
    lists = [key for key, value in whole.items() if isinstance(value, list)]
    shown = whole | {key: whole[key][:_MAX_ITEMS] for key in lists}
    shown["overlaps"] = [overlap | {"files": overlap["files"][:_MAX_OVERLAP_FILES]} for overlap in shown["overlaps"]]
    while True:
        omitted = {key: len(whole[key]) - len(shown[key]) for key in lists if len(whole[key]) > len(shown[key])}
        if omitted:
            shown["omitted"] = omitted
        if len(json.dumps(shown, separators=(",", ":"))) < limit or not any(shown[key] for key in lists):
            return shown
        file = shown["coordination_file"]
        if file and len(file) > _LONG_PATH and os.path.isabs(file):
            shown["coordination_file"] = os.path.relpath(file, root)
        else:
            # A list's last item goes only when no list has two.
            longest = max(lists, key=lambda key: (len(shown[key]) > 1, len(json.dumps(shown[key]))))
            shown[longest] = shown[longest][:-1]


def lines(shown: Json) -> list[str]:
    """From the JSON, so that both forms are cut alike."""
    headline = "clear" if shown["status"] == "clear" else f"{shown['status']}: {shown['required_action']}"
    return [headline, *_reasons(shown), *_surroundings(shown), _last_line(shown)]


def _reasons(shown: Json) -> Iterator[str]:
    for event in shown["open_escalations"]:
        revision, reason = event["revision"], event["payload"].get("reason", "")
        yield f"escalation {revision} from {_name_in(event)}: {reason} (`coord ack {revision}`)"
    for entry in shown["unresolved"]:
        step = entry["step"] or "the run"
        line = f"{entry['verdict']} on {step} by {entry['actor']} in {entry['file']}: {entry['requested_action']}"
        yield f"{line} ({entry['note']})" if entry["note"] else line
    for overlap in shown["overlaps"]:
        yield f"overlap with {_name_in(overlap)} ({overlap['peer']}): {', '.join(overlap['files'])}"
    for key in ("open_escalations", "unresolved", "overlaps"):
        if _more(shown, key):
            yield f"{key}:{_more(shown, key)}"
    for problem in shown.get("problems", []):
        yield f"not read: {problem}"
    for note in shown.get("notes", []):
        yield f"note: {note}"


def _surroundings(shown: Json) -> Iterator[str]:
    peers = [f"{_name_in(peer)} ({peer['session_id']})" for peer in shown["active_peers"]]
    for title, items, key in (
        ("peers", peers, "active_peers"),
        ("dirty", shown["dirty_files"], "dirty_files"),
        ("dirty, and nobody's", shown.get("dirty_outside_owned", []), "dirty_outside_owned"),
    ):
        if items or _more(shown, key):
            yield f"{title}: {', '.join(items)}{_more(shown, key)}"
    if shown.get("lead"):
        holder = shown["lead"]["lead"]
        line = f"lead: {shown['lead_name']} ({holder['session_id']})"
        yield line if shown["lease_valid"] else f"{line}, expired"
    for event in shown.get("new_changes", []):
        line = f"{event['revision']:>5} {_name_in(event)} {event['kind']}"
        yield f"{line}, relayed for the user" if event["payload"].get("relayed_by") else line


def _last_line(shown: Json) -> str:
    broadcasts = counted(shown["broadcast_inbox_unread_count"], "broadcast")
    line = f"revision {shown['revision']}; {shown['direct_inbox_unread_count']} direct and {broadcasts} unread"
    if shown["coordination_file"]:
        line += f"; run {os.path.basename(shown['coordination_file'])}"
    return line


def _more(shown: Json, key: str) -> str:
    left = shown.get("omitted", {}).get(key)
    return f" (+{left} more)" if left else ""
