"""Where `next` looks, and which copy of a thread it believes."""

import subprocess
import time

import pytest

from rally_lint.disk import git_process
from tests.hooks.hosts import ask, context
from tests.next.support import (
    THREAD,
    add_on,
    clone,
    hand_off,
    handoff,
    printed,
    question,
    review,
    turns,
    waiting,
    worktree,
)
from tests.support import PROGRAM

REVIEW = [("review", "Claude Code")]


def test_a_branch_is_read_with_no_checkout_and_nothing_is_written(project):
    hand_off(project)
    before = {path: path.stat().st_mtime_ns for path in project.root.rglob("*")}
    found = printed(project, "--as", "claude")
    assert {path: path.stat().st_mtime_ns for path in project.root.rglob("*")} == before
    assert (found["version"], found["agent"], found["not_checked"]) == (1, "claude_code", [])
    (item,) = found["items"]
    expected = {"kind": "review", "for": "Claude Code", "from": "Codex", "subject": "Tide lookup", "branch": "tides"}
    assert item.items() >= (expected | {"path": THREAD, "line": 1}).items()
    assert item["since"].startswith(time.strftime("%Y", time.gmtime()))


def test_an_uncommitted_file_in_another_worktree_counts_and_so_does_its_next_edit(project):
    other = worktree(project, "tides").write(THREAD, handoff())
    assert [item.worktree for item in waiting(project).items] == [str(other.root)]
    other.append(THREAD, review("Needs Revisions"))
    assert turns(project) == [("revise", "Codex")]


def test_documents_that_git_ignores_count(project):
    project.write(".gitignore", ".ai/handoffs/\n").commit()
    worktree(project, "tides").write(THREAD, handoff())
    assert turns(project) == REVIEW


def test_a_folder_outside_git_is_read(folder):
    assert turns(folder.write(THREAD, handoff())) == REVIEW


def test_a_repository_with_no_commit_is_read(repo):
    assert turns(repo.write(THREAD, handoff())) == REVIEW


def test_a_thread_in_several_places_is_one_item_at_its_furthest_state(project, remote):
    hand_off(project)
    project.git("push", "-q", "origin", "tides")
    assert turns(project) == REVIEW
    project.git("branch", "second-look", "tides")
    add_on(project, "second-look", review("Needs Revisions"))
    assert [(item.kind, item.branch) for item in waiting(project).items] == [("revise", "second-look")]


def test_of_two_reviews_of_one_handoff_the_objection_stands(project):
    hand_off(project)
    for branch, status in (("no", "Needs Revisions"), ("yes", "Approved")):
        project.git("branch", branch, "tides")
        add_on(project, branch, review(status))
    assert turns(project) == [("revise", "Codex")]


def test_two_threads_under_one_file_name_are_two_items(project):
    hand_off(project, "one", subject="North pier")
    hand_off(project, "two", subject="South pier")
    assert sorted(item.subject for item in waiting(project).items) == ["North pier", "South pier"]


@pytest.mark.parametrize("way", ["merge", "squash", "rebase"])
@pytest.mark.parametrize("is_thread_removed", [False, True])
def test_a_merged_branch_gives_no_item(project, way, is_thread_removed):
    hand_off(project)
    add_on(project, "tides", review("Approved"))
    project.write("other.py", "x = 1\n").commit()
    assert turns(project) == [("merge", "Codex")]
    if way == "rebase":
        project.git("cherry-pick", "main..tides")
    else:
        project.git("merge", "-q", "--squash" if way == "squash" else "--no-edit", "tides")
    project.commit()
    project.write("tides.py", "height = 99\n")
    if is_thread_removed:
        project.delete(THREAD)
    project.commit()
    assert turns(project) == []
    project.git("switch", "-q", "tides")
    assert turns(project) == []


def test_a_thread_that_the_default_branch_removed_does_not_come_back_from_an_older_branch(project):
    project.write(THREAD, handoff()).commit()
    project.git("branch", "older")
    project.delete(THREAD).commit()
    project.git("switch", "-q", "older")
    assert turns(project) == []


