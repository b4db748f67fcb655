"""What must hold of a session's steps, however the hooks were installed."""

import re

from tests.hosts.sessions import BROKEN_FILE, BROKEN_HANDOFF, EARLY_MESSAGE, ESCALATION, MESSAGE, SUBAGENTS_FILE
from tests.support import MEMORY

_FINDING = f"{BROKEN_FILE}:1: error[missing-field]"


def assert_denied(session, step):
    assert session[step].memory == session.first_memory
    assert re.search(rf"rally-lint: {MEMORY} (would|could) lose", session[step].told)


def assert_briefed(session):
    told = session["opening"].told
    assert told.count("rally-lint briefing") == 1
    assert ESCALATION in told
    assert told.count(EARLY_MESSAGE) == 1


def assert_message(session):
    assert session["message"].told.count(MESSAGE) == 1
    assert session.steps_told(MESSAGE) == ["message"]


def assert_finding(session):
    assert session.checkout.read(BROKEN_FILE) == BROKEN_HANDOFF
    assert session["finding"].told.count(_FINDING) == 1


def assert_blocked_once(session):
    assert "documents that you changed have" in session["stop"].told
    assert _FINDING in session["stop"].told
    assert session.afterwards == []


def assert_subagent_blocked_once(session):
    assert f"{SUBAGENTS_FILE}:1: error[missing-field]" in session["subagent's stop"].told
    assert session.afterwards == []


def assert_decision_added(session):
    assert "Keep fares as whole pence" not in session.first_memory
    assert "**Decision:** Keep fares as whole pence" in session["memory_add"].memory
    assert "Floats put two sailings on the wrong side" in session["memory_add"].memory


def assert_server_knows_its_caller(session):
    """Were the agent known to the hooks under another name, it would be among its own peers."""
    status = session.result("status", "status")
    assert (status["you"], status["project"]) == (session.driver.tool, str(session.checkout.root))
    assert [peer["name"] for peer in status["peers"]] == ["cursor"]
