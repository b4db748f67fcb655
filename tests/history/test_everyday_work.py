"""Ordinary work with branches and packages loses nothing, repeats nothing and raises no alarm."""

from rally_lint.ops.memory.merge import merge
from rally_lint.ops.memory.redact import Redaction, redact_everywhere
from rally_lint.ops.memory_copies import keep_copies
from rally_lint.ops.project import open_project
from tests.history.memories import add, restore
from tests.history.test_append_only import OLD
from tests.support import MEMORY


def lost(repo):
    return keep_copies(open_project(repo.root), [MEMORY])[0].lost_entries


def test_an_entry_committed_on_a_new_branch_is_lost_only_when_that_branch_is(repo):
    repo.write(MEMORY, OLD).commit()
    heading = add(repo, "Piers").heading
    repo.git("switch", "-qc", "piers")
    repo.commit()
    repo.git("switch", "-q", "main")
    assert lost(repo) == ()
    repo.git("branch", "-D", "piers")
    assert lost(repo) == (heading,)


def test_another_branch_does_not_excuse_the_loss_of_a_committed_entry(repo):
    heading = add(repo.write(MEMORY, OLD), "Piers").heading
    repo.commit()
    repo.git("branch", "other")
    repo.write(MEMORY, OLD)
    assert lost(repo) == (heading,)


def test_a_redaction_leaves_the_copy_of_another_packages_entry_with_that_heading(repo):
    repo.write(MEMORY, OLD).write(f"web/{MEMORY}", OLD).commit()
    add(repo, "Keys", "Keep them in the vault")
    add(repo, "Keys", "They are under the mat", folder="web")
    redact_everywhere(open_project(repo.root), Redaction("Keys", "It is private"), repo.root / "web")
    repo.git("checkout", MEMORY)
    restore(repo)
    assert "in the vault" in repo.read(MEMORY)


def test_an_entry_that_both_sides_added_and_one_formatted_is_merged_once():
    base = b"# Memory\n\n## Design Decisions\n"
    ours = base + b"\n### 2026-01-02: Piers\n**Decision:** Use *two*\n**Rationale:** Tides\n"
    assert merge(base, ours, ours.replace(b" *two*", b" _two_")).data == ours
