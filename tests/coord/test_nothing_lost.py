"""A block outlasts whatever happens to the files that hold it, and an ordinary day raises no alarm."""

import os
import random
import shutil

import pytest

from rally_lint.channel.lease import LeaseChange
from rally_lint.model import build_loop
from rally_lint.ops.channel import open_channel
from rally_lint.ops.coord_results import Closed, Posted, Refused
from rally_lint.ops.escalations import accept_damage, acknowledge, escalate
from rally_lint.ops.gate import gate
from rally_lint.ops.project import open_project
from rally_lint.ops.run import set_step
from tests.coord.support import CHANNEL, Agent, record
from tests.coord.team import OTHER, OWNER, RUN, USER, VERIFIER, close_as, entry, give, now, worktree
from tests.support import COORD, Repo

LOG = f"{CHANNEL}/changes.jsonl"
ARCHIVED = COORD.replace("/tides", "/archived/tides")
CONFIGURATION = '[kinds.coord]\npaths = ["runs/*.md"]\n'


@pytest.fixture
def run(repo):
    repo.write(COORD, RUN).commit()
    return repo


def gate_rules(repo):
    return [found.rule for found in gate(open_project(repo.root)).diagnostics]


# Each of these blocks a project in one way only, and gives the files and folders that the block may depend on.


def channel_files(repo):
    folders = (repo.root / CHANNEL, repo.root / ".git/rally-lint")
    return [path for folder in folders if folder.exists() for path in (folder, *sorted(folder.rglob("*")))]


def our_escalation(repo):
    escalate(open_channel(repo.root), OTHER, "Feet?", "the user")
    return channel_files(repo)


def rotated_escalation(repo):
    our_escalation(repo)
    open_channel(repo.root).archive_events()
    open_channel(repo.root).post(OWNER, "phase", {})
    return channel_files(repo)


def build_loops_escalation(repo):
    repo.write(LOG, record(1) + record(2, "escalation", reason="Feet?")).write(f"{CHANNEL}/revision", "2")
    return channel_files(repo)[1:]


def logged_verdict(repo):
    give(repo, VERIFIER, "BLOCKED")
    return [repo.root / COORD, (repo.root / COORD).parent, repo.root / ".build-loop", *channel_files(repo)]


def committed_verdict(repo):
    repo.append(COORD, entry("BLOCKED")).commit()
    return [repo.root / COORD, (repo.root / COORD).parent, repo.root / ".git/HEAD", repo.root / ".git/index"]


def archived_verdict(repo):
    repo.append(COORD, entry("BLOCKED")).commit()
    repo.write(ARCHIVED, repo.read(COORD)).delete(COORD)
    return [repo.root / ARCHIVED, (repo.root / ARCHIVED).parent]


def configured_verdict(repo):
    repo.write("rally-lint.toml", CONFIGURATION).write("runs/a.md", RUN + entry("BLOCKED")).commit()
    return [repo.root / "rally-lint.toml", repo.root / "runs/a.md", repo.root / "runs"]


def verdict_in_a_worktree(repo):
    tree = worktree(repo).append(COORD, entry("BLOCKED"))
    tree.commit()
    return [tree.root / COORD, tree.root / ".git", tree.root, repo.root / ".git/worktrees/tree/gitdir"]


def harms(path, content, chance):
    """Each puts something in the place of a file, whose content is given, or of a folder."""
    yield "deleted", lambda: None
    yield "a broken link", lambda: path.symlink_to("nowhere")
    yield "a looping link", lambda: path.symlink_to(path.name)
    yield "an empty file", lambda: path.write_bytes(b"")
    if content is None:
        return
    yield "a folder", path.mkdir
    if ".git" not in path.parts or "rally-lint" in path.parts:
        yield "a pipe", lambda: os.mkfifo(path)
    for at in chance.sample(range(len(content)), min(2, len(content))):
        yield f"cut at {at}", lambda at=at: path.write_bytes(content[:at])
        yield f"damaged at {at}", lambda at=at: path.write_bytes(content[:at] + b"\0\xff" * 4 + content[at + 8 :])


@pytest.mark.parametrize(
    "block",
    [
        our_escalation,
        rotated_escalation,
        build_loops_escalation,
        logged_verdict,
        committed_verdict,
        archived_verdict,
        configured_verdict,
        verdict_in_a_worktree,
    ],
)
def test_no_harm_to_one_file_makes_a_blocked_status_clear(run, block, tmp_path):
    chance = random.Random(block.__name__)
    paths = block(run)
    assert now(run).state == "blocked"
    for path in paths:
        content = path.read_bytes() if path.is_file() else None
        for harm, do in harms(path, content, chance):
            path.rename(tmp_path / "whole")
            do()
            harmed = now(run)
            assert harmed.state == "blocked" or harmed.doubts, f"{path}: {harm}"
            if path.is_dir():
                path.rmdir()
            path.unlink(missing_ok=True)
            (tmp_path / "whole").rename(path)
    assert now(run).state == "blocked"


