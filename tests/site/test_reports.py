import pytest

from rally_lint.ops.documents import read_documents
from rally_lint.ops.project import open_project
from rally_lint.project import parsing
from tests.site.pages import html_of, text_of
from tests.support import APPROVAL, COORD, HANDOFF, THREAD


def test_with_no_channel_it_never_says_clear(ferry):
    ferry.delete(COORD).commit()
    assert ("No channel" in (shown := text_of(ferry, "index.md")), "Clear" in shown) == (True, False)
    ferry.run("coord", "announce")
    assert "Waiting" in text_of(ferry, "index.md")
    ferry.git("rm", "-qr", ".ai/handoffs", ".ai/reports")
    ferry.commit()
    assert "Clear" in text_of(ferry, "index.md")


def test_an_empty_project_is_told_how_to_start(folder):
    assert "How to start" in text_of(folder, "index.md")


def test_faults_are_shown_and_stop_nothing(ferry):
    ferry.write("rally-lint.toml", "profil = 1").write(THREAD, "## Handoff: Faulty\n").write(".ai/reports/a.md", b"\0")
    health = text_of(ferry, "reports/health.md")
    assert all(word in health for word in ("missing-field", "unreadable-file", "Did you mean"))
    assert "missing-field" in text_of(ferry, "reports/threads.md")


@pytest.mark.parametrize(
    ("branch", "at_first", "after_an_edit"),
    [("main", "Approved and merged", "Approved and merged"), ("work", "Approval is current", "Approval is stale")],
)
def test_claims_and_approvals_against_git(repo, branch, at_first, after_an_edit):
    repo.commit()
    repo.git("checkout", "-q", "-B", branch)
    repo.write("a.py", "1").write(THREAD, HANDOFF.replace("Heights are in centimetres", "`a.py`") + APPROVAL).commit()
    assert all(words in text_of(repo, "reports/threads.md") for words in ("matches git", at_first))
    assert after_an_edit in text_of(repo.write("a.py", "2"), "reports/threads.md")
    assert "does not exist" in text_of(repo.edit(THREAD, "`a.py`", "`b.py`"), "reports/threads.md")


def test_each_file_is_parsed_once(ferry, monkeypatch):
    paths, real = [], parsing.parse

    def counting(source, *more):
        paths.append(source.path)
        return real(source, *more)

    monkeypatch.setattr(parsing, "parse", counting)
    documents = read_documents(open_project(ferry.root))
    assert documents.audit.files == documents.report.files
    assert {parsed.source.path for parsed in documents.files} <= set(paths)
    assert len(paths) == len(set(paths))


def test_overlaps_and_unowned_files_are_marked(ferry):
    ferry.write("stray.txt", "").run("coord", "announce", "--owns", "web/board.html", "--tool", "codex")
    assert all(words in text_of(ferry, "reports/ownership.md") for words in ("overlaps web/**", "stray.txt! unowned"))


def test_a_link_to_an_entry_outlasts_archiving(ferry):
    ferry.run("memory", "archive", "--before", "2026-05-01")
    shown = html_of(ferry, "reports/memory.md", source_url="https://example.com/blob/HEAD/")
    assert 'id="2026-04-21-heights-in-centimetres"' in shown
    assert "https://example.com/blob/HEAD/.ai/archive/2026.md#L3" in shown


def test_private_text_is_published_by_option(ferry):
    ferry.run("coord", "send", "codex", "See /home/someone/notes")
    assert "See ~/notes" in text_of(ferry, "index.md", inbox_bodies=True)
    assert "See /home/someone/notes" in text_of(ferry, "index.md", inbox_bodies=True, home_paths=True)


@pytest.mark.parametrize("command", [["build", "--output"], ["export"]])
def test_a_folder_with_other_files_is_never_replaced(ferry, command):
    assert (ferry.run("site", *command, "src").returncode, ferry.git("status", "--porcelain")) == (2, "")
