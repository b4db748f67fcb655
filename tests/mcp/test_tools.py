"""What the tools do, and what they say to a bad call."""

import json
import os
import subprocess
import sys

import pytest

from tests.mcp.client import CLAUDE, CODEX
from tests.next.support import hand_off, shell, worktree
from tests.next.test_kinds import task
from tests.support import CHECKOUT, MEMORY, PROGRAM

DECISION = {"title": "Metric heights", "decision": "Use centimetres", "rationale": "The gauges do"}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_list_is_small_and_marks_what_only_reads(project, connect, mode):
    server = connect(project.root, mode=mode)
    tools = server.tools()
    assert len(tools) <= 14
    assert len(json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in tools])) < 12_000
    reading = {tool.name for tool in tools if tool.annotations.read_only_hint}
    assert reading == {"check", "gate", "next", "status", "memory_search"}
    for name in reading:
        server(name, **({"query": "tides"} if name == "memory_search" else {}))
    assert project.git("status", "--porcelain") == ""
    assert not (project.root / ".build-loop").exists()
    assert server("status")["you"] == "claude_code"
    manual = (CHECKOUT / "docs/mcp.md").read_text("utf-8").splitlines()
    for tool in tools:
        (row,) = [line for line in manual if line.startswith(f"| `{tool.name}` |")]
        assert all(f"`{name}`" in row for name in tool.input_schema["properties"].keys() - {"as", "workdir"})


def test_a_change_goes_from_handoff_through_revisions_to_a_passing_gate(project, connect):
    project.git("switch", "-qc", "tides")
    project.write("src/tides.py", "HIGH = 2\n")
    codex, claude = connect(project.root, CODEX), connect(project.root, CLAUDE)
    assert codex.error("handoff", subject="Tide lookup") == "Nothing was written. Call again with `to`."
    assert codex("handoff", subject="Tide lookup", to="Claude Code") == {"wrote": ".ai/handoffs/tides.md"}
    assert not codex("gate")["passed"]
    assert "Have another agent review it" in codex.error("review", status="Approved")

    (item,) = claude("next")["items"]
    assert "`src/tides.py`" in claude("inbox", item=item["id"])["text"]
    assert "+HIGH = 2" in shell(project, item["diff"])
    assert "`next_steps`" in claude.error("review", status="Needs Revisions")
    claude.follow(item, status="Needs Revisions", next_steps=["Round down"])

    (item,) = codex("next")["items"]
    project.write("src/tides.py", "HIGH = 3\n")
    codex.follow(item)
    claude.follow(claude("next")["items"][0], status="Approved", security="No input is read.")
    result = codex("gate")
    assert (result["passed"], result["findings"], result["changed_files"]["approved"]) == (True, [], 1)
    assert [item["kind"] for item in codex("next")["items"]] == ["merge"]
    project.write("src/tides.py", "HIGH = 4\n")
    assert codex("gate")["changed_files"]["stale"] == 1


def test_a_review_of_a_branch_says_what_to_run_first(project, connect):
    hand_off(project)
    claude = connect(project.root)
    (item,) = claude("next")["items"]
    shell(project, item["shell_first"])
    claude.follow(item, status="Approved")
    assert claude("gate")["passed"]
    assert claude("gate", base="HEAD")["compared_with"] == "HEAD"


def test_a_reviewer_keeps_its_name_in_the_authors_worktree(project, connect):
    project.git("config", "extensions.worktreeConfig", "true")
    other = worktree(project, "tides")
    other.git("config", "--worktree", "rally.agent", "ada")
    other.write("src/tides.py", "HIGH = 2\n")
    assert other.run("new", "handoff", "Tides", "--to", "claude").returncode == 0
    claude = connect(project.root)
    claude.follow(claude("next")["items"][0], status="Approved")
    assert "**Reviewer:** claude" in other.read(".ai/handoffs/tides.md")
    assert claude("gate", workdir=str(other.root))["passed"]


def test_the_team_talks(project, connect):
    codex, claude = connect(project.root, CODEX), connect(project.root, CLAUDE)
    assert codex("claim", paths=["src/"]) == {"owns": ["src/"], "status": "clear"}
    now = claude("status", paths=["src/tides.py"])
    assert (now["status"], now["overlaps"][0]["with"]) == ("warn", "codex")
    assert claude("claim", paths=["src/tides.py"])["overlaps"][0]["with"] == "codex"
    assert claude("claim", paths=[])["owns"] == []

    codex("ask", question="Which height counts?", to="claude", options=["High", "Low"])
    codex("send", to="claude", message="Red \x1b[31m alert")
    revision = codex("escalation", reason="The gauges disagree")["escalated"]
    assert "add `by_user`" in codex.error("escalation", reason="Fine", ack=revision)
    assert claude("status")["status"] == "blocked"
    escalation, question, message = claude("next")["items"]
    claude.follow(escalation, reason="Use the harbour's")
    claude.follow(question, answer="The lower one.")
    (received,) = claude.follow(message)["messages"]
    assert (received["from"], "alert" in received["text"], "\x1b" in received["text"]) == ("codex", True, False)
    assert claude("next")["items"] == []
    assert "The lower one." in codex.follow(codex("next")["items"][0])["text"]
    assert codex("next")["items"] == []