def test_check_fails_only_where_a_block_cannot_be_ruled_out(run):
    codex = Agent(run, "codex")
    run.write(f"{CHANNEL}/config.json", '{"heartbeat_minutes": 60,}')
    assert codex("status", "--check")["status"] == "warn"
    assert codex("status", "--check", "--channel", "mistyped", exits=2)["status"] == "warn"
    run.append(COORD, "\0")
    assert "cannot be ruled out" in codex.run("status", "--check").stderr


def test_an_escalation_outlasts_git_clean_and_can_then_be_acknowledged(run):
    revision = escalate(open_channel(run.root), OTHER, "Feet?", "the user").revision
    run.git("clean", "-qfdx")
    assert [event.reason for event in now(run).escalations] == ["Feet?"]
    assert acknowledge(open_channel(run.root), VERIFIER, revision, "Metres") == Posted(revision + 1)
    run.git("clean", "-qfdx")
    assert now(run).state == "clear"


@pytest.mark.parametrize("log", ["", '{"kind": "escal\n'])
def test_only_the_user_gives_up_what_the_log_has_lost(run, log):
    channel = open_channel(run.write(LOG, log).write(f"{CHANNEL}/revision", "1").root)
    channel.post(OTHER, "phase", {})
    channel.archive_events()
    assert not isinstance(close_as(run, OTHER), Closed)
    assert isinstance(accept_damage(channel, OTHER, ""), Refused)
    assert now(run).doubts
    accept_damage(channel, USER, "")
    assert now(run).state == "clear"


def test_a_record_that_arrives_after_the_next_one_is_not_lost(run):
    open_channel(run.write(f"{CHANNEL}/revision", "1").root).post(OTHER, "phase", {})
    assert now(run.append(LOG, record(1))).state == "clear"


def test_a_discarded_verdict_holds_its_step_until_another_agent_lifts_it(run):
    for word in ("BLOCKED", "PASS"):
        give(run, VERIFIER, word)
    run.commit()
    assert not isinstance(give(run, VERIFIER, "BLOCKED"), Refused)
    run.git("checkout", ".")
    assert (now(run).state, gate_rules(run)) == ("blocked", ["open-verdict"])
    assert isinstance(set_step(open_project(run.root), open_channel(run.root), OWNER, "P2", "done"), Refused)
    assert isinstance(give(run, OTHER, "RESOLVED"), Refused)
    assert not isinstance(close_as(run, OTHER), Closed)
    give(run, VERIFIER, "PASS")
    assert now(run).state == "clear"


def test_a_verdict_whose_file_is_gone_can_be_lifted_but_not_by_its_owner(repo):
    repo.commit()
    tree = worktree(repo).write(COORD, RUN)
    give(tree, VERIFIER, "BLOCKED")
    repo.git("worktree", "remove", "--force", str(tree.root))
    assert isinstance(give(repo, OWNER, "PASS"), Refused)
    assert now(repo).state == "blocked"
    give(repo, USER, "OVERRIDE")
    assert now(repo).state == "clear"


def test_an_owner_gains_nothing_by_giving_its_piece_away(run):
    give(run, VERIFIER, "BLOCKED")
    run.write(COORD, run.read(COORD).replace("cursor", "gemini"))
    assert isinstance(give(run, OWNER, "PASS"), Refused)
    assert now(run.append(COORD, entry("PASS", by="cursor").replace("2026", "2099"))).state == "blocked"


def test_a_posted_verdict_may_be_lifted_by_hand_and_its_file_renamed(run):
    give(run, VERIFIER, "BLOCKED")
    run.commit()
    run.git("mv", COORD, COORD.replace("tides", "piers"))
    assert len(now(run).verdicts) == 1
    assert now(run.append(COORD.replace("tides", "piers"), entry("PASS").replace("2026", "2099"))).state == "clear"


def test_a_verdict_that_build_loop_only_posted_blocks_its_live_piece(run):
    posted = record(1, "feedback", step="P2", verdict="BLOCKED").replace("1.0", "1780000000")
    assert now(run.write(LOG, posted)).state == "blocked"
    assert now(run.append(LOG, record(2, "feedback", step="P2", verdict="PASS").replace("other", "cursor"))).verdicts
    assert now(run.append(LOG, record(3, "feedback", step="P2", verdict="PASS"))).state == "clear"


@pytest.mark.parametrize("how", ["untracked", "committed", "ignored"])
@pytest.mark.parametrize("path", [f"shop/{COORD}", COORD.replace(".build-loop", "a/b/.Build-Loop")])
def test_status_and_the_gate_both_see_a_packages_run(repo, path, how):
    repo.write(".gitignore", ".[bB]uild-[lL]oop/\n" if how == "ignored" else "").commit()
    tree = worktree(repo).write(path, RUN + entry("BLOCKED"))
    if how == "committed":
        tree.commit()
    assert (now(repo).state, now(tree).state, "open-verdict" in gate_rules(tree)) == ("blocked", "blocked", True)


