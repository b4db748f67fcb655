"""Ways in which `next` could say that nothing waits when something does, or the other way round."""

import time

import pytest

from tests.coord.team import OWNER, RUN, USER, VERIFIER, close_as, give
from tests.next.support import (
    THREAD,
    answer,
    hand_off,
    handoff,
    question,
    review,
    shell,
    turns,
    waiting,
    worktree,
)
from tests.next.test_kinds import COMPLETION, FAILURE, REPORT, task
from tests.support import COORD

DAY = 24 * 60 * 60
START = "rally-lint new task-start --to tern --overview 'Draw the map' --exclusive-write 'map/**' --write"
START += " --completion-criteria Drawn"


@pytest.fixture
def commit_at(monkeypatch):
    def commit(repo, days_ago):
        monkeypatch.setenv("GIT_AUTHOR_DATE", f"{int(time.time()) - days_ago * DAY} +0000")
        repo.commit()
        monkeypatch.delenv("GIT_AUTHOR_DATE")

    return commit


def subjects(repo, *who):
    return [item.subject for item in waiting(repo, *who).items]


@pytest.mark.parametrize(("text", "kind"), [(question(to="wren"), "question"), (FAILURE, "failure")])
def test_a_request_that_is_made_again_waits_again(project, text, kind):
    project.write(REPORT, text + answer(author="wren") + text)
    assert [found for found, _ in turns(project)].count(kind) == 1


def test_a_second_answer_with_the_same_words_is_not_read_already(project):
    exchange = question(to="wren") + answer("Which height counts?", "wren")
    project.write(REPORT, exchange)
    shell(project, waiting(project, "codex").items[0].command, "codex")
    project.append(REPORT, exchange)
    assert turns(project, "codex") == [("answer", "Codex")]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_document_keeps_its_time_when_more_is_added_to_its_file(project, commit_at, newline):
    commit_at(project.write(REPORT, (question() + question("Which pier?", task="Piers")).replace("\n", newline)), 5)
    commit_at(project.write(".ai/reports/done.md", COMPLETION), 3)
    project.append(REPORT, question("Which chart?").replace("\n", newline))
    for _ in ("uncommitted", "committed"):
        ages = {item.subject: round((time.time() - item.since) / DAY) for item in waiting(project).items}
        assert ages == {"Which pier?": 5, "Which chart?": 0}
        project.commit()


@pytest.mark.parametrize("earlier", [handoff("Tides") + review("Approved"), COMPLETION])
@pytest.mark.parametrize("path", [THREAD, ".ai/handoffs/old.md"])
def test_earlier_work_of_the_same_name_does_not_meet_a_task(project, commit_at, earlier, path):
    commit_at(project.write(path, earlier), 3)
    project.write(THREAD, (earlier if path == THREAD else "") + task("Codex"))
    assert turns(project) == turns(project) == [("task", "Codex")]


def test_a_result_meets_only_its_own_task(project):
    project.write(THREAD, task("Codex") + task("wren", "Board") + task("lark", "Board") + COMPLETION)
    assert sorted(turns(project)) == [("task", "lark"), ("task", "wren")]
    worktree(project, "board").write(".ai/handoffs/board.md", handoff("Board", "lark"))
    assert turns(project) == [("review", "Claude Code"), ("task", "wren")]


@pytest.mark.parametrize("giving", ["rally-lint new task --agent tern --type Scaffolding 'Draw the map'", START])
def test_a_task_from_another_worktree_is_handed_off_from_the_workers_own(project, giving):
    lead, tern = worktree(project, "lead"), worktree(project, "tern")
    shell(lead, giving, "wren")
    (item,) = waiting(tern, "tern").items
    assert (item.kind, item.subject) == ("task", "Draw the map")
    tern.write("map/draw.py", "scale = 1\n")
    shell(tern, f"{item.command} --to wren", "tern")
    assert "`map/draw.py`" in tern.read(".ai/handoffs/tern.md")
    assert turns(project) == [("review", "wren")]


