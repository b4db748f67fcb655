"""A channel's events and messages, in words."""

from rally_lint.ops.onlooker import Event
from rally_lint.site.markup import Html, heading, joined, quiet, tag
from rally_lint.site.times import moment
from rally_lint.site.view import View

_MAX_EVENTS = 12
_MAX_MESSAGES = 25
_LEAD_CHANGES = {
    "lead-claim": "took the lead",
    "lead-renew": "renewed the lease",
    "lead-transfer": "passed on the lead",
    "lead-relinquish": "gave up the lead",
}


def described(event: Event) -> str:
    payload, kind = event.payload, event.kind
    if kind == "escalation" and "acknowledges" in payload:
        return f"acknowledged escalation {payload['acknowledges']}"
    if kind == "escalation":
        return f"escalated: {event.reason}"
    if kind == "message":
        return f"wrote to {payload.get('to', 'someone')}"
    if kind == "feedback":
        return f"logged {payload.get('verdict', 'a verdict')} on {payload.get('step', 'the run')}"
    if payload.get("action") == "piece-added":
        return f"added {payload.get('step')} for {payload.get('to')}: {payload.get('summary')}"
    if payload.get("phase") == "step":
        return f"set {payload.get('step')} to {payload.get('summary')}"
    if kind in _LEAD_CHANGES:
        return _LEAD_CHANGES[kind]
    detail = payload.get("summary") or payload.get("action") or payload.get("phase")
    if payload.get("action") == "rally-point":
        return f"announced: {detail}"
    return f"{kind}: {detail}" if detail else kind


def recent_activity(view: View) -> Html:
    events = reversed(view.team.activity[-_MAX_EVENTS:])
    items = [_item(event.ts, event.name, described(event)) for event in events]
    listing = tag("ul.list.activity", items) if items else quiet("Nothing has been posted.")
    return joined(heading("Recent activity"), listing)


def inbox(view: View) -> Html:
    items = (_item(one.ts, f"{one.sender} to {one.to}", one.text) for one in view.team.messages[:_MAX_MESSAGES])
    return joined(heading("Inbox"), tag("ul.list.activity", items))


def _item(when: float | None, who: str, what: str) -> Html:
    return tag("li", tag("span.quiet", moment(when)), tag("span", tag("strong", who), " ", what))
