"""A run repeats the last one's output only while nothing that it looked at has changed."""

import time
from datetime import date

import pytest

from rally_lint.cli import app
from rally_lint.lint import checking as file_checking
from rally_lint.lint import workers
from rally_lint.ops import check as checking
from rally_lint.project import clock
from tests.cache.support import edit_unseen, printed
from tests.support import HANDOFF, MEMORY, THREAD

FAULTY = HANDOFF.replace("From", "Form")
CLAIM = HANDOFF.replace("Heights are in centimetres", "`out/tides.py`")


@pytest.fixture
def runs(monkeypatch):
    """One item for each run that really checked."""
    seen, check = [], checking.check
    monkeypatch.setattr(checking, "check", lambda *given, **named: seen.append(1) or check(*given, **named))
    return seen


def settle(repo, runs):
    """Until the output is repeated."""
    for _ in range(20):
        time.sleep(0.05)
        runs.clear()
        answer = printed(repo)
        if not runs:
            return answer
    pytest.fail("No run was repeated.")


CHANGES = {
    "an edit that keeps size and mtime": lambda repo: edit_unseen(repo, THREAD, "From", "Form"),
    "a deleted file": lambda repo: repo.delete(MEMORY),
    "a new file": lambda repo: repo.write("notes/a.md", FAULTY.replace("Form", "Date")),
    "a new file in an ignored folder": lambda repo: repo.write(".ai/ignored/deep/.ai/handoffs/a.md", FAULTY),
    "a new ignored configuration": lambda repo: repo.write("rally-lint.toml", 'exclude = [".ai/reports"]'),
    "a baseline": lambda repo: repo.write("rally-lint-baseline.json", "{}"),
    "git's own list of what to ignore": lambda repo: repo.write(".git/info/exclude", "notes/"),
    "a commit": lambda repo: repo.commit(),
    "another default branch": lambda repo: repo.git("update-ref", "refs/remotes/origin/main", "start"),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_is_seen(ferry, runs, name):
    ferry.write(".gitignore", "ignored/\n/rally-lint*\n").write(THREAD, HANDOFF).commit()
    ferry.write(".ai/ignored/deep/a.txt", "").write("notes/b.md", HANDOFF)
    before = settle(ferry, runs)
    assert before == printed(ferry, "--no-cache")
    CHANGES[name](ferry)
    assert printed(ferry) == printed(ferry, "--no-cache") != before


def test_a_claimed_path_that_comes_to_be_is_seen(ferry, runs):
    assert "missing-file" in settle(ferry.write(THREAD, CLAIM), runs)[1]
    ferry.write(".git/info/exclude", "").write("out/tides.py", "")
    assert "missing-file" not in printed(ferry)[1]


def test_a_branch_with_a_new_claim_is_repeated_until_a_claimed_file_changes(ferry, runs):
    ferry.git("switch", "-qc", "work")
    ferry.write(THREAD, HANDOFF.replace("Heights are in centimetres", "`src/tides.py`\n- `src/new.py`"))
    assert "unchanged-file" in settle(ferry.write("src/new.py", ""), runs)[1]
    ferry.append("src/tides.py", "# centimetres\n")
    assert "unchanged-file" not in settle(ferry, runs)[1]
    assert "missing-file" in printed(ferry.delete("src/new.py"))[1]


def test_any_option_that_only_prints_is_repeated(ferry, runs):
    settle(ferry, runs)
    for expected in ([1], []):
        runs.clear()
        assert printed(ferry, "--format=json", "--base", "start")[0] == 0
        assert runs == expected


def test_the_date_and_the_options_count(ferry, runs, monkeypatch):
    assert settle(ferry, runs)[0] == 0
    assert printed(ferry, "--format", "json")[1].startswith("{")
    settle(ferry, runs)
    monkeypatch.setattr(clock, "utc_today", lambda: date(2020, 1, 1))
    assert (printed(ferry)[0], printed(ferry, "--strict")[0], "future-date" in printed(ferry)[1]) == (0, 1, True)


def test_files_that_only_a_worker_read_count(ferry, runs, monkeypatch):
    monkeypatch.setattr(file_checking, "WORTH_WORKERS", 2)
    monkeypatch.setattr(workers, "available", lambda: 2)
    settle(ferry.write(THREAD, HANDOFF), runs)
    for name in ("results", "last-run"):
        ferry.write(f".rally-lint-cache/{name}", "")
    assert printed(ferry)[0] == 0
    edit_unseen(ferry, THREAD, "From", "Form")
    assert printed(ferry)[0] == 1


def test_a_run_that_no_longer_holds_is_removed(ferry, runs):
    settle(ferry.write(THREAD, FAULTY), runs)
    (ferry.root / ".ai/link.md").symlink_to("SYSTEM.md")
    printed(ferry)
    assert not (ferry.root / ".rally-lint-cache/last-run").exists()


def test_one_that_was_committed_is_not_changed(ferry, runs):
    settle(ferry, runs)
    ferry.git("add", "--force", ".rally-lint-cache/last-run")
    ferry.commit()
    assert (printed(ferry)[0], ferry.git("status", "--porcelain")) == (0, "")


def test_a_claimed_path_that_no_system_allows(ferry):
    ferry.write(THREAD, '---\nFrom: Codex\nTo: Cursor\nChanges Made: ["`src/a\\0b.py`"]\n---\n## Handoff: Tides\n')
    assert printed(ferry) == printed(ferry, "--no-cache")


def test_a_named_project_needs_no_current_folder(ferry, tmp_path, monkeypatch):
    (gone := tmp_path / "gone").mkdir()
    monkeypatch.chdir(gone)
    gone.rmdir()
    assert app.run([str(ferry.root)]) == 0


def test_an_edit_behind_a_link_is_seen(ferry):
    ferry.write("target", HANDOFF)
    (ferry.root / THREAD).symlink_to("../../target")
    for _ in range(3):
        time.sleep(0.05)
        assert printed(ferry)[0] == 0
    edit_unseen(ferry, "target", "From", "Form")
    assert printed(ferry)[0] == 1
