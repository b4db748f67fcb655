"""Coord files at a team's own paths, and with its own labels."""

from pathlib import Path

import pytest

from rally_lint.disk import scratch
from rally_lint.ops import run_reading
from rally_lint.ops.channel import open_channel
from rally_lint.ops.project import open_project
from rally_lint.ops.status import status
from tests.coord.support import PACKET, Agent
from tests.support import COORD, Repo, example

HEAD = example(COORD).partition("### 2026-05-05")[0]
BLOCKED = HEAD + "### 2026-05-08 10:00 UTC — claude_code BLOCKED\n**Step:** P2\n**Verdict:** BLOCKED\n"
ALIASES = '[kinds.coord]\naliases = {"Step" = ["Leg"]}\n'


def paths(pattern):
    return f'[kinds.coord]\npaths = ["{pattern}"]\n'


def status_in(repo):
    return status(open_project(repo.root), open_channel(repo.root))


def blocked_steps(repo):
    return [verdict.entry.step for verdict in status_in(repo).verdicts]


def worktree(repo):
    repo.git("worktree", "add", "-q", str(repo.root.parent / "tree"))
    return Repo(repo.root.parent / "tree")


@pytest.mark.parametrize(
    ("pattern", "path"),
    [
        ("runs/*.md", "runs/a.md"),
        ("./runs/", "runs/2026/a.md"),
        ("runs", "runs/a.md"),
        ("RUN.md", "RUN.md"),
        ("*.run.md", "a.run.md"),
        ("{runs,plans}/*.md", "plans/a.md"),
        ("teams/*/run.md", "teams/web/run.md"),
        ("docs/**/run-*.md", "docs/a/b/run-1.md"),
        ("**/runs/*.md", "a/b/runs/c.md"),
    ],
)
def test_a_verdict_blocks_wherever_the_configuration_puts_its_file(repo, pattern, path):
    repo.write(path, BLOCKED)
    assert status_in(repo).state == "clear"
    repo.write("rally-lint.toml", paths(pattern))
    assert (status_in(repo).state, status_in(repo).coord_file) == ("blocked", repo.root / path)


def test_other_files_in_a_configured_folder_are_no_runs(repo):
    repo.write("rally-lint.toml", paths("runs/"))
    for name in ("README.md", "TEMPLATE.md", "active.json", "archived/old.md", "chart.png"):
        repo.write(f"runs/{name}", BLOCKED)
    assert status_in(repo).runs == ()


@pytest.mark.parametrize("configured_in", ["main", "tree"])
@pytest.mark.parametrize(
    ("configuration", "path", "text"),
    [(paths("runs/*.md"), "runs/a.md", BLOCKED), (ALIASES, COORD, BLOCKED.replace("**Step:", "**Leg:"))],
    ids=["paths", "aliases"],
)
def test_a_worktree_counts_whichever_has_the_configuration(repo, configured_in, configuration, path, text):
    repo.commit()
    tree = worktree(repo).write(path, text)
    assert "P2" not in blocked_steps(repo)
    {"main": repo, "tree": tree}[configured_in].write("rally-lint.toml", configuration)
    assert blocked_steps(repo) == ["P2"]


def test_a_saved_reading_serves_only_its_own_build(repo, monkeypatch):
    readings = []
    read_run = run_reading.read_run
    monkeypatch.setattr(run_reading, "read_run", lambda *given: readings.append(1) or read_run(*given))
    repo.write(COORD, BLOCKED).write("rally-lint.toml", ALIASES)
    assert ([status_in(repo).state for _ in range(2)], len(readings)) == (["blocked"] * 2, 1)
    monkeypatch.setattr(scratch, "build_key", lambda _left_out: "another build")
    assert (status_in(repo).state, len(readings)) == ("blocked", 2)


def test_a_broken_configuration_is_not_clear(repo, codex):
    repo.write("rally-lint.toml", paths("runs/*.md") + "[").write("runs/a.md", BLOCKED)
    shown = codex("status")
    assert (shown["status"], "rally-lint.toml" in shown["problems"][0]) == ("warn", True)
    assert [codex.run(*command).returncode for command in (["status", "--check"], ["close"])] == [2, 2]
    codex("escalate", "Feet?")
    assert codex("status", "--check", exits=1)["status"] == "blocked"


def test_a_whole_run_at_a_configured_path_from_two_worktrees(repo, codex):
    repo.write("rally-lint.toml", paths("runs/run-*.md")).commit()
    file = Path(codex("init", "tides", "Cancel sailings")["coord_file"])
    assert (file.parent, file.name[:10]) == (repo.root / "runs", "run-tides-")
    codex("piece", "P1", "Lookup", "--owns", "src/**", *PACKET)
    repo.commit()
    verifier = Agent(worktree(repo), "claude_code")
    assert verifier("init", "tides", "Again")["action"] == "joined-existing-coord"
    verifier("verdict", "P1", "BLOCKED", "--evidence", "none", "--requested-action", "show it")
    assert codex("close", "--coordination-file", file.name, exits=1)["status"] == "blocked"
    verifier("verdict", "P1", "PASS", "--evidence", "seen")
    archived = Path(verifier("close")["archived"])
    assert archived == verifier.place.root / "runs/archived" / file.name
    assert (status_in(repo).runs, verifier.place.rules()) == ((), [])


def test_a_single_configured_file_is_used_once(repo, codex):
    repo.write("rally-lint.toml", paths("RUN.md"))
    assert codex("init", "tides", "Cancel")["coord_file"] == str(repo.root / "RUN.md")
    codex("close")
    assert "/coordination/piers-" in codex("init", "piers", "Two piers")["coord_file"]


def test_a_write_is_checked_at_the_projects_own_levels(repo, codex):
    codex("init", "tides", "Cancel")
    codex("piece", "P1", "Lookup", "--owns", "src/**", *PACKET)
    overlapping = ("piece", "P2", "Board", "--owner", "cursor", "--owns", "src/board.py", *PACKET)
    repo.write("rally-lint-baseline.json", "damaged")
    assert codex(*overlapping, exits=1)["rule"] == "ownership-overlap"
    repo.write("rally-lint.toml", '[rules]\nownership-overlap = "warning"\n')
    assert codex(*overlapping)["step"] == "P2"
