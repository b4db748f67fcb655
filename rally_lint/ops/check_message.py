"""Checks a message that an agent is about to send with its host's tool."""

import json
from dataclasses import dataclass
from typing import Any

from rally_lint.hosts.catalog import lead_names
from rally_lint.hosts.names import agent_key
from rally_lint.lint.options import CheckOptions
from rally_lint.ops.check_text import check_text
from rally_lint.project.project import Project
from rally_lint.resources import Schema, load_schema
from rally_lint.results import Diagnostic
from rally_lint.text.wording import nearest, quote

Call = dict[str, Any]

_RECIPIENT = ("to", "recipient", "target", "teammate", "name", "agent")
_TEXT = ("message", "content", "text", "body", "msg")
# What agents write in place of a key.
_SYNONYMS = {"to": _RECIPIENT, "recipient": _RECIPIENT, "message": _TEXT, "content": _TEXT}
# The host accepts addresses that are on no roster.
_OPTIONS = CheckOptions(members=(), despite_problems=True)


@dataclass(frozen=True, kw_only=True)
class MessageCheck:
    # The call that was probably meant, if this one cannot work.
    corrected: Call | None = None
    findings: tuple[Diagnostic, ...] = ()
    # What only holds for a call that is really sent, and so is no rule.
    remarks: tuple[str, ...] = ()
    not_checked: tuple[str, ...] = ()


def check_message(project: Project, call: Call) -> MessageCheck:
    if call.get("notify_when_idle") and not call.get("message"):
        # It only asks to hear when the recipient is idle, and has no text by design.
        return MessageCheck(remarks=_remarks(project, call))
    corrected = _corrected(call)
    if corrected != call:
        return MessageCheck(corrected=corrected)
    path = project.configuration.layout.path_for("message", "call", suffix=".json") or "call.json"
    report = check_text(project, path, json.dumps(call, indent=1, ensure_ascii=False), _OPTIONS)
    return MessageCheck(findings=report.diagnostics, remarks=_remarks(project, call), not_checked=report.not_checked)


def _remarks(project: Project, call: Call) -> tuple[str, ...]:
    recipient = call.get("to", call.get("recipient"))
    if not isinstance(recipient, str):
        return ()
    inner = call.get("message")
    message_type = (inner if isinstance(inner, dict) else call).get("type")
    requests_and_responses = load_schema("message")["$defs"]["structured"]["properties"]["type"]["enum"]
    if recipient.strip() == "*" and message_type in requests_and_responses:
        return (f"A `{message_type}` has one recipient, and cannot go to `*`. Send it to each teammate by name.",)
    settings = project.configuration
    known = [*settings.members, settings.lead, *lead_names(), "main"]
    if not settings.members or agent_key(recipient) in map(agent_key, known):
        return ()
    # Any other name may be that of a subagent or of another session.
    meant = nearest(recipient, known, cutoff=0.8)
    if meant is None or agent_key(recipient).startswith(agent_key(meant)):
        return ()
    return (f"{quote(recipient)} is not a member of the team. Did you mean {quote(meant)}?",)


def _corrected(call: Call) -> Call:
    forms = load_schema("message")["$defs"]
    is_newer_form = all(key in call for key in forms["newer"]["required"])
    if "type" in call and not is_newer_form:
        return _with_keys(call, _keys_for_type(call, forms["flat"]), forms["flat"])
    if "recipient" in call and "to" not in call and "content" in call:
        return {"type": "message"} | call
    call = _with_keys(call, forms["newer"]["required"], forms["newer"])
    inner = call["message"]
    if isinstance(inner, dict):
        call["message"] = _with_keys(inner, _keys_for_type(inner, forms["structured"]), forms["structured"])
    return call


def _keys_for_type(call: Call, form: Schema) -> list[str]:
    """A type that the schema does not know may be the host's newest, and needs no key."""
    for case in form["allOf"]:
        if case["if"]["properties"]["type"]["const"] == call.get("type"):
            # A key that has a rule of its own is advice, and the call works without it.
            return [key for key in case["then"]["required"] if "x-rally-rule" not in form["properties"][key]]
    return []


def _with_keys(call: Call, required: list[str], form: Schema) -> Call:
    call = dict(call)
    for key in required:
        if call.get(key) is None:
            spare = [given for given in call if given not in (*required, "type", "summary")]
            meant = _key_meant_as(key, spare)
            call[key] = call.pop(meant) if meant else f"<{key}>"
        if form["properties"][key]["type"] == "boolean" and not isinstance(call[key], bool):
            call[key] = {"true": True, "false": False}.get(str(call[key]).lower(), "<true or false>")
    return call


def _key_meant_as(key: str, spare: list[str]) -> str | None:
    for given in spare:
        if given.lower() in _SYNONYMS.get(key, ()):
            return given
    return nearest(key, spare)
