import os

import pytest

from rally_lint import RallyError
from tests.support import HANDOFF, MEMORY, THREAD, edited

FAULTY = edited(HANDOFF, "**To:** Claude Code\n", "")


def paths(report):
    return [found.path for found in report.diagnostics]


def test_what_is_found(repo):
    found = [".ai/handoffs/a.md", "notes/ünï code.MD", "pkg/.ai/reports/a.md"]
    skipped = [
        "build/a.md",
        "node_modules/x/.ai/handoffs/a.md",
        "Templates/a.md",
        ".ai/handoffs/_template-x.md",
        "PR_TEMPLATE.md",
        "vendor/a.md",
    ]
    for path in found + skipped:
        repo.write(path, FAULTY)
    repo.write(".gitignore", ".ai/\nbuild/\n").write("rally-lint.toml", 'exclude = ["vendor"]')
    repo.write(".build-loop/coordination/archived/a.md", "").write(".ai/handoffs/README.md", "Hi").write(
        ".ai/reports/a.png", b"\0"
    )
    assert paths(repo.check()) == found


def test_a_skipped_file_that_is_named_is_listed_as_not_checked(repo):
    report = repo.write("templates/a.md", FAULTY).check("templates/a.md")
    assert any("templates/a.md" in gap for gap in report.not_checked)
    assert repo.rules("templates/a.md", kind="handoff") == ["missing-field"]


def test_an_ignored_folder_is_checked_when_named(repo):
    assert repo.write(".gitignore", "build/").write("build/a.md", FAULTY).rules("build") == ["missing-field"]


@pytest.mark.parametrize(("place", "why"), [("folder", "not a git repository"), ("repo", "no commit yet")])
def test_without_history_the_rest_still_runs(request, place, why):
    report = request.getfixturevalue(place).write(THREAD, FAULTY).check(".ai/handoffs")
    assert (paths(report), report.base) == ([THREAD], None)
    assert why in report.not_checked[0]


def test_bad_files_get_one_finding_each_and_the_rest_is_checked(repo, tmp_path):
    (tmp_path / "secret.md").write_text(FAULTY)
    (tmp_path / "elsewhere").mkdir()
    repo.write(".ai/handoffs/binary.md", b"\x89PNG\0\0").write(".ai/handoffs/huge.md", b"a" * (8 * 2**20 + 1)).write(
        THREAD, FAULTY
    )
    handoffs = repo.root / ".ai/handoffs"
    (handoffs / "broken.md").symlink_to("nowhere.md")
    (handoffs / "loop.md").symlink_to("loop.md")
    (handoffs / "out.md").symlink_to(tmp_path / "secret.md")
    (repo.root / ".ai/reports").symlink_to(tmp_path / "elsewhere")
    os.mkfifo(handoffs / "pipe.md")
    said = {found.path.rpartition("/")[2]: found.message for found in repo.check().diagnostics}
    causes = {
        "binary.md": "binary",
        "huge.md": "8 MiB",
        "broken.md": "broken",
        "loop.md": "loops",
        "out.md": "leads out",
    }
    causes |= {"pipe.md": "not a regular file", "reports": "leads out", "work.md": "`To`"}
    assert said.keys() == causes.keys()
    assert all(cause in said[name] for name, cause in causes.items())


def test_an_unreadable_file_that_may_be_ordinary_is_listed_as_not_checked(ferry):
    report = ferry.write("docs/logo.md", b"\0\1").check()
    assert report.diagnostics == ()
    assert "docs/logo.md" in report.not_checked[0]


def test_links_inside_the_repository_are_followed_now_and_in_history(repo):
    repo.write("docs/memory.txt", "- Never guess\n").write("tools/commands/a.md", "")
    (repo.root / ".ai").mkdir()
    (repo.root / MEMORY).symlink_to("../docs/memory.txt")
    (repo.root / ".ai/commands").symlink_to("../tools/commands")
    repo.commit()
    assert repo.write("docs/memory.txt", "- Guess\n").rules() == ["memory-rewritten", "empty-document"]


def test_a_sparse_checkout_has_not_deleted_the_memory(ferry):
    ferry.git("sparse-checkout", "set", "src")
    report = ferry.check()
    assert report.diagnostics == ()
    assert "sparse" in report.not_checked[0]


def test_a_damaged_repository_is_an_error_and_not_a_pass(folder):
    folder.write(".git", "gitdir: /nowhere").write(THREAD, HANDOFF)
    with pytest.raises(RallyError, match="git rev-parse"):
        folder.check()
