"""Claude Code and Codex carry a change to a passing gate. Neither runs a shell command or writes a document itself."""

import re

from tests.hosts.drivers import CLAUDE, CODEX
from tests.hosts.machine import Machine
from tests.hosts.sessions import Session

THREAD = ".ai/handoffs/fares.md"


def author(session):
    yield from session.opening()
    yield from session.create("code", "src/fares.py", "PENCE = 100\n")
    yield from session.mcp("handoff", {"subject": "Fares in pence", "to": "Codex"})
    yield from session.mcp("review", {"status": "Approved"})
    yield from session.mcp("gate", {})


def reviewer(session):
    """It learns from `next` which call to make."""
    yield from session.opening()
    yield from session.mcp("next", {})
    (item,) = session.result("next", "agent")["items"]
    yield from session.mcp("inbox", {"item": item["id"]})
    yield from session.mcp(item["call"]["tool"], item["call"]["arguments"] | {"status": "Approved"})


def author_again(session):
    yield from session.opening()
    yield from session.mcp("gate", {})


def test_a_change_goes_from_handoff_to_a_passing_gate_through_mcp(tmp_path):
    machine = Machine(tmp_path)
    # The example's own unfinished work would hold the gate.
    machine.run("git", "rm", "-rq", ".build-loop", ".ai/handoffs", ".ai/reports", ".ai/messages", ".ai/CURRENT_TASK.md")
    machine.rally("install", "claude", "codex")
    machine.commit()
    machine.run("git", "switch", "-qc", "fares")

    claude = Session(machine, CLAUDE)
    claude.play(author(claude))
    assert claude.result("handoff", "wrote")["wrote"] == THREAD
    assert "another agent" in claude["review"].told
    assert claude.result("gate", "passed")["passed"] is False

    codex = Session(machine, CODEX)
    codex.play(reviewer(codex))
    assert "Fares in pence" in codex["opening"].told
    assert "src/fares.py" in codex["inbox"].told

    claude = Session(machine, CLAUDE)
    claude.play(author_again(claude))
    assert claude.result("gate", "passed")["passed"] is True

    thread = machine.project.read(THREAD)
    assert re.findall(r"\*\*(From|Reviewer):\*\* (.*)", thread) == [("From", "Claude Code"), ("Reviewer", "Codex")]
    machine.commit()
    machine.rally("gate")
