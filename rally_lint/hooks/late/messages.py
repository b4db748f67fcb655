"""Answers a call of the host's tool for messages."""

import json

from rally_lint.hooks.call import Call
from rally_lint.hooks.late.findings import listed
from rally_lint.hooks.late.projects import at
from rally_lint.ops.check_message import check_message
from rally_lint.text.wording import safe_data

_LONG_TEXT = 300


def check(call: Call) -> tuple[str, str]:
    """The reason to deny the call, and else the findings on it."""
    result = check_message(at(call, call.event.cwd), call.event.input)
    if result.corrected is None:
        findings = listed("rally-lint's findings on this message:", result.findings, with_place=False)
        return "", "\n".join(filter(None, [*(f"rally-lint: {remark}" for remark in result.remarks), findings]))
    shown = {key: "<your text>" if len(str(value)) > _LONG_TEXT else value for key, value in result.corrected.items()}
    return (
        f"rally-lint: this call has a missing or mistyped key, and cannot work. Send {json.dumps(safe_data(shown))}",
        "",
    )
