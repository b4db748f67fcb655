"""The audit covers every protected file, and its advice is safe to follow."""

import pytest

from tests.history.memories import add, audit, follow, redact
from tests.history.test_append_only import FIRST, OLD, SECOND
from tests.support import COORD, MEMORY, SYSTEM


def settle(repo):
    """Follows the advice, which must leave nothing to report or advise."""
    losses = audit(repo).losses
    assert audit(repo).missing
    for remedy in dict.fromkeys(loss.remedy for loss in losses if not loss.is_back):
        follow(repo, remedy)
    assert [found.message for found in repo.check().diagnostics if found.severity != "info"] == []
    repo.commit()
    assert (audit(repo).missing, len(audit(repo).losses)) == (0, len(losses))


@pytest.mark.parametrize(
    ("old", "new"),
    [(FIRST, ""), (FIRST + SECOND, ""), ("- Local time\n- Guessing\n", ""), ("them\n**Pattern:** none", "them")],
)
def test_what_was_removed_comes_back_where_it_was(repo, old, new):
    repo.write(MEMORY, OLD).commit()
    repo.edit(MEMORY, old, new).commit()
    settle(repo)
    assert repo.read(MEMORY).split() == OLD.split()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("heights down", "heights up"),
        ("It errs on the safe side", "Nobody knows"),
        ("- Local time", "- Local time zones"),
        ("05: Rounding", "05: Flooring"),
        ("- Guessing", "<!-- - Guessing -->"),
    ],
)
def test_a_rewording_stands_and_the_old_words_are_kept(repo, old, new):
    repo.write(MEMORY, OLD).commit()
    repo.edit(MEMORY, old, new).commit()
    settle(repo)
    assert (new in repo.read(MEMORY), old.strip("- ") in repo.read(MEMORY).replace(new, "")) == (True, True)


def test_a_finding_s_advice_passes_after_the_rewording_is_in_the_base(repo):
    start = repo.write(MEMORY, OLD).commit()
    repo.edit(MEMORY, "heights down", "heights up").commit()
    follow(repo, repo.check(base=start).diagnostics[0].help)
    assert ("heights down" in repo.read(MEMORY), repo.check().errors, repo.check(base=start).errors) == (True, 0, 0)
    repo.commit()
    assert audit(repo).missing == 0


def test_a_partial_return_is_still_missing(repo):
    repo.write(MEMORY, OLD).commit()
    repo.edit(MEMORY, "- Local time\n- Guessing\n", "").commit()
    repo.edit(MEMORY, "Avoid\n", "Avoid\n\n- Local time\n").commit()
    settle(repo)
    assert (repo.read(MEMORY).count("Local time"), repo.read(MEMORY).count("Guessing")) == (1, 1)


@pytest.mark.parametrize("merged", [False, True])
def test_a_branch_may_edit_its_own_entry_but_not_lose_it(repo, merged):
    repo.write(MEMORY, OLD).commit()
    repo.git("switch", "-qc", "work")
    add(repo, "Piers", "Wait 30 seconds")
    kept = repo.read(MEMORY).replace("30", "90")
    add(repo, "Buoys")
    repo.commit()
    repo.edit(MEMORY, "30", "90").commit()
    repo.write(MEMORY, kept).commit()
    if merged:
        repo.git("switch", "-q", "main")
        repo.git("merge", "--no-ff", "-m", "merge", "work")
    assert [loss.heading[12:] for loss in audit(repo).losses] == ["Buoys"]
    settle(repo)
    assert "Wait 90" in repo.read(MEMORY)


def test_every_protected_file_is_audited(ferry):
    ferry.write("rally-lint.toml", 'append-only = ["LOG.md"]').write("LOG.md", "- One\n- Two\n").commit()
    run = ferry.read(COORD)
    ferry.write("LOG.md", "- Two\n").write(COORD, run[: run.rindex("\n### 2026")]).edit(
        SYSTEM, "50 cm", "5 cm"
    ).commit()
    assert {loss.path for loss in audit(ferry).losses} == {"LOG.md", COORD, SYSTEM}
    assert [loss.path for loss in audit(ferry, ferry.root / "LOG.md").losses] == ["LOG.md"]
    settle(ferry)
    assert (ferry.read(COORD), ferry.read("LOG.md").split()) == (run, ["-", "One", "-", "Two"])


def test_an_amended_change_and_a_closed_run_are_no_losses(ferry):
    add(ferry, "Clearance", amends=".")
    ferry.commit()
    ferry.edit(SYSTEM, "50 cm", "60 cm").write(COORD.replace("tides", "archived/tides"), ferry.read(COORD))
    ferry.delete(COORD).commit()
    assert audit(ferry).missing == 0
    ferry.edit(SYSTEM, "60 cm", "70 cm").commit()
    assert audit(ferry).missing == 1


def test_a_loss_is_followed_through_a_rename_of_the_folder(repo):
    repo.write(f"old/{MEMORY}", OLD).commit()
    repo.edit(f"old/{MEMORY}", FIRST, "").commit()
    repo.git("mv", "old", "new")
    repo.commit()
    assert [loss.path for loss in audit(repo).losses] == [f"new/{MEMORY}"]
    settle(repo)
    assert (repo.read(f"new/{MEMORY}"), (repo.root / "old").exists()) == (OLD, False)


def test_only_a_later_redaction_settles_a_loss(repo):
    repo.write(MEMORY, OLD).commit()
    redact(repo, "Rounding", "safe")
    repo.commit()
    repo.edit(MEMORY, SECOND.replace("safe", "(redacted)"), "").commit()
    assert audit(repo).missing == 1
    redact(repo, "2026-05-05: Rounding")
    assert audit(repo).missing == 0


def test_an_ignored_memory_is_named(repo):
    repo.write(".gitignore", ".ai/\n").write(MEMORY, OLD).commit()
    assert audit(repo).other_files == (MEMORY,)