def test_calls_side_by_side_lose_nothing_and_results_stay_short(project, connect):
    server = connect(project.root)
    started = [server.start("memory_add", DECISION | {"title": f"Gauge {number}"}) for number in range(8)]
    assert not any(one.result().is_error for one in started)
    assert project.read(MEMORY).count("Use centimetres") == 8
    assert not server("memory_add", **DECISION | {"title": "Gauge 1"})["added"]
    found = server("memory_search", query="centimetres")
    assert (len(found["entries"]), found["more_entries"]) == (5, 3)

    project.write(".ai/handoffs/many.md", "## Handoff: Tides\n\n**To:** Codex\n\n" * 100)
    project.write(os.fsdecode(b".ai/handoffs/a\xff.md"), "## Handoff: Tides\n\n**To:** Codex\n")
    result = server("check")
    assert len(result["findings"]) + result["more_findings"] >= result["errors"] > 100
    assert len(json.dumps(result)) < 8000

    for number in range(3):
        project.run("coord", "send", "claude", f"{number} {'word ' * 700}")
    first, second = server("inbox"), server("inbox")
    assert first["more_messages"] == 1
    assert [one["text"][0] for one in first["messages"] + second["messages"]] == ["0", "1", "2"]


def test_a_bad_call_says_how_to_mend_it(project, connect):
    server = connect(project.root)
    for tool, arguments, advice in [
        ("chek", {}, "Did you mean `check`?"),
        ("check", {"path": ["a"]}, "Did you mean `paths`?"),
        ("check", {"paths": "a"}, "`paths` must be a list of strings."),
        ("check", {"paths": ["a\0"]}, "NUL"),
        ("check", {"paths": ["nowhere.md"]}, "nowhere.md"),
        ("check", {"base": "--output=x"}, "--output=x"),
        ("memory_add", {"title": "x", "decision": " "}, "`decision` is missing: What was decided. `rationale` is"),
        ("memory_add", DECISION | {"supersedes": ["No such entry"]}, "No such entry"),
        ("memory_search", {"query": "x", "limit": 0}, "a whole number, 1 or more"),
        ("review", {"status": "Fine"}, '"Approved" or "Needs Revisions"'),
        ("review", {"status": "Approved"}, "Name one with `thread`."),
        ("answer", {"answer": "Yes"}, "No such question"),
        ("inbox", {"item": "abc"}, "No document waits"),
        ("escalation", {"reason": "x", "ack": 7}, "None is open"),
        ("escalation", {"reason": "x", "as": "user"}, "cannot act under the name `user`"),
    ]:
        assert advice in server.error(tool, **arguments)
    assert project.git("status", "--porcelain") == ""
    assert server("check", paths=None, base="")["passed"]
    project.write("rally-lint.toml", "[rules\n")
    assert "rally-lint.toml" in server.error("check")


def test_without_the_extra_it_says_what_to_install(project):
    hidden = "import importlib.metadata as m; m.version = lambda name: m.distribution('no-such-' + name).version"
    program = f"{hidden}; from rally_lint.__main__ import main_and_exit; main_and_exit()"
    done = subprocess.run([sys.executable, "-c", program, "mcp"], capture_output=True, text=True, input="", check=False)
    assert (done.returncode, done.stdout) == (2, "")
    assert "[mcp]" in done.stderr


def test_a_task_is_handed_off_by_the_call_that_next_gives(project, connect):
    worktree(project, "lead").write(".ai/handoffs/map.md", task("Codex", "Draw the map"))
    project.git("switch", "-qc", "drawing")
    project.write("src/map.py", "SCALE = 1\n")
    codex = connect(project.root, CODEX)
    assert codex.follow(codex("next")["items"][0], to="claude") == {"wrote": ".ai/handoffs/drawing.md"}
    assert [item["kind"] for item in codex("next", all=True)["items"]] == ["review"]


def test_a_host_that_gave_up_on_discovery_can_still_shake_hands(project):
    about = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": CODEX, "version": "1"}}
    envelope = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
        "io.modelcontextprotocol/clientInfo": about["clientInfo"],
    }
    pipe = subprocess.PIPE
    with subprocess.Popen([PROGRAM, "mcp"], cwd=project.root, stdin=pipe, stdout=pipe, text=True) as server:
        for method, params in (("server/discover", {"_meta": envelope}), ("initialize", about)):
            print(json.dumps({"jsonrpc": "2.0", "id": method, "method": method, "params": params}), file=server.stdin)
        server.stdin.flush()
        replies = {reply["id"]: reply for reply in (json.loads(server.stdout.readline()) for _ in range(2))}
    assert replies["initialize"]["result"]["protocolVersion"] == "2025-06-18"
    assert server.returncode == 0


def test_in_a_subfolder_a_claim_may_begin_there_or_at_the_root(project, connect):
    server = connect(project.root / "src")
    assert server("claim", paths=["src/**", "new.py", "src/web/", ""])["owns"] == ["src/**", "src/new.py", "src/web/"]
    assert connect(project.root / "src", CODEX)("status", paths=["src/web/new.js"])["status"] == "warn"


def test_a_check_that_finds_no_document_says_so(project, connect):
    assert "none was found" in connect(project.root)("check", paths=["src/tides.py"])["not_checked"][0]
