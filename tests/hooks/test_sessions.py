"""Subagents, the end of a session, stops, and events that arrive twice."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.hooks.conftest import START
from tests.hooks.hosts import answer_for, ask, ask_write, context, denial, run_installed
from tests.support import HANDOFF, MEMORY, THREAD, edited

FAULTY = edited(HANDOFF, "**To:** Claude Code\n", "")
LS = {"command": "ls"}
WRITE = {"file_path": "web/a.js", "content": ""}


@pytest.fixture
def project(repo):
    repo.write(MEMORY, START).write("rally-lint.toml", '[hooks]\npeer-paths = "deny"\n').commit()
    return repo


def test_a_subagent_is_briefed_once_and_leaves_the_messages(project):
    project.run("coord", "escalate", "The pier is closed", "--tool", "codex")
    project.run("coord", "send", "claude_code", "Mind the tide", "--tool", "codex")
    said = context(ask(project, "SubagentStart", agent_id="a"))
    assert ("pier" in said, "Mind" in said) == (True, False)
    assert ask(project, "PostToolUse", "Bash", LS, agent_id="a") == {}
    # Older settings have no hook at a subagent's start.
    assert "pier" in context(ask(project, "PostToolUse", "Bash", LS, agent_id="b"))
    assert "Mind the tide" in context(ask(project, "PostToolUse", "Bash", LS))


def test_a_subagent_with_an_id_of_its_own_keeps_its_claims_and_is_no_peer_of_its_parent(project):
    parent = {"CODEX_SESSION_ID": "one", "CODEX_THREAD_ID": "one"}
    child = parent | {"CODEX_THREAD_ID": "helper"}
    project.run("coord", "announce", "--owns", "src/**", env=parent)
    project.run("coord", "announce", "--owns", "web/**", env=child)
    for who, path in ((parent, "web/a.js"), (child, "src/a.py")):
        status = project.run("coord", "status", "--json", "--files-in-flight", path, env=who)
        assert json.loads(status.stdout)["status"] == "clear"
    for path in ("web/a.js", "src/a.py"):
        assert ask(project, "PreToolUse", "Write", WRITE | {"file_path": path}, host="codex") == {}
        denial(ask_write(project, path, session="two"))


def test_a_claim_under_a_subagents_bare_id_is_the_parents_too(project):
    project.run("coord", "announce", "--owns", "web/**", env={"COPILOT_AGENT_SESSION_ID": "helper"})
    call = {"cwd": str(project.root), "toolName": "create", "toolArgs": {"path": "web/a.js", "file_text": ""}}
    assert answer_for(call | {"sessionId": "helper", "agentId": "helper", "parentAgentId": "one"}) == {}
    assert answer_for(call | {"sessionId": "one"}) == {}
    denial(answer_for(call | {"sessionId": "two"}))


@pytest.mark.parametrize(
    ("ignored", "heeded"),
    [({}, {}), ({"hook_event_name": "Stop"}, {"hook_event_name": "SubagentStop"})],
    ids=["its own file", "Claude Code's file"],
)
def test_a_copilot_subagent_is_blocked_at_the_stop_whose_answer_counts(project, ignored, heeded):
    subagent = {"cwd": str(project.root), "sessionId": "helper", "agentId": "helper", "parentAgentId": "one"}
    project.write(THREAD, FAULTY)
    answer_for(subagent | {"toolName": "create", "toolArgs": {"path": THREAD, "file_text": FAULTY}, "toolResult": {}})
    stop = subagent | {"stopReason": "end_turn"}
    assert answer_for(stop | ignored) == {}
    assert answer_for(stop | {"sessionId": "one", "agentName": "general-purpose"} | heeded)["decision"] == "block"


@pytest.mark.parametrize(("reason", "is_lead_free"), [("clear", True), ("other", False)])
def test_the_end_of_a_session_frees_its_paths_and_no_others(project, reason, is_lead_free):
    project.run("coord", "announce", "--owns", "web/**", env={"CLAUDE_CODE_SESSION_ID": "one"})
    project.run("coord", "lead", "claim", env={"CLAUDE_CODE_SESSION_ID": "one"})
    project.run("coord", "announce", "--owns", "src/**", env={"CLAUDE_CODE_SESSION_ID": "two"})
    assert ask(project, "SessionEnd", reason=reason) == {}
    assert ask_write(project, "web/a.js", session="new") == {}
    denial(ask_write(project, "src/a.py", session="new"))
    claim = project.run("coord", "lead", "claim", env={"CLAUDE_CODE_SESSION_ID": "new"})
    assert (claim.returncode == 0) == is_lead_free


def test_a_claim_under_the_id_from_before_a_clear_is_the_agents_own(project):
    for old, new in (("one", "two"), ("two", "three")):
        ask(project, "SessionEnd", session=old, reason="clear")
        ask(project, "SessionStart", session=new, source="clear")
    project.run("coord", "announce", "--owns", "web/**", env={"CLAUDE_CODE_SESSION_ID": "one"})
    assert ask_write(project, "web/a.js", session="three") == {}
    denial(ask_write(project, "web/a.js", session="other"))


def test_each_new_error_blocks_one_stop_and_then_the_user_is_told(project):
    for path in (THREAD, ".ai/handoffs/more.md"):
        ask_write(project.write(path, FAULTY), path, event="PostToolUse")
        assert path in ask(project, "Stop")["reason"]
        assert path in ask(project, "Stop", stop_hook_active=True)["systemMessage"]
        assert [ask(project, "Stop", stop_hook_active=True), ask(project, "Stop")] == [{}, {}]


def test_an_event_that_comes_twice_at_once_has_one_effect(project):
    project.run("coord", "send", "claude_code", "Mind the tide", "--tool", "codex")

    def twice(name, **more):
        event = {"hook_event_name": name, "session_id": "one", "cwd": str(project.root)} | more
        with ThreadPoolExecutor() as pool:
            return str(list(pool.map(lambda _: run_installed(project, "rally-lint hook", event), range(2))))

    assert twice("SessionStart").count("Mind the tide") == 1
    project.write(THREAD, FAULTY).write(MEMORY, "# Memory\n")
    said = twice("PostToolUse", tool_name="Write", tool_input={"file_path": THREAD, "content": FAULTY})
    assert (said.count("missing-field"), said.count("no longer has")) == (1, 1)
    assert twice("Stop").count("block") == 1


def test_copilots_two_forms_of_one_call_get_one_remark(project, monkeypatch):
    monkeypatch.setenv("COPILOT_CLI", "1")
    project.delete("rally-lint.toml").run("coord", "announce", "--owns", "web/**", "--tool", "codex")
    given = {"path": "web/a.js", "file_text": ""}
    own_form = {"sessionId": "one", "cwd": str(project.root), "toolName": "create", "toolArgs": given}
    assert "codex" in answer_for(own_form | {"timestamp": 1_778_000_405_042})["additionalContext"]
    assert ask(project, "PreToolUse", "Write", given, timestamp="2026-05-05T17:00:05.042Z") == {}
    assert (
        "codex" in ask(project, "PreToolUse", "Write", given, timestamp="2026-05-05T17:00:06.000Z")["additionalContext"]
    )
