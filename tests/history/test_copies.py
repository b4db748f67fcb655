"""The last good copies: what they outlast, and what a redaction takes out of them."""

from datetime import date

import pytest

from rally_lint.ops.memory.archive import archive
from rally_lint.ops.memory.writing import write
from rally_lint.ops.project import open_project
from tests.history.memories import add, redact, restore
from tests.history.test_append_only import OLD
from tests.hooks.hosts import ask_shell
from tests.support import MEMORY, Repo


def wipe(repo):
    repo.git("reset", "-q", "--hard")
    repo.git("clean", "-qfdx")


def holders(folder, text):
    return [file for file in folder.rglob("*") if file.is_file() and text.encode() in file.read_bytes()]


@pytest.mark.parametrize("between", ["status", "branch -m renamed", "switch -c new"])
def test_an_uncommitted_entry_outlasts_a_reset_and_a_clean(repo, between):
    repo.write(MEMORY, OLD).commit()
    add(repo, "Piers")
    added = repo.read(MEMORY)
    repo.git(*between.split())
    wipe(repo)
    restore(repo)
    assert repo.read(MEMORY) == added


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_an_ignored_memory_comes_back_whole_on_any_branch(repo, encoding):
    repo.write(".gitignore", ".ai/\n").commit()
    add(repo.write(MEMORY, (OLD + "- Café\n").replace("\n", "\r\n").encode(encoding)), "Piers")
    saved = (repo.root / MEMORY).read_bytes()
    repo.git("switch", "-qc", "other")
    repo.commit()
    wipe(repo)
    restore(repo)
    assert (repo.root / MEMORY).read_bytes().decode(encoding).split() == saved.decode(encoding).split()


def test_an_uncommitted_archive_comes_back_with_no_entry_twice(repo):
    repo.write(MEMORY, OLD).commit()
    add(repo, "Piers")
    write(open_project(repo.root), lambda project: archive(project, date(2999, 1, 1), repo.root))
    repo.git("clean", "-qfdx")
    restore(repo)
    text = "".join(file.read_text() for file in (repo.root / ".ai").rglob("*.md"))
    assert (text.count("Use Piers"), text.count("in metres"), repo.rules()) == (1, 1, [])


def test_a_copy_follows_its_folder(repo):
    add(repo.write(f"old/{MEMORY}", OLD).write("old/a", ""), "Piers", folder="old")
    (repo.root / "old").rename(repo.root / "new")
    repo.write(f"new/{MEMORY}", OLD)
    for _ in range(2):
        restore(repo)
        assert ("Use Piers" in repo.read(f"new/{MEMORY}"), (repo.root / "old").exists()) == (True, False)


def test_the_state_folder_stands_in_where_git_s_cannot_be_written(repo):
    repo.write(MEMORY, OLD).commit()
    repo.write(".git/rally-lint", "not a folder")
    add(repo, "Piers")
    repo.delete(".git/rally-lint").git("reset", "-q", "--hard")
    restore(repo)
    assert ("Use Piers" in repo.read(MEMORY), holders(repo.root / ".rally-lint", "Use Piers")) == (True, [])


@pytest.mark.parametrize("secret", [None, "code 4711"])
def test_a_redaction_reaches_all_that_is_stored(repo, secret):
    repo.write(MEMORY, OLD).commit()
    ask_shell(repo, "rally-lint memory add Gate --decision 'Type code 4711' --rationale 'Gate won'")
    add(repo, "Gate", "Type code 4711")
    repo.git("worktree", "add", "-q", "../second")
    second = Repo(repo.root.parent / "second").write(MEMORY, repo.read(MEMORY))
    add(second, "Buoys")
    second.git("checkout", "-q", ".")
    repo.git("switch", "-qc", "work")
    restore(repo.edit(MEMORY, "heights down", "heights up").edit(MEMORY, "code 4711", "code\n4711"))
    assert len(holders(repo.root, "4711")) >= 5
    redact(repo, "Gate", secret)
    assert holders(repo.root.parent, "4711") == []
    restore(second)
    assert "Use Buoys" in second.read(MEMORY)


def test_what_only_a_copy_has_can_be_redacted(repo):
    add(repo.write(MEMORY, OLD), "Gate", "Type code 4711")
    redact(repo.write(MEMORY, OLD), "Gate")
    assert holders(repo.root, "4711") == []


def test_other_entries_with_the_secret_are_named(repo):
    add(repo, "Gate", "Type 4711")
    add(repo, "Shed", "Also 4711")
    assert "Shed" in redact(repo, "Gate", "4711").notes[0]
