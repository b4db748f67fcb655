"""Losses that git's own operations hide, and redactions that they undo."""

import pytest

from tests.history.memories import add, follow, redact, restore
from tests.history.test_append_only import FIRST, OLD
from tests.support import MEMORY

LOST = ["memory-rewritten"]
ARCHIVE = ".ai/archive/2026.md"


@pytest.fixture
def diverged(repo, monkeypatch):
    """On `work`, which has added Piers, while main has added Buoys."""
    monkeypatch.setenv("GIT_EDITOR", "true")
    repo.write(MEMORY, OLD).commit()
    repo.git("branch", "work")
    for branch, title in (("main", "Buoys"), ("work", "Piers")):
        repo.git("switch", "-q", branch)
        add(repo, title)
        repo.write(f"{title}.py", "pass\n").commit()
    return repo


def resolve(repo, text):
    repo.write(MEMORY, text).git("add", "-A")


def staged_rules(repo):
    return [found["rule"] for found in repo.json("check", "--staged")["findings"]]


def both_sides(repo):
    return "".join(line for line in repo.read(MEMORY).splitlines(True) if line[:7] not in ("<" * 7, "=" * 7, ">" * 7))


def test_an_entry_lost_in_a_rebase_is_reported_and_restored(diverged):
    diverged.git("rebase", "main", check=False)
    resolve(diverged, diverged.git("show", f"main:{MEMORY}") + "\n")
    assert staged_rules(diverged) == LOST
    diverged.git("rebase", "--continue")
    diverged.git("branch", "-m", "renamed")
    diverged.commit()
    [found] = diverged.check().diagnostics
    follow(diverged, found.help)
    assert ("Use Piers" in diverged.read(MEMORY), diverged.rules()) == (True, [])


def test_a_redaction_accepts_a_loss_in_a_rebase(diverged):
    diverged.git("rebase", "-X", "ours", "main")
    assert diverged.rules() == LOST
    redact(diverged, "Piers")
    restore(diverged)
    assert ("Use Piers" in diverged.read(MEMORY), diverged.rules()) == (False, ["amendment"])


@pytest.mark.parametrize("edit", [("", ""), ("Use Piers", "Use two Piers"), (": Piers", ": Both Piers")])
def test_a_rebase_may_keep_or_edit_the_entry(diverged, edit):
    diverged.git("rebase", "main", check=False)
    resolve(diverged, both_sides(diverged).replace(*edit))
    diverged.git("rebase", "--continue")
    assert diverged.rules() == []


def test_a_rebase_is_forgotten_once_its_result_is_in_the_base(diverged):
    diverged.git("rebase", "-X", "ours", "main")
    diverged.git("branch", "-f", "main", "work")
    diverged.commit()
    assert diverged.rules() == []


def test_moving_off_another_branch_loses_nothing(diverged):
    diverged.git("switch", "-qc", "stacked")
    diverged.write("more.py", "pass\n").commit()
    diverged.git("rebase", "--onto", "main", "work")
    assert ("Piers" in diverged.read(MEMORY), diverged.rules()) == (False, [])


def test_a_squash_hides_no_loss_but_a_reset_gives_the_work_up(diverged):
    diverged.write(MEMORY, OLD).commit()
    diverged.git("reset", "--soft", "HEAD~2")
    diverged.commit()
    assert diverged.rules() == LOST
    diverged.git("reset", "--hard", "main")
    assert diverged.rules() == []


def test_an_entry_lost_in_a_squash_merge_is_reported(diverged):
    diverged.git("switch", "-q", "main")
    diverged.git("merge", "--squash", "-X", "ours", "work")
    assert staged_rules(diverged) == LOST
    diverged.git("commit", "--no-edit")
    assert diverged.rules() == LOST


def test_an_ignored_archive_keeps_nothing(repo):
    repo.write(MEMORY, OLD).write(".gitignore", "archive/\n").commit()
    assert repo.write(ARCHIVE, FIRST).edit(MEMORY, FIRST, "").rules() == LOST


def test_an_old_redaction_permits_no_new_loss(repo):
    repo.write(MEMORY, OLD).commit()
    redact(repo, "Things to Avoid", "Local")
    repo.commit()
    repo.git("switch", "-qc", "work")
    repo.edit(MEMORY, "- Guessing\n", "- Guessing\n- Floats\n").commit()
    repo.edit(MEMORY, "- Floats\n", "").commit()
    assert repo.rules() == LOST


def test_a_redaction_that_is_merged_in_later_permits_the_loss(diverged):
    diverged.git("switch", "-q", "main")
    diverged.git("merge", "--squash", "-X", "theirs", "work")
    diverged.commit()
    redact(diverged, "Piers")
    diverged.commit()
    diverged.git("switch", "-q", "work")
    diverged.git("merge", "--no-commit", "main", check=False)
    resolve(diverged, diverged.git("show", f"main:{MEMORY}") + "\n")
    diverged.append(MEMORY, "- Tabs\n").commit()
    assert diverged.rules() == []


@pytest.mark.parametrize("redacting", ["main", "work"])
@pytest.mark.parametrize("secret", [None, "The charts"])
def test_a_merge_that_brings_redacted_text_back_is_reported(repo, redacting, secret):
    repo.write(MEMORY, OLD).commit()
    repo.git("branch", "work")
    repo.git("switch", "-q", "work" if redacting == "main" else "main")
    repo.write(ARCHIVE, FIRST).edit(MEMORY, FIRST, "").commit()
    repo.git("switch", "-q", redacting)
    redact(repo, "Metres", secret)
    redacted = repo.read(MEMORY)
    repo.commit()
    repo.git("switch", "-q", "work")
    repo.git("merge", "--no-commit", "main", check=False)
    repo.write(MEMORY, redacted).commit()
    [found] = [one for one in repo.check().diagnostics if one.severity == "error"]
    assert found.rule == "redaction-undone"
    if secret is None:
        follow(repo, found.help)
        assert ("The charts" in repo.read(ARCHIVE), repo.check().errors) == (False, 0)


def test_a_title_may_be_used_again_after_its_redaction(repo):
    add(repo, "Gate", "The code is 4711")
    redact(repo, "Gate")
    repo.commit()
    assert add(repo, "Gate", "Ask for the code").heading.endswith("Gate (2)")
    assert repo.rules() == []