@pytest.mark.parametrize(
    ("result", "is_met"),
    [
        (COMPLETION, False),
        (COMPLETION.replace("tides.py", "map/draw.py"), True),
        (COMPLETION.replace("Tides", "Draw the map"), True),
        (handoff(author="tern"), True),
        (handoff(author="lark"), False),
    ],
)
def test_a_started_task_is_met_by_its_name_its_agent_or_its_files(project, result, is_met):
    shell(project, START, "wren")
    project.write(THREAD, result)
    assert (("task", "tern") in turns(project)) != is_met


def test_a_started_task_lapses(project, commit_at):
    shell(project, START, "wren")
    commit_at(project, 31)
    assert turns(project) == []


def test_a_handoff_that_names_no_reviewer_waits_on_its_author(project):
    shell(project.write("tides.py", "height = 1\n"), "rally-lint new handoff Tides", "wren")
    (item,) = waiting(project, "wren").items
    assert "{{TO}}" in shell(project, item.command, "wren")


def test_a_new_handoff_that_is_written_over_a_merged_thread_waits(project):
    project.write(THREAD, handoff(path="old.py") + review("Approved")).commit()
    hand_off(project)
    assert turns(project) == [("review", "Claude Code")]


def test_each_blocked_part_is_an_item_whose_command_claims_nothing_and_lifts_no_other(project):
    project.write(COORD, RUN).commit()
    for part in ("P2-security", "P2-docs"):
        give(project, VERIFIER, "VARIANCE", part)
    assert subjects(project, "cursor") == ["VARIANCE on P2 (security): run it", "VARIANCE on P2 (docs): run it"]
    shell(project, waiting(project, "cursor").items[1].command, "cursor")
    assert project.read(COORD).count("**Evidence:** No evidence was given.") == 1
    shell(project, waiting(project, "claude").items[0].command + " --evidence 'It reads well'", "claude")
    assert "**Evidence:** It reads well" in project.read(COORD)
    assert subjects(project) == ["VARIANCE on P2 (security): run it"]


def test_a_step_that_has_passed_does_not_bring_back_its_older_blocks(project):
    project.write(COORD, RUN).commit()
    for word, step in [("VARIANCE", "P2-docs"), ("PASS", "P2"), ("VARIANCE", "P2-security")]:
        give(project, VERIFIER, word, step)
    assert subjects(project) == ["VARIANCE on P2 (security): run it"]


def test_the_user_can_run_the_command_for_a_verdict_of_their_own(project):
    project.write(COORD, RUN).commit()
    give(project, USER, "VARIANCE")
    give(project, OWNER, "RESOLVED")
    shell(project, waiting(project, "user").items[0].command)
    assert turns(project) == []


@pytest.mark.parametrize("has_file", [True, False])
def test_a_verdict_that_only_the_channel_has_waits_on_its_owner(project, has_file):
    project.write(COORD, RUN)
    give(project, VERIFIER, "VARIANCE", "P2-docs")
    project.write(COORD, RUN) if has_file else project.delete(COORD)
    assert (turns(project, "codex"), turns(project, "cursor")) == ([], [("verdict", "Cursor")])
    shell(project, waiting(project, "cursor").items[0].command, "cursor")
    assert turns(project, "cursor") == []


@pytest.mark.parametrize("is_merged", [True, False])
def test_a_closed_run_ends_the_verdict_on_an_older_branch(project, is_merged):
    project.git("switch", "-qc", "board")
    project.write(COORD, RUN)
    give(project, VERIFIER, "VARIANCE")
    project.commit()
    project.git("branch", "older")
    give(project, VERIFIER, "PASS")
    close_as(project, USER)
    project.commit()
    project.git("switch", "-q", "main")
    if is_merged:
        project.git("merge", "-q", "--squash", "board")
        project.commit()
    assert turns(project) == []
