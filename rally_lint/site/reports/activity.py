"""A channel's records, in words."""

from rally_lint.channel.types import Event
from rally_lint.site.markup import Html, moment, tag

_VERBS = {
    "lead-claim": "took the lead",
    "lead-renew": "renewed the lease",
    "lead-transfer": "passed on the lead",
    "lead-relinquish": "gave up the lead",
}


def described(record: Event) -> str:
    payload, kind = record.payload, record.kind
    if kind == "escalation":
        return (
            f"acknowledged escalation {payload['acknowledges']}"
            if "acknowledges" in payload
            else f"escalated: {payload.get('reason', '')}"
        )
    if kind == "message":
        return f"wrote to {payload.get('to', 'someone')}"
    if kind == "feedback":
        return f"logged {payload.get('verdict', 'a verdict')} on {payload.get('step', 'the run')}"
    if payload.get("action") == "piece-added":
        return f"added {payload.get('step')} for {payload.get('to')}: {payload.get('summary')}"
    if payload.get("phase") == "step":
        return f"set {payload.get('step')} to {payload.get('summary')}"
    detail = payload.get("summary") or payload.get("action") or payload.get("phase")
    return _VERBS.get(kind) or (
        f"{'announced' if payload.get('action') == 'rally-point' else kind}: {detail}" if detail else str(kind)
    )


def activity_item(record: Event) -> Html:
    return tag(
        "li",
        tag("span.quiet", moment(record.ts)),
        tag("span", tag("strong", record.tool), " ", described(record)),
    )
