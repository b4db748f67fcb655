import os

import pytest

from tests.support import HANDOFF


@pytest.mark.parametrize("entry", [".", "", "tools"])
def test_a_git_in_the_project_is_never_run(repo, entry):
    repo.write(".ai/handoffs/a.md", HANDOFF).commit()
    for path in ("git", "tools/git"):
        repo.write(path, f"#!/bin/sh\ntouch '{repo.root}/ran'\n")
        (repo.root / path).chmod(0o755)
    done = repo.run("check", env={"PATH": f"{entry}:{os.environ['PATH']}"})
    assert (done.returncode, (repo.root / "ran").exists()) == (0, False)
    assert "`git` could not be run" in repo.run("check", "--no-cache", env={"PATH": f"{entry}:"}).stderr
    assert not (repo.root / "ran").exists()


@pytest.mark.parametrize(
    ("pattern", "count"),
    [
        (".ai/handoffs/*.md", 3),
        (".ai/handoffs/?.md", 2),
        ("**/a.md", 2),
        (".ai/handoffs/[id]/*", 1),
        (".ai/handoffs/b?.md", 1),
    ],
)
def test_a_wildcard_that_the_shell_passed_on_is_expanded(repo, pattern, count):
    for name in ("a.md", "b.md", "b?.md", "[id]/a.md"):
        repo.write(f".ai/handoffs/{name}", HANDOFF)
    assert repo.write(".git/a.md", HANDOFF).json("check", pattern)["summary"]["files"] == count


def test_a_wildcard_that_matches_nothing_is_an_error(repo):
    done = repo.run("check", "*.md")
    assert (done.returncode, "*.md does not exist" in done.stderr) == (2, True)


def test_a_kind_is_drafted_from_a_wildcard(repo):
    repo.write("notes/a.md", "# A\n\n**Tide:** high\n").write("notes/b.md", "# B\n\n**Tide:** low\n")
    drafted = repo.run("schema", "infer", "notes/*.md").stdout
    assert drafted == repo.run("schema", "infer", "notes/a.md", "notes/b.md").stdout
    assert '"Tide"' in drafted
    assert "does not exist" in repo.run("schema", "infer", "notes/*.txt").stderr


def test_a_glob_that_is_owned_stays_a_glob(repo):
    repo.write("src/a.py", "").run("coord", "announce", "--owns", "src/*", "--tool", "codex")
    assert "warn" in repo.run("coord", "status", "--files-in-flight", "src/new.py", "--tool", "wren").stdout.lower()
