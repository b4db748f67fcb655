import json
import os
import shutil
import signal
import subprocess
import time

import pytest

from tests.coord.support import CHANNEL, Agent, fact, record, records
from tests.support import COORD, PROGRAM, Repo, example

LOG = f"{CHANNEL}/changes.jsonl"
HEAD = example(COORD).partition("### 2026-05-05")[0]


def entry(heading, verdict=None, step="P2"):
    return f"### 2026-05-08 10:00 UTC {heading}\n**Step:** {step}\n" + (
        f"**Verdict:** {verdict}\n\n" if verdict else "\n"
    )


BLOCKED = entry("— claude_code BLOCKED", "BLOCKED")


def snapshot(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_status_changes_nothing(repo, codex):
    before = snapshot(repo.root)
    assert repo.run("coord").stdout.startswith("clear\n")
    assert snapshot(repo.root) == before
    repo.write(f"{CHANNEL}/sessions/old.json", '{"session_id": "old", "heartbeat_ts": 5}').write(
        LOG, record(1) * 2000
    ).write(COORD, HEAD)
    before = snapshot(repo.root)
    assert (codex("status")["active_peers"], snapshot(repo.root)) == ([], before)


def test_it_is_small_when_clear_and_bounded_always(repo, codex):
    repo.write(COORD, HEAD)
    for number in range(300):
        repo.write(f"src/a_long_file_name_{number}.py", "")
    assert all(len(codex.run("status", *flags).stdout.encode()) < 500 for flags in ([], ["--json"]))
    repo.write(LOG, "".join(record(number, "escalation", reason="é\x1b[2J" * 999) for number in range(1, 300)))
    shown = codex.run("status", "--json").stdout
    assert (len(shown) < 4001, "u001b" in shown) == (True, False)
    assert len(json.loads(shown)["open_escalations"]) + json.loads(shown)["omitted"]["open_escalations"] == 299
    assert len(codex("status", "--full")["open_escalations"]) == 299


@pytest.mark.parametrize(
    ("log", "state"),
    [
        (entry("— a VARIANCE"), "blocked"),
        (entry("— a PASS", "blocked"), "blocked"),
        (entry("— a VARIANCE", "VARIANCE — tests fail"), "blocked"),
        (entry("— a BLOCKED", "`BLOCKED`"), "blocked"),
        (entry("— a BLOCKED (independent)"), "blocked"),
        (entry("- a BLOCKED"), "blocked"),
        (entry("— codex:01 BLOCKED"), "blocked"),
        (entry("— a FAIL"), "blocked"),
        (entry("— a PARTIAL/BLOCKED"), "blocked"),
        (BLOCKED + entry("- a PASS (fine)", "PASS", "P1"), "blocked"),
        (BLOCKED + entry("— cursor PASS", "PASS"), "blocked"),
        (BLOCKED + entry("— a RESOLVED", "RESOLVED"), "blocked"),
        (BLOCKED + entry("— a PASS", "PASS", "p2"), "clear"),
        (f"<!--\n{BLOCKED}-->\n```\n{BLOCKED}```\n", "clear"),
        (f"```\n{BLOCKED}", "warn"),
    ],
)
def test_verdicts_that_build_loop_misreads(repo, codex, log, state):
    repo.write(COORD, HEAD + log)
    assert codex.state == state


def test_every_live_file_of_every_worktree_counts(repo, codex, tmp_path):
    repo.write(".build-loop/coordination/audit-execution-old.md", HEAD).commit()
    repo.git("worktree", "add", "-q", str(tmp_path / "tree"))
    tree = Repo(tmp_path / "tree").write(COORD, (HEAD + BLOCKED).encode("cp1252", "replace"))
    assert codex("status", "--check", exits=1)["unresolved"][0]["step"] == "P2"
    assert codex("status", "--coordination-file", "audit-execution-old.md")["status"] == "clear"
    assert codex.run("status", "--coordination-file", "mistyped.md").returncode == 2
    repo.write(COORD, HEAD + BLOCKED + entry("— a PASS", "PASS"))
    assert Agent(tree, "cursor").state == "clear"


def test_an_edit_that_keeps_size_and_time_is_seen(repo, codex):
    file = repo.write(COORD, HEAD + entry("— a RESOLVED")).root / COORD
    before = file.stat()
    assert codex.state == "clear"
    repo.edit(COORD, "RESOLVED", "VARIANCE")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert codex.state == "blocked"


@pytest.mark.parametrize("form", [record, fact])
def test_an_escalation_outlasts_any_number_of_records_and_rotation(repo, codex, form):
    filler = "".join(form(number, "phase") for number in range(1, 2000))
    repo.write(LOG, filler)
    assert codex.state == "clear"
    repo.append(LOG, form(2000, "escalation", reason="Feet?") + filler + form(2001, "escalation", acknowledges="2000"))
    assert codex.state == "blocked"
    (repo.root / LOG).rename(repo.root / f"{LOG}.2026-05-04")
    assert [found["rule"] for found in repo.json("gate")["findings"]].count("open-escalation") == 1
    assert codex("ack", "7", exits=1)["error"].endswith("Open: 2000.")
    assert codex("ack", "2000")["channel_revision"] == 2002
    assert codex.state == "clear"


def test_the_index_is_disposable_and_notices_a_rewritten_log(repo, codex):
    filler = "".join(record(number) for number in range(2000))
    repo.write(LOG, filler + record(7, "commit-xyz") + filler)
    assert codex.state == "clear"
    repo.edit(LOG, "commit-xyz", "escalation")
    assert codex.state == "blocked"
    (notes,) = os.scandir(os.environ["TMPDIR"])
    for note in os.scandir(notes):
        with open(note, "r+b") as file:
            file.truncate(90)
    assert codex.state == "blocked"
    shutil.rmtree(notes)
    assert codex.state == "blocked"


@pytest.mark.parametrize(
    "line",
    [
        "[]\n",
        '{"ts": 1, "ki',
        "\udcff\n",
        '{"kind": "phase", "revision": "x"}\n',
        "[" * 9999 + "\n",
        "x" * 3_000_000 + "\n",
    ],
    ids=range(6),
)
def test_a_bad_line_warns_and_swallows_nothing(repo, codex, line):
    repo.write(LOG, (record(1) + line).encode(errors="surrogateescape"))
    assert codex.state == "warn"
    assert [(found["rule"], found["line"]) for found in repo.json(CHANNEL)["findings"]] == [("damaged-record", 2)]
    codex("escalate", "Feet?")
    assert codex.state == "blocked"


def test_a_record_that_another_tool_glued_to_a_torn_line_is_read(repo, codex):
    repo.write(LOG, '{"ts": 1, "payload": {"a' + record(2, "escalation", reason="Feet?"))
    assert codex.state == "blocked"


def test_overlaps_and_unowned_dirty_files(repo, codex, claude):
    repo.write("web/my page.html", "").write(".ai/handoffs/a.md", "")
    assert claude.state == "clear"
    codex("announce", "--owns", "src/")
    assert claude("status")["dirty_outside_owned"] == ["web/my page.html"]
    claude("announce", "--owns", "web/*.{html,css}")
    assert claude.state == "clear"
    shown = claude("status", "--files-in-flight", f"{repo.root}/src/a.py,docs")
    assert (shown["status"], shown["overlaps"][0]["files"]) == ("warn", ["src/a.py"])


def test_git_that_hangs_is_not_a_clean_tree(repo, codex):
    repo.write("bin/git", "#!/bin/sh\nexec sleep 60\n")
    (repo.root / "bin/git").chmod(0o755)
    assert "no answer" in codex("status", env={"PATH": f"{repo.root}/bin:{os.environ['PATH']}"})["problems"][0]


def test_which_channel(repo, codex, tmp_path):
    home = Repo(tmp_path / "home")
    env = {"HOME": str(home.root)}
    assert codex("where", env=env)["channel_dir"] == str(repo.root / CHANNEL)
    home.write(".agent-rally-point/apps/repo/revision", "4")
    assert (codex("announce", env=env)["channel_revision"], (repo.root / CHANNEL).exists()) == (5, False)
    repo.write(f"{CHANNEL}/revision", "1").write(".rally/x", "")
    shown = codex("status", env=env)
    assert (shown["status"], shown["revision"], ".rally/" in shown["notes"][0]) == ("warn", 1, True)
    assert codex("where", env={"BUILD_LOOP_APPS_ROOT": str(tmp_path)})["channel_dir"] == str(tmp_path / "repo")
    assert codex("where", env={"RALLY_CHANNEL": "/a", "BUILD_LOOP_APPS_ROOT": "/b"})["channel_dir"] == "/a"


def test_worktrees_share_a_channel_that_git_ignores_and_keep_their_own_identity(repo, codex, tmp_path):
    repo.git("worktree", "add", "-q", str(tmp_path / "tree"))
    tree = Repo(tmp_path / "tree")
    assert [tree.run("coord", "lead", operation).returncode for operation in ("claim", "renew")] == [0, 0]
    assert repo.run("coord", "lead", "renew").returncode == 1
    assert (len(records(repo)), repo.git("status", "--porcelain"), (tree.root / ".build-loop").exists()) == (
        2,
        "",
        False,
    )


def watcher(repo, *flags):
    command = [PROGRAM, "coord", "watch", "--interval", "0.05", "--jsonl", *flags]
    # A test run that was started in the background ignores Ctrl-C, and so would its children.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    return subprocess.Popen(command, cwd=repo.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_watch_prints_only_transitions_and_ends_on_ctrl_c(repo, codex):
    assert len(codex.run("watch", "--jsonl", "--iterations", "3", "--interval", "0.05").stdout.splitlines()) == 1
    assert codex.run("watch", "--baseline-current", "--iterations", "2", "--interval", "0.05").stdout == ""
    with watcher(repo) as process:
        assert json.loads(process.stdout.readline())["status"] == "clear"
        repo.write(f"{CHANNEL}/rally/next", json.dumps({"lead": {"session_id": "a", "lease_until": time.time() + 0.5}}))
        (repo.root / CHANNEL / "rally/next").rename(repo.root / CHANNEL / "rally/lead.json")
        assert json.loads(process.stdout.readline())["lease_expired"]
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (0, "")


@pytest.mark.parametrize("why", ["change", "reader"])
def test_watch_ends(repo, codex, why):
    with watcher(repo, "--exit-on-change") as process:
        process.stdout.readline()
        codex("escalate", "Feet?") if why == "change" else process.stdout.close()
        assert (process.wait(30), process.stderr.read()) == (0, "")