def test_the_default_branch_is_read_when_this_checkout_is_behind(project, remote):
    project.write(".ai/reports/height.md", question(to="wren")).commit()
    project.git("push", "-q", "origin", "main")
    project.git("reset", "-q", "--hard", "HEAD~")
    assert [item.branch for item in waiting(project, "wren").items] == ["origin/main"]


def test_an_idle_branch_is_only_counted(project, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"@{int(time.time()) - 31 * 86400} +0000")
    hand_off(project)
    found = waiting(project)
    assert (found.items, found.idle_branches, found.not_checked) == ((), 1, ("1 branch idle for 30 days",))


def test_only_fetch_reaches_the_remote_and_its_failure_is_said(project, remote, tmp_path):
    other = clone(remote, tmp_path / "other")
    hand_off(project)
    project.git("push", "-q", "origin", "tides")
    assert "Nothing waits on anyone. The last fetch was a moment ago." in other.run("next", "--all").stdout
    assert [item["branch"] for item in printed(other, "--all", "--fetch")["items"]] == ["origin/tides"]
    remote.rename(tmp_path / "gone")
    found = printed(other, "--all", "--fetch")
    assert len(found["items"]) == 1
    assert "since the last fetch" in found["not_checked"][0]


def test_a_clone_of_one_branch_says_that_it_cannot_see_the_others(remote, tmp_path):
    found = waiting(clone(remote, tmp_path / "other", "--single-branch"))
    assert "never fetches" in found.not_checked[0]


def test_what_cannot_be_read_on_a_branch_is_said_and_hides_nothing_else(project):
    hand_off(project)
    project.git("switch", "-q", "tides")
    project.write("rally-lint.toml", "[[[").write(".ai/handoffs/bad.md", b"\0\1\2" * 50).commit()
    project.git("switch", "-q", "main")
    found = waiting(project)
    assert [item.kind for item in found.items] == ["review"]
    assert len(found.not_checked) == 2
    assert all(reason.startswith('in the branch "tides", ') for reason in found.not_checked)


def test_with_no_time_the_branches_are_counted_until_one_call_has_read_them(project):
    hand_off(project)
    assert "1 branch or worktree, for lack of time" in waiting(project, seconds=0).not_checked[0]
    waiting(project)
    assert len(waiting(project, seconds=0).items) == 1


def test_git_is_started_neither_for_each_file_nor_again_for_each_branch(project, monkeypatch):
    started = []
    start = git_process._start
    monkeypatch.setattr(git_process, "_start", lambda *given, **named: started.append(given) or start(*given, **named))

    def processes():
        started.clear()
        waiting(project)
        return len(started)

    def add_branch(name, files):
        project.git("switch", "-q", "-c", name, "main")
        for number in range(files):
            project.write(f".ai/handoffs/{name}-{number}.md", handoff(f"{name} {number}"))
        project.commit()
        project.git("switch", "-q", "main")

    processes()
    add_branch("one", 1)
    for_one_file, repeated = processes(), processes()
    add_branch("many", 20)
    assert (processes(), processes()) == (for_one_file, repeated)


@pytest.mark.parametrize("news", ["branch", "file", "message"])
def test_a_wait_ends_with_the_first_item(project, news):
    other = worktree(project, "other").write(".ai/handoffs/empty.md", "")
    arguments = [PROGRAM, "next", "--as", "claude", "--wait", "--timeout", "25"]
    with subprocess.Popen(arguments, cwd=project.root, stdout=subprocess.PIPE, text=True) as process:
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(1.5)
        if news == "branch":
            hand_off(project)
        elif news == "file":
            other.write(THREAD, handoff())
        else:
            other.run("coord", "send", "claude", "The tide tables have come in today")
        assert "1 item waits on claude_code." in process.communicate(timeout=20)[0]


def test_the_briefing_has_the_items_of_other_branches(project):
    hand_off(project)
    hand_off(project, "board", ".ai/handoffs/board.md", author="Claude Code", to="Codex")
    said = context(ask(project, "SessionStart"))
    assert f'has the commands): review "Tide lookup" in "{THREAD}" on "tides".' in said
    assert 'Reviews awaited: ".ai/handoffs/board.md" on "board" by "Codex".' in said
