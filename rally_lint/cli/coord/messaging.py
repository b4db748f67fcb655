"""`coord send` and `coord inbox`."""

import json
import time
from contextlib import suppress
from dataclasses import replace

import click

from rally_lint import engine
from rally_lint.channel import data, inbox, lease, presence
from rally_lint.channel.channel import RefusedError
from rally_lint.cli.coord.common import Call, coord_command
from rally_lint.context import Context
from rally_lint.coord.identity import checked
from rally_lint.hosts.names import agent_key
from rally_lint.parse.file import parse
from rally_lint.project.clock import utc_today
from rally_lint.report.json_report import finding_data
from rally_lint.results import Diagnostic
from rally_lint.text.source import Source

_PAGE = 20


def _findings(call: Call, to: str, message: str, summary: str, *, is_own_summary: bool) -> list[Diagnostic]:
    """Hub and spoke applies only while someone leads."""
    held = None
    with suppress(data.DamagedError):
        held = lease.read_lease(call.place.store)
    lead = data.text(held.holder.get("tool")) if held and held.is_valid else None
    unfit = {"peer-message"} if lead is None else set()
    unfit |= set() if is_own_summary else {"summary-too-short", "summary-too-long", "missing-summary"}
    settings = replace(call.settings, lead=lead or call.settings.lead, ignore=frozenset(unfit))
    text = json.dumps(
        {"from": call.me.tool, "to": "*" if to == inbox.ALL else to, "message": message, "summary": summary}
    )
    found = engine.lint(
        parse(Source(".ai/messages/message.json", text), settings.catalog), settings, Context(today=utc_today())
    )
    return list({(one.rule, one.message): one for one in found}.values())


def _recipient(call: Call, name: str, sessions: list[presence.Peer]) -> str:
    """`Claude Code`, `claude` and a session's id must all reach the inbox that their tool reads."""
    known = [*(one.tool for one in sessions), *call.place.store.names("inbox/.acks"), "claude_code", "codex", "cursor"]
    by_key = {"claude": "claude_code"} | {agent_key(tool): tool for tool in reversed(known)}
    by_key |= {"": inbox.ALL, inbox.ALL: inbox.ALL}
    return next((one.tool for one in sessions if one.session_id == name), by_key.get(agent_key(name), name))


@coord_command()
@click.argument("to", metavar="TOOL|all")
@click.argument("message")
@click.option("--summary", help="A preview. By default, the first ten words.")
@click.option("--requires-ack", is_flag=True, help="Ask for an answer.")
def send(call: Call, to: str, message: str, summary: str | None, requires_ack: bool) -> None:
    """Send a message to one tool's inbox, or to all."""
    sessions = presence.live_sessions(call.place.store, time.time(), [])
    to = _recipient(call, checked(to, "recipient"), sessions)
    preview = summary or " ".join(message.split()[:10])[:200]
    found = _findings(call, to, message, preview, is_own_summary=summary is not None)
    advice = [f"{one.severity}[{one.rule}] {one.message}. {one.help}" for one in found]
    findings = {"findings": list(map(finding_data, found))}
    if any(one.severity == "error" for one in found):
        raise RefusedError(" ".join(advice), findings | {"written": False})
    identity, revision = inbox.send(call.channel, to, message, preview, requires_ack=requires_ack)
    if to != inbox.ALL and all(one.tool != to for one in sessions):
        advice.append(f"No {to} is live now; the message waits in that inbox.")
    result = {
        "action": "message-sent",
        "app_slug": call.place.slug,
        "id": identity,
        "to": to,
        "written": True,
        "channel_revision": revision,
    }
    call.answer(result | findings, f"Sent to {to}.", *advice)


@coord_command("inbox")
@click.option("--peek", is_flag=True, help="Leave the messages unread.")
@click.option("--all", "everything", is_flag=True, help="Show the messages that were read too.")
@click.option("--sent", is_flag=True, help="Show what you sent, and who has read it.")
def read_inbox(call: Call, peek: bool, everything: bool, sent: bool) -> None:
    """Show unread messages, and mark them as read."""
    store, me = call.place.store, call.me
    about = {"app_slug": call.place.slug, "tool": me.tool}
    if sent:
        messages = [
            one for one in inbox.sent_by(store, me) if everything or not one["read_by"] or one["to"] == inbox.ALL
        ][-100:]
        states = [
            f"to {one['to']}, read by {', '.join(one['read_by']) or 'nobody'}: {one['payload']['summary']}"
            for one in messages
        ]
        call.answer(about | {"messages": messages}, *states or ["Nothing that you sent is unread."])
        return
    read = inbox.read_counts(store, me, [one.session_id for one in presence.live_sessions(store, time.time(), [])])
    letters = inbox.waiting(store, me, dict.fromkeys(read, 0) if everything else read)
    taken = letters if everything else letters[:_PAGE]
    messages = [one.shown for one in taken if inbox.is_for(one, me)]
    left = sum(inbox.is_for(one, me) for one in letters[len(taken) :])
    lines = [f"From {one['from']} to {one['to']} (a peer's text): {one['payload']['message']}" for one in messages]
    lines += [f"{left} more. Run it again."] if left else []
    # A message counts as read only once it has reached its reader.
    if (
        call.answer(about | {"messages": messages, "remaining": left}, *lines or ["No unread messages."])
        and taken
        and not peek
    ):
        inbox.mark_read(call.channel, read, taken)
