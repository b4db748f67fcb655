"""A status as JSON and as text, small enough to poll."""

import json
import os

from rally_lint.channel import data, log
from rally_lint.channel.data import Json
from rally_lint.coord.status import Status
from rally_lint.text.wording import counted

CLEAR_BYTES = 490
MAX_BYTES = 4000
_MAX_ITEMS = 10
_RECENT = 20


def everything(status: Status) -> Json:
    state, action = status.verdict
    peers = [
        {"session_id": one.session_id, "tool": one.tool, "phase": one.phase, "files_in_flight_count": len(one.paths)}
        for one in status.peers
    ]
    found = {
        "status": state,
        "required_action": action,
        "active_peers": peers,
        "overlaps": status.overlaps,
        "unresolved": status.unresolved,
        "open_escalations": status.summary.open_escalations,
        "dirty_files": [data.text(path) for path in status.dirty],
        "coordination_file": str(status.coordination_file) if status.coordination_file else None,
        "revision": status.summary.revision,
        "direct_inbox_unread_count": status.unread["direct"],
        "broadcast_inbox_unread_count": status.unread["broadcast"],
    }
    sometimes = {
        "dirty_outside_owned": [data.text(path) for path in status.unowned] if status.peers else [],
        "problems": [data.text(problem) for problem in status.problems],
        "notes": status.place.notes,
    }
    return found | {key: value for key, value in sometimes.items() if value}


def full(status: Status) -> Json:
    place, escalations = status.place, status.summary.open_escalations
    return everything(status) | {
        "schema_version": "1.0",
        "workdir": str(place.workdir),
        "app_slug": place.slug,
        "channel_dir": str(place.channel),
        "resolved_via": place.why,
        "session_id": status.me.session_id,
        "lead": status.lease.shown if status.lease else None,
        "lease_valid": bool(status.lease and status.lease.is_valid),
        "inbox_unread_count": sum(status.unread.values()),
        "escalation_count": len(escalations),
        "latest_escalation": escalations[-1] if escalations else None,
        "latest_verdicts": [entry for run in status.runs for entry in run.latest],
        "blocked_verdict_count": sum(entry["verdict"] == "BLOCKED" for entry in status.unresolved),
        "peer_overlap_files": sorted({path for overlap in status.overlaps for path in overlap["files"]}),
        "dirty_outside_owned": [data.text(path) for path in status.unowned],
        "new_changes": log.recent(place.store, _RECENT) if place.channel.is_dir() else [],
    }


def bounded(status: Status) -> Json:
    """Lists are cut until it fits, the longest first, and `omitted` counts what went."""
    whole = everything(status)
    limit = CLEAR_BYTES if whole["status"] == "clear" else MAX_BYTES
    lists = [key for key, value in whole.items() if isinstance(value, list)]
    shown = whole | {key: whole[key][:_MAX_ITEMS] for key in lists}
    shown["overlaps"] = [overlap | {"files": overlap["files"][:3]} for overlap in shown["overlaps"]]
    while True:
        omitted = {key: len(whole[key]) - len(shown[key]) for key in lists if len(whole[key]) > len(shown[key])}
        result = shown | ({"omitted": omitted} if omitted else {})
        if len(data.encoded(result)) < limit or not any(shown[key] for key in lists):
            return result
        file = shown["coordination_file"]
        if file and len(file) > 100 and os.path.isabs(file):
            shown["coordination_file"] = os.path.relpath(file, status.place.root)
        else:
            longest = max(lists, key=lambda key: (len(shown[key]) > 1, len(json.dumps(shown[key]))))
            shown[longest] = shown[longest][:-1]


def lines(shown: Json) -> list[str]:
    def more(key: str) -> str:
        left = shown.get("omitted", {}).get(key)
        return f" (+{left} more)" if left else ""

    found = [shown["status"] if shown["status"] == "clear" else f"{shown['status']}: {shown['required_action']}"]
    for one in shown["open_escalations"]:
        found.append(
            f"escalation {one['revision']} from {one['tool']}: {one['payload'].get('reason', '')} (`coord ack "
            f"{one['revision']}`)"
        )
    found += [
        f"{one['verdict']} on {one['step'] or 'the run'} by {one['actor']} in {one['file']}: {one['requested_action']}"
        for one in shown["unresolved"]
    ]
    found += [f"overlap with {one['tool']} ({one['peer']}): {', '.join(one['files'])}" for one in shown["overlaps"]]
    found += [f"{key}:{more(key)}" for key in ("open_escalations", "unresolved", "overlaps") if more(key)]
    found += [f"not read: {problem}" for problem in shown.get("problems", [])] + [
        f"note: {note}" for note in shown.get("notes", [])
    ]
    peers = [f"{one['tool']} ({one['session_id']})" for one in shown["active_peers"]]
    listed = (
        ("peers", peers, "active_peers"),
        ("dirty", shown["dirty_files"], "dirty_files"),
        ("dirty, and nobody's", shown.get("dirty_outside_owned", []), "dirty_outside_owned"),
    )
    found += [f"{title}: {', '.join(items)}{more(key)}" for title, items, key in listed if items or more(key)]
    if lead := shown.get("lead"):
        found.append(
            f"lead: {lead['lead']['tool']} ({lead['lead']['session_id']}){'' if shown['lease_valid'] else ', expired'}"
        )
    found += [f"{one['revision']:>5} {one['tool']} {one['kind']}" for one in shown.get("new_changes", [])]
    unread = (
        f"{shown['direct_inbox_unread_count']} direct and "
        f"{counted(shown['broadcast_inbox_unread_count'], 'broadcast')} unread"
    )
    run = f"; run {os.path.basename(shown['coordination_file'])}" if shown["coordination_file"] else ""
    return [*found, f"revision {shown['revision']}; {unread}{run}"]
