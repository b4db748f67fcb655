"""Judges a SendMessage call."""

import json
from dataclasses import replace
from typing import Any

from rally_lint import engine
from rally_lint.context import Context
from rally_lint.hooks.event import Event
from rally_lint.hooks.findings import listed
from rally_lint.hooks.projects import project_at
from rally_lint.parse.file import parse
from rally_lint.project.clock import utc_today
from rally_lint.results import Diagnostic
from rally_lint.settings import Settings
from rally_lint.text.source import Source
from rally_lint.text.wording import nearest

_RECIPIENT = ("to", "recipient", "target", "teammate", "name", "agent")
_TEXT = ("message", "content", "text", "body", "msg")
_SYNONYMS = {"to": _RECIPIENT, "recipient": _RECIPIENT, "message": _TEXT, "content": _TEXT}
_NEEDS = {
    "message": ("recipient", "content"),
    "broadcast": ("content",),
    "shutdown_request": ("recipient",),
    "shutdown_response": ("request_id", "approve"),
    "plan_approval_response": ("request_id", "recipient", "approve"),
}
_LONG_TEXT = 300


def judge(event: Event, troubles: list[str]) -> tuple[str, str]:
    """The reason to deny the call, and else the findings on it."""
    call = event.input
    if (mended := _mended(call)) != call:
        shown = {key: "<your text>" if len(str(value)) > _LONG_TEXT else value for key, value in mended.items()}
        return f"rally-lint: this call has a missing or mistyped key, and cannot work. Send {json.dumps(shown)}", ""
    # The host accepts addresses that are on no roster.
    found = _lint(call, replace(project_at(event.cwd, troubles).settings, members=()))
    return "", listed("rally-lint's findings on this message:", found, with_place=False)


def _lint(call: dict[str, Any], settings: Settings) -> list[Diagnostic]:
    parsed = parse(Source(".ai/messages/call.json", json.dumps(call, indent=1, ensure_ascii=False)), settings.catalog)
    return engine.lint(parsed, settings, Context(today=utc_today()))


def _mended(call: dict[str, Any]) -> dict[str, Any]:
    """A type that we do not know may be the host's newest, and is let through."""
    if "type" in call and not ("to" in call and "message" in call):
        return _with_keys(call, _NEEDS.get(str(call["type"]), ()))
    if "recipient" in call and "to" not in call and "content" in call:
        return {"type": "message"} | call
    call = _with_keys(call, ("to", "message"))
    if isinstance(inner := call["message"], dict):
        needs = tuple(key for key in _NEEDS.get(str(inner.get("type")), ()) if key in ("request_id", "approve"))
        return call | {"message": _with_keys(inner, needs)}
    return call


def _with_keys(call: dict[str, Any], needs: tuple[str, ...]) -> dict[str, Any]:
    call = dict(call)
    for key in (key for key in needs if call.get(key) is None):
        spare = [one for one in call if one not in (*needs, "type", "summary")]
        given = next((one for one in spare if one.lower() in _SYNONYMS.get(key, ())), None) or nearest(key, spare)
        call[key] = call.pop(given) if given else f"<{key}>"
    if "approve" in needs and not isinstance(call["approve"], bool):
        call["approve"] = {"true": True, "false": False}.get(str(call["approve"]).lower(), "<true or false>")
    return call
