"""Copilot, Gemini and OpenCode get their answers in their own words, from the commands that `install` wrote."""

import json
import os
import subprocess

import pytest

from tests.hooks.conftest import START
from tests.hooks.hosts import ON_PATH, answer_for, ask, denial, run_installed
from tests.support import HANDOFF, MEMORY, THREAD, edited, need

LINE = "**Rationale:** The gauges do\n"
PATCH = f"*** Begin Patch\n*** Update File: {MEMORY}\n@@\n-{LINE}*** End Patch\n"
FAULTY = edited(HANDOFF, "**To:** Claude Code\n", "")
WITHOUT_PROGRAM = {"PATH": "/nowhere"}


@pytest.fixture
def project(repo):
    repo.write(MEMORY, START).commit()
    return repo


def test_copilots_own_file(project):
    project.run("install", "copilot")
    hooks = json.loads(project.read(".github/hooks/rally-lint.json"))["hooks"]
    base = {"sessionId": "one", "cwd": str(project.root)}
    edit = {"path": MEMORY, "old_str": LINE, "new_str": ""}
    call = base | {"toolName": "edit", "toolArgs": edit}
    answer = run_installed(project, hooks["preToolUse"][0]["bash"], call)
    assert (set(answer), "gauges" in denial(answer)) == ({"permissionDecision", "permissionDecisionReason"}, True)
    assert run_installed(project, hooks["preToolUse"][0]["bash"], call, env=WITHOUT_PROGRAM) == {}
    denial(answer_for(call | {"toolArgs": json.dumps(edit)}))
    denial(answer_for(base | {"toolName": "apply_patch", "toolArgs": PATCH}))
    assert answer_for(call | {"error": "No match found"}) == {}
    assert "Metric heights" in answer_for(base | {"source": "new"})["additionalContext"]
    assert "Metric heights" in answer_for(base | {"agentName": "task", "agentId": "a"})["additionalContext"]
    project.write(THREAD, FAULTY)
    wrote = base | {"toolName": "create", "toolArgs": {"path": THREAD, "file_text": FAULTY}, "toolResult": {}}
    assert "missing-field" in answer_for(wrote)["additionalContext"]
    assert answer_for(base | {"stopReason": "end_turn"})["decision"] == "block"


def test_copilot_is_known_in_claude_codes_file_and_a_host_that_it_starts_is_not_taken_for_it(project, monkeypatch):
    monkeypatch.setenv("COPILOT_CLI", "1")
    time = {"timestamp": "2026-05-05T17:00:05.042Z"}
    denial(ask(project, "PreToolUse", "Edit", PATCH, **time))
    assert list(ask(project, "SessionStart", **time)) == ["additionalContext"]
    assert list(ask(project, "SessionStart", session="two")) == ["hookSpecificOutput"]


def test_gemini(project):
    project.run("install", "gemini")
    (handler,) = json.loads(project.read(".gemini/settings.json"))["hooks"]["BeforeTool"][0]["hooks"]
    given = {"file_path": MEMORY, "old_string": LINE, "new_string": ""}
    call = {"hook_event_name": "BeforeTool", "tool_name": "replace", "tool_input": given}
    answer = run_installed(project, handler["command"], call)
    assert (answer["decision"], "gauges" in answer["reason"], handler["timeout"]) == ("deny", True, 20_000)
    assert run_installed(project, handler["command"], call, env=WITHOUT_PROGRAM) == {}


def test_geminis_shell_has_no_session_id_and_still_owns_its_claims(project):
    project.run("coord", "announce", "--owns", "web/**", env={"GEMINI_CLI": "1"})
    given = {"file_path": "web/a.js", "content": ""}
    assert ask(project, "AfterTool", "write_file", given) == {}
    assert "gemini" in str(ask(project, "PreToolUse", "Write", given, session="two"))


# Plays OpenCode's side of the plugin's interface.
OPENCODE = """
import { writeFileSync } from "node:fs"
const [plugin, memory, thread, faulty] = process.argv.slice(1)
const seen = { prompts: [], system: [], env: {}, result: { output: "Wrote it." } }
const client = { session: { promptAsync: async ({ body }) => seen.prompts.push(body.parts[0].text) } }
const hooks = await (await import(plugin)).RallyLint({ client, directory: process.cwd() })
const event = (type, properties) => hooks.event({ event: { type, properties } })
await event("session.created", { sessionID: "child", info: { parentID: "main" } })
await hooks["shell.env"]({ sessionID: "child" }, seen)
await hooks["experimental.chat.system.transform"]({ sessionID: "main" }, seen)
const call = { tool: "write", sessionID: "main", callID: "1" }
await hooks["tool.execute.before"](call, { args: { filePath: memory, content: "" } }).catch((error) => {
  seen.denial = error.message
})
writeFileSync(thread, faulty)
await hooks["tool.execute.after"]({ ...call, args: { filePath: thread, content: faulty } }, seen.result)
await event("session.idle", { sessionID: "main" })
await event("session.idle", { sessionID: "main" })
console.log(JSON.stringify(seen))
"""


def test_opencodes_plugin_with_the_program_and_without(project):
    project.write(THREAD, "").write(".opencode/package.json", '{"type": "module"}').run("install")
    plugin = project.root / ".opencode/plugins/rally-lint.js"
    command = [need("node"), "--input-type=module", "-e", OPENCODE, plugin, MEMORY, THREAD, FAULTY]

    def play(env):
        return json.loads(subprocess.check_output(command, cwd=project.root, env=os.environ | env))

    seen = play(ON_PATH)
    assert ("Metric heights" in seen["denial"], "Metric heights" in seen["system"][0]) == (True, True)
    assert ("missing-field" in seen["result"]["output"], seen["env"]) == (True, {"OPENCODE": "1"})
    assert ["missing-field" in prompt for prompt in seen["prompts"]] == [True]
    assert play(WITHOUT_PROGRAM) == {"prompts": [], "system": [], "env": seen["env"], "result": {"output": "Wrote it."}}
