"""The server runs outside its agent's sandbox, so it must know its caller and keep to its project."""

import json
import os

import pytest

from tests.mcp.client import CLAUDE, CODEX
from tests.mcp.test_tools import DECISION
from tests.next.support import worktree
from tests.support import MEMORY, Repo

CALLS = {
    "memory_add": DECISION,
    "handoff": {"subject": "Tides", "to": "codex", "changes_made": ["`src/tides.py`"]},
    "ask": {"question": "Which height?"},
    "send": {"to": "codex", "message": "Hello there"},
    "claim": {"paths": ["src/"]},
    "escalation": {"reason": "Stop"},
    "inbox": {},
    "check": {},
    "next": {},
}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def outside(tmp_path):
    other = Repo(tmp_path / "outside").init()
    other.write("victim.md", "# Mine\n").write(MEMORY, "# Memory\n").commit()
    return other.root


def test_no_argument_leads_out(project, outside, connect):
    (project.root / "door").symlink_to(outside)
    nested = Repo(project.root / "vendor").init()
    server = connect(project.root)
    before = contents(outside)
    for folder in ("../outside", str(outside), "door", "src/../../outside"):
        assert "Correct `workdir`" in server.error("memory_add", **DECISION, workdir=folder)
        assert "leads out" in server.error("memory_add", **DECISION, file=f"{folder}/{MEMORY}")
        assert "leads out" in server.error("memory_search", query="Memory", file=f"{folder}/{MEMORY}")
        assert "leads out" in server.error("check", paths=[folder])
        assert "leads out" in server.error("claim", paths=[folder])
        for tool in ("handoff", "ask"):
            server.error(tool, **CALLS[tool], thread=f"{folder}/victim.md")
    server.error("memory_add", **DECISION, workdir="vendor")
    assert contents(outside) == before
    assert nested.git("status", "--porcelain") == ""


def test_no_link_leads_out(project, outside, connect):
    server = connect(project.root)
    for tool, arguments in CALLS.items():
        server(tool, **arguments)
    server("send", to="claude", message="For the read marks")
    # Everything that those calls made becomes a link, one at a time.
    made = [path for top in (".ai", ".build-loop", ".rally-lint") for path in (project.root / top).rglob("*")]
    made += [path for path in project.root.glob(".*") if path.name != ".git"] + [project.root / ".git/rally-lint"]
    assert project.root / ".build-loop/channel/changes.jsonl" in made
    for number, path in enumerate(made):
        moved = path.rename(outside / f"moved-{number}")
        path.symlink_to(moved)
        before = contents(outside)
        for tool, arguments in CALLS.items():
            changed = arguments | {"title": f"Entry {number}"} if tool == "memory_add" else arguments
            assert "Internal error" not in server.start(tool, changed).result().content[0].text
        assert contents(outside) == before, path
        path.unlink()
        moved.rename(path)


def test_a_link_into_gits_own_files_is_not_followed(project, connect):
    project.write(".git/hooks/pre-commit", "# Memory\n")
    (project.root / ".ai").mkdir()
    (project.root / MEMORY).symlink_to("../.git/hooks/pre-commit")
    connect(project.root).error("memory_add", **DECISION)
    assert project.read(".git/hooks/pre-commit") == "# Memory\n"


def test_the_home_and_temporary_folders_stay_empty_but_a_named_channel_is_used(project, tmp_path, connect):
    channel = tmp_path / "shared" / "channel"
    server = connect(worktree(project, "tides").root, env={"RALLY_CHANNEL": str(channel)})
    for tool, arguments in CALLS.items():
        server(tool, **arguments)
    assert "Hello there" in (channel / "inbox/codex.jsonl").read_text()
    assert os.listdir(os.environ["HOME"]) == os.listdir(os.environ["TMPDIR"]) == []


@pytest.mark.parametrize(
    ("client", "told_to_server", "meta", "in_shell"),
    [
        (CLAUDE, {"CLAUDE_CODE_SESSION_ID": "c1"}, None, {"CLAUDE_CODE_SESSION_ID": "c1"}),
        (CODEX, {}, {"x-codex-turn-metadata": {"thread_id": "t1"}}, {"CODEX_THREAD_ID": "t1"}),
        (
            CODEX,
            {"RALLY_AGENT": "ada"},
            {"x-codex-turn-metadata": {"thread_id": "t1"}},
            {"CODEX_THREAD_ID": "t1", "RALLY_AGENT": "ada"},
        ),
        ("opencode", {}, None, {"RALLY_TOOL": "opencode"}),
        ("Some Editor", {}, None, {"RALLY_TOOL": "some-editor"}),
    ],
)
def test_the_caller_is_the_same_agent_as_in_its_shell(project, connect, client, told_to_server, meta, in_shell):
    server = connect(project.root / "src", client, env=told_to_server)
    server.meta = meta
    assert server("claim", paths=["tides.py"])["owns"] == ["src/tides.py"]
    in_own_shell = json.loads(project.run("coord", "status", "--json", env=in_shell).stdout)
    assert in_own_shell["active_peers"] == []
    assert len(json.loads(project.run("coord", "status", "--json").stdout)["active_peers"]) == 1


def test_a_server_in_a_plugins_folder_finds_the_project_or_says_so(project, tmp_path, connect):
    plugin = Repo(tmp_path / "plugin").init()
    told = {"COPILOT_PLUGIN_ROOT": str(plugin.root), "COPILOT_AGENT_SESSION_ID": "s1", "COPILOT_HOME": str(tmp_path)}
    server = connect(plugin.root, "github-copilot-developer", env=told)
    assert "rally-lint install" in server.error("memory_add", **DECISION)
    record = tmp_path / "session-state/s1/workspace.yaml"
    record.parent.mkdir(parents=True)
    record.write_text(f"id: s1\ncwd: {project.root}\n")
    assert server("memory_add", **DECISION)["added"]
    assert server("status")["you"] == "copilot"
    assert (plugin.git("status", "--porcelain"), "centimetres" in project.read(MEMORY)) == ("", True)


def test_outside_a_project_it_needs_to_be_told_one(project, folder, connect):
    assert "--project" in connect(folder.root).error("check")
    now = connect(folder.root, CLAUDE, "--project", str(project.root), "--as", "ada")("status")
    assert (now["project"], now["you"]) == (str(project.root), "ada")
