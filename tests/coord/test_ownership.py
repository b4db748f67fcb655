"""`status` and the hook's `owners` give one answer."""

import json
import subprocess
import sys
import time

import pytest

from rally_lint.channel.types import Agent
from rally_lint.ops import saved_pieces
from rally_lint.ops.channel import identify, open_channel
from rally_lint.ops.owners import owners
from rally_lint.ops.presence import announce
from rally_lint.ops.project import open_project
from rally_lint.ops.run import set_step
from rally_lint.ops.status import status
from tests.coord import team
from tests.coord.support import CHANNEL, PACKET
from tests.support import COORD

CODEX, CLAUDE = Agent("codex-1", "codex", "m", "r"), Agent("claude-1", "claude_code", "m", "r")
ASK_AS_THE_HOOK = """
import sys
from pathlib import Path
from rally_lint.ops import channel, inbox, owners, presence
root = Path.cwd()
print(owners.owners(root, channel.open_channel(root), []).owner_of("src/a.py").name)
print(*sorted({"dataclasses", "subprocess", "click", "markdown_it", "tomllib"} & set(sys.modules)))
"""


@pytest.mark.parametrize(
    ("owned", "path", "is_theirs"),
    [
        ("src/", "src/a.py", True),
        ("src/", "web/a.py", False),
        ("**/*.py", "Makefile", False),
        ("app/*", "app/[id].css", True),
        (".ai/GUIDE_TIDES.md", ".ai/GUIDE_TIDES.md", True),
        ("**", ".ai/SYSTEM.md", True),
        ("**", ".ai/AGENT_MEMORY.md", False),
        (".ai/", ".ai/handoffs/tides.md", False),
        ("**", ".build-loop/state.json", False),
        ("**", "runs/tides.md", False),
    ],
)
def test_a_path_is_a_peers_for_both_or_for_neither(repo, owned, path, is_theirs):
    repo.write("rally-lint.toml", '[kinds.coord]\npaths = ["runs/*.md"]\n').write("Makefile", "")
    channel = open_channel(repo.root)
    channel.heartbeat(CODEX, owns=[owned])
    now = status(open_project(repo.root), channel, CLAUDE, in_flight=[path])
    for_hook = owners(repo.root, channel, [CLAUDE]).owner_of(str(repo.root / path))
    assert (bool(now.overlaps), bool(for_hook), now.owner_of(path)) == (is_theirs, is_theirs, for_hook)


def test_the_hooks_question_loads_nothing_heavy_once_the_run_is_known(repo, codex):
    repo.write("rally-lint.toml", '[kinds.coord]\npaths = ["runs/*.md"]\n')
    codex("init", "tides", "Cancel")
    codex("piece", "P1", "Lookup", "--owns", "src/**", *PACKET)
    command = [sys.executable, "-c", ASK_AS_THE_HOOK]
    first, second = (subprocess.check_output(command, cwd=repo.root, text=True).split() for _ in range(2))
    assert ("markdown_it" in first, second) == (True, ["codex"])


def overlap(repo, path):
    now = status(open_project(repo.root), open_channel(repo.root), CLAUDE, in_flight=[path])
    return bool(now.overlaps)


def is_owned_for_the_hook(repo, path):
    channel = open_channel(repo.root)
    may_be = saved_pieces.may_be_owned(saved_pieces.checkouts_of(repo.root), channel.sessions().live, [], [path])
    return may_be and bool(owners(repo.root, channel, [CLAUDE]).owner_of(path))


@pytest.mark.parametrize(
    ("owned", "path"),
    [
        (".github", ".github/ci.yml"),
        ("lib/v1.2", "lib/v1.2/new.py"),
        ("src/", "alias/a.py"),
        ("alias/**", "src/a.py"),
        ("src/a.py", "README.md src/a.py"),
        ("web/a.css src/a.py", "src/a.py"),
    ],
)
def test_two_spellings_of_a_path_meet(repo, owned, path):
    repo.write(".github/ci.yml", "").write("src/a.py", "")
    (repo.root / "alias").symlink_to("src")
    open_channel(repo.root).heartbeat(CODEX, owns=[owned])
    assert (overlap(repo, path), is_owned_for_the_hook(repo, path), overlap(repo, "docs/a.md")) == (True, True, False)


@pytest.mark.parametrize("ignores_case", [True, False])
def test_letter_case_counts_unless_git_ignores_it(repo, ignores_case):
    repo.git("config", "core.ignoreCase", str(ignores_case))
    open_channel(repo.root).heartbeat(CODEX, owns=["src/cart.py"])
    assert overlap(repo, "SRC/Cart.py") == is_owned_for_the_hook(repo, "SRC/Cart.py") == ignores_case


def test_build_loops_session_keeps_its_own_folder_and_lifetime(repo):
    session = {"cwd": str(repo.root / "src"), "files_in_flight": ["a.py"], "heartbeat_ts": time.time() - 20 * 60}
    repo.write(f"{CHANNEL}/sessions/a.json", json.dumps(session))
    assert not overlap(repo, "src/a.py")
    repo.write(f"{CHANNEL}/sessions/a.json", json.dumps(session | {"planned_heartbeat_secs": 600}))
    assert (overlap(repo, "src/a.py"), is_owned_for_the_hook(repo, "src/a.py")) == (True, True)


def test_a_copy_that_is_behind_keeps_its_packets_until_they_are_finished(repo):
    repo.write(COORD, team.RUN).commit()
    team.worktree(repo).edit(COORD, "(cursor): ", "(cursor): `lib/**`, ")
    open_channel(repo.root).heartbeat(team.OWNER)
    team.give(repo, CLAUDE, "PASS")
    assert overlap(repo, "lib/a.py")
    set_step(open_project(repo.root), open_channel(repo.root), team.OWNER, "P2", "done")
    assert not overlap(repo, "lib/a.py")


def test_a_list_as_git_prints_it(repo, codex, claude):
    codex("announce", "--owns", "src/café.py")
    listed = 'README.md\r\n"src/caf\\303\\251.py"\n'
    assert claude("status", "--files-in-flight", listed)["overlaps"][0]["files"] == ["src/café.py"]


def test_announce_says_what_it_gives_up_and_what_build_loop_cannot_see(repo, tmp_path):
    channel = open_channel(repo.root)
    assert announce(repo.root, channel, CODEX, "", owns=["lib/**"]).notes == ()
    assert "no longer owns lib/**" in announce(repo.root, channel, CODEX, "", owns=["docs/**"]).notes[0]
    shared = open_channel(repo.root, str(tmp_path / "apps/repo"))
    assert "build-loop" in announce(repo.root, shared, CODEX, "", owns=["lib/**"]).notes[0]


@pytest.mark.parametrize("tool", [None, "claude_code"])
def test_two_sessions_that_one_host_started_are_two(repo, monkeypatch, tool):
    monkeypatch.setenv("CODEX_THREAD_ID", "parent")
    ids = set()
    for own_id in ("one", "two"):
        monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", own_id)
        ids.add(identify(repo.root, open_channel(repo.root), tool=tool).session_id)
    assert len(ids) == 2
