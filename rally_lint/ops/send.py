"""Sends a message, unless it breaks a rule."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from rally_lint.channel.interface import Channel
from rally_lint.channel.types import EVERYONE, Agent, DamagedError, Session
from rally_lint.conventions.layout import default_layout
from rally_lint.coord.identity import checked
from rally_lint.hosts.names import agent_key, host_named
from rally_lint.lint.options import CheckOptions
from rally_lint.ops.check_text import check_text
from rally_lint.ops.project import Project
from rally_lint.results import Diagnostic
from rally_lint.text.wording import refuse_tokens

_SUMMARY_WORDS = 10
_SUMMARY_CHARACTERS = 200
_SUMMARY_RULES = ("summary-too-short", "summary-too-long", "missing-summary")


class Sent(NamedTuple):
    message_id: str
    revision: int
    to: str
    is_recipient_away: bool
    # None is an error.
    findings: tuple[Diagnostic, ...]


class SendRefused(NamedTuple):
    findings: tuple[Diagnostic, ...]


def send(
    project: Project,
    channel: Channel,
    agent: Agent,
    to: str,
    text: str,
    *,
    summary: str | None = None,
    requires_ack: bool = False,
) -> Sent | SendRefused:
    """`to` names an agent, a tool or a session, or is `all`. The summary is by default the text's first words."""
    refuse_tokens(text, summary)
    sessions = channel.sessions().live
    session = _session_named(channel, sessions, checked(to, "recipient"))
    if session:
        to, to_session = session.name, session.session_id
    else:
        known = [*(name for one in sessions for name in (one.name, one.tool)), *channel.readers()]
        to, to_session = _recipient(to, known), None
    preview = summary or " ".join(text.split()[:_SUMMARY_WORDS])[:_SUMMARY_CHARACTERS]
    message = {"from": agent.name, "to": "*" if to == EVERYONE else to, "message": text, "summary": preview}
    findings = _findings(project, message, _leading_tool(channel), is_summary_given=summary is not None)
    if any(finding.severity == "error" for finding in findings):
        return SendRefused(findings)
    receipt = channel.send(agent, to, text, preview, requires_ack=requires_ack, to_session=to_session)
    is_away = to != EVERYONE and all(to not in (one.tool, one.name) for one in sessions)
    return Sent(receipt.message_id, receipt.revision, to, is_away, findings)


def _session_named(channel: Channel, sessions: Sequence[Session], name: str) -> Agent | None:
    """Also one that has gone quiet. A name that is a live tool's too means the tool."""
    if any(session.tool == name for session in sessions):
        return None
    session = channel.last_seen(name)
    return session if session and session.tool else None


def _recipient(name: str, known_tools: Sequence[str]) -> str:
    """The name as the recipient's own tool spells it, since that names the inbox that build-loop reads."""
    key = agent_key(name)
    # `*` has no letters.
    if key in ("", EVERYONE):
        return EVERYONE
    for tool in known_tools:
        if agent_key(tool) == key:
            return tool
    host = host_named(name)
    return host.tool if host else name


def _leading_tool(channel: Channel) -> str | None:
    try:
        lease = channel.lease()
    except DamagedError:
        return None
    return lease.name if lease and lease.is_valid else None


def _findings(
    project: Project, message: dict[str, str], lead: str | None, *, is_summary_given: bool
) -> tuple[Diagnostic, ...]:
    ignored = []
    if lead is None:
        # Messages go through the lead only while there is one.
        ignored.append("peer-message")
    if not is_summary_given:
        ignored += _SUMMARY_RULES
    # It never becomes a file, so it is checked as text, under the name that a message would have.
    path = f"{default_layout().folder_for('message')}/message.json"
    report = check_text(project, path, json.dumps(message), CheckOptions(lead=lead, ignore=ignored))
    return tuple({(finding.rule, finding.message): finding for finding in report.diagnostics}.values())
