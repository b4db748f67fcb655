import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from rally_lint.disk import cache_file
from rally_lint.lint.uncached import summaries
from rally_lint.ops.check import CheckOptions
from rally_lint.ops.project import open_project
from rally_lint.ops.threads import threads_as_written
from rally_lint.project import clock
from rally_lint.project.working_tree import WorkingTree
from tests.cache.support import RESULTS, edit_unseen, outcome, rules
from tests.support import APPROVAL, HANDOFF, MEMORY, THREAD, Repo

FAULTY = HANDOFF.replace("**From:**", "**Form:**")


@pytest.fixture
def parses(monkeypatch):
    """The paths that runs have parsed."""
    seen, parse = [], summaries.parse_file
    monkeypatch.setattr(
        summaries, "parse_file", lambda self, path, kind=None: seen.append(path) or parse(self, path, kind)
    )
    return seen


def warm(repo, **options):
    # Past a tick of the file system's clock.
    time.sleep(0.3)
    return rules(repo, **options)


def test_only_what_changed_is_parsed_again(ferry, parses):
    assert warm(ferry.write(THREAD, FAULTY)) == ["missing-field"]
    parses.clear()
    assert rules(ferry) == ["missing-field"]
    assert parses == []
    assert rules(ferry.write(THREAD, HANDOFF)) == []
    assert parses == [THREAD]


def test_an_edit_that_keeps_size_and_mtime_is_seen(ferry, monkeypatch):
    assert warm(ferry.write(THREAD, HANDOFF)) == []
    read, reads = WorkingTree.read, []
    monkeypatch.setattr(WorkingTree, "read", lambda self, path: reads.append(path) or read(self, path))
    assert rules(ferry) == []
    assert THREAD not in reads
    edit_unseen(ferry, THREAD, "From", "Form")
    assert rules(ferry) == ["missing-field"]


def test_the_date_counts(repo, monkeypatch):
    repo.write(THREAD, HANDOFF.replace("**To:**", "**Date:** 2026-05-09\n**To:**"))
    for day, found in ((1, ["future-date"]), (9, [])):
        monkeypatch.setattr(clock, "utc_today", lambda day=day: date(2026, 5, day))
        assert warm(repo) == found


def test_a_teams_schema_counts(repo):
    repo.write(THREAD, HANDOFF).write("rally-lint.toml", '[kinds.handoff]\nschema = "team.json"')
    assert warm(repo.write("team.json", '{"required": ["From"]}')) == []
    assert rules(repo.write("team.json", '{"required": ["Cost"]}')) == ["missing-field"]


def test_the_base_counts(ferry):
    ferry.write(MEMORY, "# Agent Memory\n\n## Preferences\n\n- Tea\n")
    assert "memory-rewritten" in warm(ferry)
    ferry.commit()
    assert "memory-rewritten" not in rules(ferry)
    assert "memory-rewritten" in rules(ferry, base="start")


def test_the_other_files_of_a_thread_count(repo):
    repo.write(".ai/handoffs/a/1.md", HANDOFF).write(".ai/handoffs/a/2.md", APPROVAL)
    assert warm(repo) == []
    repo.edit(".ai/handoffs/a/1.md", "Codex", "Claude Code")
    assert rules(repo, ".ai/handoffs/a/2.md") == ["self-review"]


@pytest.mark.parametrize(
    "setting", ['aliases = { Thread = ["Ticket"] }', 'schema = "team.json"'], ids=["configuration", "schema"]
)
def test_a_thread_under_another_label_is_found_with_no_cache_too(repo, setting):
    repo.write("rally-lint.toml", f"[kinds.handoff]\n{setting}")
    repo.write("team.json", '{"properties": {"Thread": {"x-rally-aliases": ["Ticket"]}}}')
    repo.write(".ai/handoffs/1.md", HANDOFF.replace("**From", "**Ticket:** T1\n**From"))
    repo.write(".ai/handoffs/2.md", APPROVAL.replace("Claude Code", "Codex\n**Thread:** T1"))
    assert warm(repo) == rules(repo, ".ai/handoffs/2.md", no_cache=True) == ["self-review"]


def test_another_build_does_not_use_the_results(ferry, parses, monkeypatch):
    warm(ferry)
    monkeypatch.setattr(cache_file, "build_key", lambda _left_out: "another")
    parses.clear()
    rules(ferry)
    assert MEMORY in parses


def test_git_does_not_see_the_cache(ferry):
    assert ferry.run().returncode == 0
    assert (ferry.root / RESULTS).stat().st_mode & 0o777 == 0o600
    assert ferry.git("status", "--porcelain") == ""