def test_a_packages_run_is_left_out_once_the_base_excludes_it(repo):
    repo.write(f"examples/{COORD}", RUN + entry("BLOCKED")).commit()
    repo.write("rally-lint.toml", 'exclude = ["examples/"]\n')
    assert (now(repo).state, "open-verdict" in gate_rules(repo)) == ("blocked", True)
    repo.commit()
    assert (now(repo).state, gate_rules(repo)) == ("clear", [])


def test_a_path_that_only_the_base_configures_counts(repo):
    repo.write("rally-lint.toml", CONFIGURATION).commit()
    repo.git("switch", "-qc", "work")
    repo.delete("rally-lint.toml").write("runs/a.md", RUN + entry("BLOCKED")).commit()
    assert (now(repo).state, "open-verdict" in gate_rules(repo)) == ("blocked", True)


def test_an_archived_block_counts_until_the_base_has_the_archive(run):
    run.git("switch", "-qc", "work")
    run.write(ARCHIVED, RUN + entry("BLOCKED")).delete(COORD).commit()
    assert (now(run).state, "open-verdict" in gate_rules(run)) == ("blocked", True)
    run.git("branch", "-f", "main")
    assert (now(run).state, gate_rules(run)) == ("clear", [])


def test_a_closed_run_is_clear_everywhere(run, tmp_path):
    give(run, VERIFIER, "BLOCKED")
    run.commit()
    behind = worktree(run)
    give(run, VERIFIER, "PASS")
    assert now(behind).state == "clear"
    assert isinstance(close_as(run, OTHER), Closed)
    assert [(now(place).state, now(place).runs) for place in (run, behind)] == [("clear", ())] * 2
    run.commit()
    run.git("clone", "-q", ".", str(tmp_path / "clone"))
    run.git("clean", "-qfdx")
    assert [now(place).state for place in (run, behind, Repo(tmp_path / "clone"))] == ["clear"] * 3


def test_a_missing_worktree_warns_until_it_is_pruned(run):
    shutil.rmtree(worktree(run).root)
    assert "git worktree prune" in now(run).doubts[0]
    run.git("worktree", "prune")
    assert now(run).state == "clear"


def test_a_ledger_that_is_not_read_warns(run):
    assert now(run.write(".rally/manifest.json", "{}")).state == "clear"
    assert now(run.write(".rally/log/a.jsonl", "{}")).doubts


def test_nobody_acknowledges_their_own_escalation(run, monkeypatch):
    channel = open_channel(run.root)
    first, second, third = (escalate(channel, OTHER, "Feet?", "the user").revision for _ in range(3))
    twin = OTHER._replace(session_id="another", tool="Codex CLI")
    assert [type(acknowledge(channel, agent, first, "")) for agent in (OTHER, twin, USER)] == [Refused, Refused, Posted]
    channel.change_lease(twin, LeaseChange("claim"))
    assert isinstance(acknowledge(channel, twin, second, ""), Posted)
    monkeypatch.setenv("CODEX_THREAD_ID", "1")
    assert isinstance(acknowledge(channel, USER, third, ""), Refused)
    assert acknowledge(channel, OTHER, third, "", is_by_user=True).is_relayed
    assert (channel.recent(1)[0].payload["relayed_by"], now(run).state) == ("codex", "clear")


def test_an_owners_override_needs_the_users_word(run):
    give(run, VERIFIER, "BLOCKED")
    cursor, override = Agent(run, "cursor"), ("verdict", "P2", "OVERRIDE", "--evidence", "Ship it")
    assert "--by user" in cursor(*override, exits=1)["error"]
    assert cursor(*override, "--by", "user")["relayed"]
    assert ("**By:** user (relayed by cursor)" in run.read(COORD), now(run).state, run.rules()) == (True, "clear", [])


def test_only_the_lead_or_the_user_closes_a_run(run):
    open_channel(run.root).change_lease(OTHER, LeaseChange("claim"))
    assert [type(close_as(run, agent)) for agent in (OWNER, USER)] == [Refused, Closed]


@pytest.mark.parametrize(
    "block",
    [
        entry("BLOCKED", "P2 — Departure board") + entry("VARIANCE", "p2"),
        entry("BLOCKED").replace("2026", "2099"),
    ],
)
def test_a_pass_is_written_so_that_both_tools_read_it(run, block):
    assert give(run.append(COORD, block), VERIFIER, "PASS").notes == ()
    theirs = build_loop.latest(build_loop.entries(run.read(COORD))).values()
    assert (now(run).state, [one for one in theirs if one.blocks]) == ("clear", [])


def test_a_block_on_no_piece_can_be_lifted(run):
    run.append(COORD, entry("BLOCKED", "release: tag") + entry("BLOCKED").replace("**Step:** P2\n", ""))
    for step in ("release: tag", "run"):
        assert now(run).state == "blocked"
        give(run, VERIFIER, "PASS", step)
    assert now(run).state == "clear"
