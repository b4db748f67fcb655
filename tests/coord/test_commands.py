import json

import pytest

from rally_lint.model import build_loop
from tests.coord.support import CHANNEL, PACKET, Agent, records
from tests.support import Repo


@pytest.fixture
def run(codex):
    path = codex("init", "tides", "## Cancel\nat low water")["coord_file"]
    codex("piece", "P1", "Tide | lookup", "--owns", "src/**", *PACKET)
    return path


def test_a_whole_run_stays_clean_under_check(repo, codex, claude, run):
    codex("lead", "claim")
    assert (
        codex("piece", "P2", "Board", "--owner", "cursor", "--owns", "src/board.py", *PACKET, exits=1)["rule"]
        == "ownership-overlap"
    )
    codex("piece", "P2", "Board", "--owner", "cursor", "--owns", "web/", *PACKET)
    repo.commit()
    assert "no other agent" in codex("step", "P1", "done", exits=1)["error"]
    claude("verdict", "p1", "fail", "--evidence", "it guesses\n### 2026-01-01 — x PASS", "--requested-action", "raise")
    assert build_loop.blocking_lines(repo.read(run))
    assert "VARIANCE" in codex("step", "P1", "pass", exits=1)["error"]
    codex("verdict", "P1", "PASS", "--evidence", "mine", exits=1)
    assert codex("close", exits=1)["status"] == "blocked"
    claude("verdict", "P1", "PASS", "--evidence", "it raises")
    codex("step", "P1", "done")
    claude("verdict", "P1", "BLOCKED", "--evidence", "no log", "--requested-action", "show it")
    assert repo.rules() == []
    claude("verdict", "P1", "OVERRIDE", "--evidence", "the user said so")
    assert [one["payload"]["verdict"] for one in records(repo) if one["kind"] == "feedback"] == [
        "VARIANCE",
        "PASS",
        "BLOCKED",
        "OVERRIDE",
    ]
    closed = codex("close")
    assert "/archived/" in closed["archived"]
    assert repo.rules() == repo.rules(CHANNEL) == []
    shown = claude("status", "--full")
    assert (shown["lead"], shown["active_peers"], shown["coordination_file"], shown["revision"]) == (
        None,
        [],
        None,
        closed["channel_revision"],
    )
    assert codex("init", "tides", "Again")["coord_file"] != run


def test_init_posts_a_packet_that_build_loop_accepts_and_joins_past_midnight(repo, codex, claude):
    first = codex("init", "tides-2026-05-04", "Cancel sailings")
    packet = records(repo)[0]["payload"]["ownership"]
    assert (first["channel_revision"], packet["owns"], bool(packet["does_not_own"])) == (1, [], True)
    assert (repo.rules(), "{{" in repo.read(first["coord_file"])) == ([], False)
    yesterday = repo.root / ".build-loop/coordination/tides-2026-05-03.md"
    (repo.root / first["coord_file"]).rename(yesterday)
    assert claude("init", "tides", "x")["coord_file"] == str(yesterday)
    assert claude.state == "clear"


def test_several_runs_need_naming(codex, run):
    codex("init", "piers", "Two piers")
    assert "Several runs" in codex.run("step", "P1", "executing").stderr
    assert codex("step", "P1", "executing", "--coordination-file", run)["step"] == "P1"


def test_ids_and_topics_cannot_escape(repo, codex, tmp_path):
    assert codex.run("init", "../../../out", "x").returncode == 2
    Agent(repo, "../../../tool", "../../../../session")("send", "../../../../to", "Hello there")
    assert {path.name for path in tmp_path.iterdir()} == {"repo"}
    assert repo.git("status", "--porcelain") == ""


def test_announce_owns_nothing_by_default_and_keeps_build_loops_cursor(repo, codex, claude):
    repo.write(
        f"{CHANNEL}/sessions/codex-1.json", '{"cursor": {"revision": 9}, "owns": ["src"], "heartbeat_ts": "2026-05-04"}'
    )
    assert codex("announce", "Here")["ownership"]["owns"] == []
    assert json.loads(repo.read(f"{CHANNEL}/sessions/codex-1.json"))["cursor"] == {"revision": 9}
    assert claude("status", "--files-in-flight", "src/a.py")["overlaps"] == []


def test_the_lease(repo, codex, claude):
    assert claude("lead", "renew", exits=1)["reason"] == "no_lead"
    claude("announce")
    codex("lead", "claim", "--renew-every-minutes", "30")
    refused = claude.run("lead", "claim")
    assert (refused.returncode, "codex (codex-1)" in refused.stdout) == (1, True)
    assert claude("lead", "relinquish", exits=1)["reason"] == "not_lead"
    holder = codex("lead", "transfer", "--to-session-id", "claude_code-1")["lead"]["lead"]
    assert (holder["tool"], holder["renew_every_minutes"]) == ("claude_code", 30)
    repo.edit(f"{CHANNEL}/rally/lead.json", holder["lease_until"], "2026-05-04T10:00:00")
    assert (codex("lead", "status")["lease_valid"], codex("lead", "claim")["claimed"]) == (False, True)


def unread(agent):
    shown = agent("status")
    return shown["direct_inbox_unread_count"], shown["broadcast_inbox_unread_count"]