@pytest.mark.parametrize("arguments", [["--no-cache"], ["gate", "--no-cache"]])
def test_no_cache_writes_none(ferry, arguments):
    assert "Checked" in ferry.run(*arguments).stdout
    assert not (ferry.root / ".rally-lint-cache").exists()


def test_a_folder_with_no_documents_is_left_as_it_was(folder):
    assert folder.write("README.md", "# Hello\n").run().returncode == 0
    assert folder.run("-", input=HANDOFF).returncode == 0
    assert os.listdir(folder.root) == ["README.md"]


def test_the_cache_does_not_stop_a_project_from_being_zipped(ferry, tmp_path, monkeypatch):
    monkeypatch.setattr(cache_file, "_SETTLING_NS", 10**12)
    assert rules(ferry) == rules(ferry) == []
    assert os.path.exists(shutil.make_archive(str(tmp_path / "all"), "zip", ferry.root))


def flip_a_byte(file):
    data = bytearray(file.read_bytes())
    data[data.index(b"missing-field")] ^= 1
    file.write_bytes(data)


def replace_the_folder(file, make):
    shutil.rmtree(file.parent)
    make(file.parent)


DAMAGE = {
    "empty": lambda file: file.write_bytes(b""),
    "cut short": lambda file: file.write_bytes(file.read_bytes()[:-9]),
    "one byte": flip_a_byte,
    "a folder": lambda file: (file.unlink(), file.mkdir()),
    "a pipe": lambda file: (file.unlink(), os.mkfifo(file)),
    "no marker": lambda file: file.with_name(".gitignore").unlink(),
    "a file for its folder": lambda file: replace_the_folder(file, lambda folder: folder.write_text("mine")),
    "a link for its folder": lambda file: replace_the_folder(file, lambda folder: folder.symlink_to("src")),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_damage_only_costs_time(ferry, name):
    before = ferry.write(THREAD, FAULTY).run()
    DAMAGE[name](ferry.root / RESULTS)
    after = ferry.run()
    assert (after.returncode, after.stdout, after.stderr) == (1, before.stdout, "")
    assert ferry.git("status", "--porcelain", "--ignored", "src") == ""


def test_a_cache_that_cannot_be_written_only_costs_time(ferry, monkeypatch):
    def refuse(*_arguments, **_options):
        raise PermissionError

    assert warm(ferry.write(THREAD, HANDOFF)) == []
    # Permissions would not stop root.
    monkeypatch.setattr(cache_file, "write_atomically", refuse)
    ferry.write(THREAD, FAULTY)
    assert rules(ferry) == rules(ferry) == ["missing-field"]


def test_runs_at_the_same_time_share_it(ferry):
    ferry.write(THREAD, FAULTY)
    ways = [[], ["--ignore", "missing-field"], ["--staged"]] * 3
    with ThreadPoolExecutor(len(ways)) as pool:
        assert [done.returncode for done in pool.map(lambda way: ferry.run(*way), ways)] == [1, 0, 0] * 3
    assert outcome(ferry) == outcome(ferry, no_cache=True)


def test_a_committed_cache_is_neither_trusted_nor_changed(ferry, parses):
    warm(ferry.write(THREAD, FAULTY))
    ferry.git("add", "--force", ".rally-lint-cache")
    ferry.commit()
    # A clone in the very same place, by the same user.
    origin = ferry.root.rename(ferry.root.with_name("origin"))
    Repo(origin).git("clone", "-q", ".", str(ferry.root))
    parses.clear()
    assert rules(ferry) == ["missing-field"]
    assert THREAD in parses
    assert ferry.git("status", "--porcelain") == ""


def test_a_committed_cache_outside_a_sparse_checkout_is_not_written(ferry):
    warm(ferry)
    ferry.git("add", "--force", ".rally-lint-cache")
    ferry.commit()
    ferry.git("sparse-checkout", "set", ".ai")
    rules(ferry)
    assert not (ferry.root / RESULTS).exists()


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_cache_holds_no_documents_text_and_threads_still_have_it(ferry, parses, line_end):
    remark = "The south pier floods at spring tides."
    ferry.write(THREAD, f"{HANDOFF}\n{remark}\n{APPROVAL}".replace("\n", line_end))
    warm(ferry)
    assert remark.encode() not in (ferry.root / RESULTS).read_bytes()
    parses.clear()
    states = threads_as_written(open_project(ferry.root), CheckOptions(use_cache=True)).states
    handoff, review = next(state.turns for state in states if state.last.path == THREAD)
    assert parses == []
    assert handoff.text.startswith("Handoff")
    assert handoff.text.endswith(remark)
    assert review.text == APPROVAL.lstrip("\n# ").rstrip()
