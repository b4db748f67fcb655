"""One project, read from the working folder, the index, a commit or unsaved text; and its broken parts."""

import pytest

from rally_lint import RallyError
from rally_lint.ops.check import CheckOptions, check, check_draft
from rally_lint.ops.project import open_project
from rally_lint.results import Part
from tests.support import APPROVAL, HANDOFF, MEMORY, THREAD, edited

NO_SENDER = edited(HANDOFF, "**From:** Codex\n", "")


def rules(report):
    return [found.rule for found in report.diagnostics]


def test_each_tree_has_its_own_text(repo):
    first = repo.write(THREAD, "committed").commit()
    repo.write(THREAD, "staged").git("add", "-A")
    repo.write(THREAD, "saved")
    versions = [{"commit": first}, {"staged": True}, {}, {"unsaved": {THREAD: b"typed"}}]
    trees = [open_project(repo.root, **version).tree for version in versions]
    assert [tree.read(THREAD) for tree in trees] == [b"committed", b"staged", b"saved", b"typed"]
    ids = [
        repo.git("rev-parse", f"HEAD:{THREAD}"),
        repo.git("rev-parse", f":{THREAD}"),
        repo.git("hash-object", THREAD),
    ]
    assert [tree.blob_id(THREAD) for tree in trees[:3]] == ids


def test_another_branch_is_checked_with_no_checkout(repo):
    repo.commit()
    repo.git("switch", "-qc", "work")
    repo.write("notes/handoffs/work.md", NO_SENDER)
    (repo.root / ".ai").symlink_to("notes")
    repo.write("rally-lint.toml", 'exclude = ["notes"]').commit()
    repo.git("switch", "-q", "main")
    found = check(open_project(repo.root, commit="work")).diagnostics
    assert [(one.path, one.rule) for one in found] == [(THREAD, "missing-field")]


@pytest.mark.parametrize(
    ("part", "files", "base"),
    [
        (Part.CONFIGURATION, {"rally-lint.toml": "<<<<<<<"}, None),
        (Part.BASELINE, {"rally-lint-baseline.json": "<<<<<<<"}, None),
        (Part.BASE, {}, "no-such-branch"),
    ],
)
def test_only_the_broken_part_is_replaced(ferry, part, files, base):
    ferry.delete(MEMORY)
    for path, text in files.items():
        ferry.write(path, text)
    (problem,) = open_project(ferry.root, base=base).problems
    assert problem.part is part
    with pytest.raises(RallyError) as refusal:
        check(open_project(ferry.root, base=base))
    assert str(refusal.value) == problem.message
    report = check(open_project(ferry.root, base=base), (), CheckOptions(despite_problems=True))
    assert "memory-rewritten" in rules(report)
    assert problem.not_checked in report.not_checked


def test_a_draft_is_told_only_what_it_adds(repo):
    project = open_project(repo.write(THREAD, NO_SENDER).root)
    assert rules(check_draft(project, THREAD, NO_SENDER + APPROVAL)) == []
    assert rules(check_draft(project, THREAD, NO_SENDER + edited(APPROVAL, "Approved", "Maybe"))) == ["invalid-value"]
    assert repo.read(THREAD) == NO_SENDER


@pytest.mark.parametrize("ignored", ["notes/", "KNOWN.md"])
def test_a_configured_file_is_read_although_git_ignores_it(repo, ignored):
    repo.write("rally-lint.toml", '[kinds.memory]\npaths = ["notes/KNOWN.md"]').write(".gitignore", ignored).commit()
    repo.write("notes/KNOWN.md", "# Memory\n\n```\nopen\n").write("notes/other.txt", "")
    report = repo.check()
    assert rules(report) == ["unclosed-fence"]
    assert "the history of notes/KNOWN.md (git ignores it)" in report.not_checked


def test_an_empty_git_folder_is_no_root(repo):
    (repo.root / "src" / ".git").mkdir(parents=True)
    assert open_project(repo.root / "src").root == repo.root
