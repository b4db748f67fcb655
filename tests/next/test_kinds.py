"""Whom each kind of item waits on, and until when."""

import pytest

from rally_lint.ops.channel import identify, open_channel
from tests.next.support import (
    THREAD,
    add_on,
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
from tests.support import rules_in

REPORT = ".ai/reports/tides.md"
FAILURE = (
    "## Failure Report\n\n**Task:** Tides\n**Status:** Blocked\n\n### Problem\n\nNo table.\n\n"
    "### What Was Tried\n\n- The archive\n\n### Help Needed\n\nThe table.\n\n"
)
COMPLETION = (
    "## Task Completion Report\n\n**Task:** Tides\n**Status:** Complete\n\n"
    "### Changed Files\n\n- `tides.py`\n\n### Test Results\n\n- All pass\n\n"
)


def task(agent, subject="Tides"):
    return f"## Task for {agent}: {subject}\n\n**Type:** Scaffolding\n\nLook the tides up.\n\n"


def test_a_thread_passes_from_hand_to_hand(project):
    hand_off(project)
    assert (turns(project, "claude"), turns(project, "codex")) == ([("review", "Claude Code")], [])
    add_on(project, "tides", review("Needs Revisions"))
    assert (turns(project, "claude"), turns(project, "codex")) == ([], [("revise", "Codex")])
    add_on(project, "tides", handoff())
    assert turns(project) == [("review", "Claude Code")]
    add_on(project, "tides", review("Approved", "wren"))
    assert turns(project) == [("merge", "Codex")]
    add_on(project, "tides", "height = 7\n", "tides.py")
    assert turns(project) == [("review", "wren")]
    add_on(project, "tides", review("Rejected", "wren"))
    assert turns(project) == []


def test_an_authors_own_approval_leaves_the_review_waiting(project):
    hand_off(project)
    add_on(project, "tides", review("Approved", "Codex"))
    assert turns(project) == [("review", "Claude Code")]


def test_what_is_addressed_to_a_tool_is_for_all_its_agents_but_the_author(project):
    hand_off(project, author="wren", to="Claude Code")
    assert turns(project, "wren", "claude_code") == []
    assert turns(project, "lark", "claude_code") == turns(project, None, "claude") == [("review", "Claude Code")]
    assert len(waiting(project, "lark", "codex").for_others) == 1


def test_a_task_waits_until_its_agent_hands_off_or_reports(project):
    project.write(THREAD, task("Codex") + task("wren", "Board"))
    assert sorted(turns(project)) == [("task", "Codex"), ("task", "wren")]
    project.append(THREAD, handoff(author="wren"))
    assert turns(project) == [("review", "Claude Code"), ("task", "Codex")]
    project.write(REPORT, COMPLETION)
    assert turns(project) == [("review", "Claude Code")]


@pytest.mark.parametrize(("text", "kind"), [(question(), "question"), (FAILURE, "failure")])
def test_a_request_with_no_addressee_waits_on_the_lead_until_its_task_is_complete(project, text, kind):
    project.write(REPORT, text)
    assert (turns(project, "rally"), turns(project, "wren")) == ([(kind, "rally")], [])
    shell(project, "rally-lint coord lead claim", "wren")
    assert turns(project, "wren") == [(kind, "wren")]
    worktree(project, "other").write(".ai/reports/done.md", COMPLETION)
    assert turns(project) == []


def test_an_answer_waits_on_who_asked_until_it_is_read(project):
    project.write(REPORT, question(to="wren")).commit()
    assert turns(project) == [("question", "wren")]
    project.git("branch", "reply")
    add_on(project, "reply", answer(author="wren"), REPORT)
    (item,) = waiting(project, "codex").items
    assert (item.kind, item.sender, item.branch) == ("answer", "wren", "reply")
    shell(project, item.command, "lark")
    assert turns(project, "codex") == [("answer", "Codex")]
    assert "> The lower one." in shell(project, item.command, "codex")
    project.git("merge", "-q", "reply")
    assert turns(project) == []


def test_an_answer_closes_only_the_question_that_it_names(project):
    project.write(REPORT, question("Which height?") + question("Which pier?") + answer("Which height?"))
    assert [(item.kind, item.subject) for item in waiting(project).items] == [
        ("question", "Which pier?"),
        ("answer", "Which height?"),
    ]
    project.write(".ai/reports/reply.md", answer("Which pier?"))
    assert [kind for kind, _ in turns(project)] == ["answer", "answer"]


def test_an_answer_with_a_blank_answers_nothing(project):
    project.write(REPORT, question(to="wren") + answer(text="{{ANSWER}}"))
    assert turns(project) == [("question", "wren")]


def test_an_answer_needs_its_sender_and_some_text():
    assert rules_in(question() + answer()) == rules_in(answer("Tides")) == []
    assert rules_in("## Answer: Tides\n\nThe lower one.\n") == ["missing-field"]
    assert rules_in("## Answer\n\n**From:** Codex\n") != []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("docs/faq.md", "# FAQ\n\n## Question\n\nWhy?\n\n## Answer\n\nBecause.\n"),
        ("docs/mail.md", "# Mail\n\n## Answer: your order\n\n**From:** {{SHOP}}\n"),
        (THREAD, handoff() + "### Answer: why it rounds down\n\nIt is safer.\n"),
        (THREAD, handoff() + "## Answer\n\nIt is safer.\n"),
    ],
)
def test_an_ordinary_answer_heading_is_left_alone(path, text):
    assert rules_in(text, path) == []


def test_an_escalation_comes_first_and_a_message_last_and_their_commands_end_them(project):
    hand_off(project)
    channel = open_channel(project.root)
    codex = identify(project.root, channel, tool="codex")
    channel.send(codex, "claude_code", "The tables came.", "The tide tables have come in")
    channel.post(codex, "escalation", {"reason": "Which pier?"})
    escalation, _, message = waiting(project, "claude").items
    assert (escalation.kind, escalation.path, message.kind, message.branch) == ("escalation", None, "message", None)
    assert turns(project, "codex") == [("escalation", "everyone")]
    assert ("message", "claude_code") in turns(project)
    shell(project, f"{escalation.command} && {message.command}", "claude")
    assert turns(project) == [("review", "Claude Code")]


@pytest.mark.parametrize("word", ["VARIANCE", "BLOCKED"])
def test_a_verdict_waits_on_the_owner_and_then_on_the_verifier(project, word):
    packet = "--owns tides.py --does-not-own web --interface-contract 'height()' --integration-checkpoint Tests"
    shell(project, "rally-lint coord init tides 'Look tides up'", "wren")
    shell(project, f"rally-lint coord piece P1 Lookup {packet} --criteria 'It rounds down'", "wren")
    shell(
        project, f"rally-lint coord verdict P1 {word} --evidence 'It rounds up' --requested-action 'Round down'", "lark"
    )
    (item,) = waiting(project, "wren").items
    assert (item.kind, turns(project, "lark")) == ("verdict", [])
    shell(project, item.command, "wren")
    if word == "BLOCKED":
        assert turns(project) == [("verdict", "wren"), ("message", "lark")]
        return
    (item,) = waiting(project, "lark").items
    assert (item.kind, turns(project, "wren")) == ("verdict", [])
    shell(project, item.command, "lark")
    assert turns(project) == []