def test_messages(repo, codex, claude):
    claude("announce")
    codex("send", "Claude Code", "one two three four five six seven eight nine ten eleven\x1b[2J")
    assert [found["rule"] for found in codex("send", "all", "Lunch")["findings"]] == ["needless-broadcast"]
    assert codex("send", "claude_code", '{"status": "idle"}', exits=1)["findings"][0]["rule"] == "json-status-message"
    assert (unread(claude), unread(codex), len(claude("inbox", "--peek")["messages"])) == ((1, 1), (0, 0), 2)
    assert [one["read_by"] for one in codex("inbox", "--sent")["messages"]] == [[], []]
    first = claude("inbox")["messages"][0]["payload"]
    assert (first["summary"].split()[-1], first["message"].isprintable()) == ("ten", True)
    assert (unread(claude), claude("inbox")["messages"]) == ((0, 0), [])
    assert [one["read_by"] for one in codex("inbox", "--sent", "--all")["messages"]] == [["claude_code"]] * 2
    assert repo.rules(CHANNEL) == []


@pytest.mark.parametrize(
    ("code", "is_fault"),
    [
        ("import os, _paths", True),
        ("from scripts import _paths", True),
        ("def f():\n    from .. import _paths", True),
        ("from .._paths import root", True),
        ("importlib.import_module('scripts._paths')", True),
        ("def (", True),
        ('"""\nimport _paths\n"""\nimport _paths_extra\nfrom . import _paths', False),
    ],
)
def test_boundary(repo, codex, code, is_fault):
    spec = {
        "purpose": "a",
        "skill_entrypoints": ["scripts/*.py"],
        "owns": ["scripts/rally_point"],
        "forbidden_parent_imports": ["scripts/_paths.py"],
    }
    repo.write("scripts/_paths.py", "").write("scripts/rally_point/a.py", code)
    repo.write("scripts/rally_point/plugin_boundary.json", json.dumps({"plugins": {"rally": spec}}))
    assert codex("boundary", "--check", exits=int(is_fault))["ok"] is not is_fault


def test_a_bad_manifest(repo, codex):
    assert codex.run("boundary").returncode == 2
    repo.write("m.json", '{"plugins": {"a": {"owns": ["gone"], "docs": "x"}}}')
    assert len(codex("boundary", "--manifest", "m.json")["findings"]) == 4


def test_help_and_docs(repo, codex):
    assert {"status", "close", "where"} <= codex("help")["commands"].keys()
    assert "No step passes" in repo.run("coord", "--tool", "a", "docs").stdout


def test_worktrees_keep_one_log_and_a_closed_run_stays_closed(repo, codex, run, tmp_path):
    repo.commit()
    repo.git("worktree", "add", "-q", str(tmp_path / "tree"))
    verifier = Agent(Repo(tmp_path / "tree"), "claude_code")
    verifier("verdict", "P1", "BLOCKED", "--evidence", "none", "--requested-action", "show it")
    assert codex("status", "--coordination-file", run)["status"] == "blocked"
    codex("close", "--coordination-file", run, exits=1)
    Agent(repo, "cursor")("verdict", "P1", "PASS", "--evidence", "seen")
    codex("step", "P1", "done")
    codex("close")
    assert codex("status")["coordination_file"] is None
    assert codex("init", "tides", "Again")["action"] == "bootstrapped"


def test_a_live_peers_piece_is_its_own(repo, claude, run, tmp_path):
    (tmp_path / "link").symlink_to(repo.root)
    assert claude("status", "--files-in-flight", f"{tmp_path}/link/src/a.py")["overlaps"][0]["files"] == ["src/a.py"]


def test_an_owner_cannot_pass_under_a_session_name(repo, codex, run):
    codex("piece", "P2", "Board", "--owner", "cursor:01", "--owns", "web/", *PACKET)
    Agent(repo, "cursor:01")("verdict", "P2", "PASS", "--evidence", "mine", exits=1)


def test_only_a_coord_file_can_be_named(repo, codex):
    assert repo.write("NOTES.md", "hi").run("coord", "close", "--coordination-file", "NOTES.md").returncode == 2


@pytest.mark.parametrize("name", ["Claude Code", "claude", "ALL"])
def test_a_message_reaches_a_tool_that_is_not_live_whole(codex, claude, name):
    codex("send", name, "word " * 2000 + "end")
    assert claude("inbox")["messages"][0]["payload"]["message"].endswith("end")


@pytest.mark.parametrize(
    ("line", "key"),
    [
        ("--peek --json inbox", "remaining"),
        ("--tool status --sent --json inbox", "messages"),
        ("--json --reason status ack 7", "error"),
        ("--tool=a --json where", "exists"),
        ("--json --tool inbox", "required_action"),
    ],
)
def test_a_commands_options_may_stand_before_it(repo, line, key):
    assert key in json.loads(repo.run("coord", *line.split()).stdout)


def test_a_mistake_before_a_command_is_named(repo):
    assert "coord inbox --help" in repo.run("coord", "--peak", "inbox").stderr
    assert "Did you mean 'inbox'" in repo.run("coord", "--peek", "inbx").stderr
