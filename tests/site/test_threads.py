"""A thread reads as a conversation, in the state that the gate gives it."""

import re

import pytest

from rally_lint.text.written_time import written_time
from tests.next.support import THREAD, add_on, answer, hand_off, handoff, question, review, worktree
from tests.site.pages import approve, html_of, text_of
from tests.unsafe_text.planted import KEY_LINES, PRIVATE_KEY, TOKEN

PAGE = "reports/threads.md"


def headings(place):
    """Of each conversation, those of its documents."""
    cards = html_of(place, PAGE).split("rally-thread")[1:]
    return [re.findall(r"<h3>([^<:]*)", card) for card in cards]


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["plain", "windows"])
def test_every_word_of_every_document_is_shown_in_order(project, saved):
    text = f"Above it all.\n\n{handoff()}{question()}{answer()}{review('Needs Revisions')}## Aside\n\nBelow it all.\n"
    project.write(THREAD, saved(text))
    shown = text_of(project, PAGE)
    said = ["Above it all", "The rounding", "Which height counts?", "The lower one", "Round down", "Below it all"]
    assert sorted(said, key=shown.index) == said
    assert "Codex to Claude Code" in shown
    assert headings(project) == [["Handoff", "Question", "Answer", "Review"]]


def test_a_folder_is_one_conversation_and_an_answer_joins_its_question(project):
    files = {"01-handoff": handoff(), "02-question": question(), "03-review": review("Approved")}
    for name, text in files.items():
        project.write(f".ai/handoffs/tides/{name}.md", text)
    project.write(".ai/reports/z.md", question("Which pier?")).write(".ai/reports/a.md", answer("Which pier?"))
    assert sorted(headings(project)) == [["Handoff", "Question", "Review"], ["Question", "Answer"]]


def test_a_thread_is_shown_once_as_the_furthest_branch_has_it(project):
    hand_off(project)
    project.git("branch", "reviewed", "tides")
    add_on(project, "reviewed", review("Needs Revisions"))
    project.git("switch", "-q", "tides")
    assert headings(project) == [["Handoff", "Review"]]
    assert all(words in text_of(project, PAGE) for words in ("Codex's turn", "on reviewed"))


@pytest.mark.parametrize("is_here", [True, False])
def test_a_stale_approval_shows_what_changed_since(project, is_here):
    work = approve(worktree(project, "work"), "tides.py")
    reader = work if is_here else project
    assert all(words in text_of(reader, PAGE) for words in ("Approval is current", "tides.py ✓ approved"))
    work.edit("tides.py", "160", "320")
    shown = text_of(reader, PAGE)
    assert all(words in shown for words in ("Approval is stale", "-LIMIT = 160\n+LIMIT = 320", "Claude Code's turn"))
    assert ("The gate fails" in shown) is is_here


def test_what_changed_since_an_approval_has_no_part_of_a_key_or_a_token(project):
    project.git("switch", "-qc", "work")
    approve(project.append("tides.py", f"{PRIVATE_KEY}\n"), "tides.py")
    rotated = KEY_LINES[0].swapcase()
    project.edit("tides.py", KEY_LINES[0], rotated).append("tides.py", f"{'# ' * 90}{TOKEN}\n")
    for shown in (text_of(project, PAGE), project.run("gate").stdout):
        assert "@@ line" in shown
        assert [part for part in (KEY_LINES[0], rotated, TOKEN[:16]) if part in shown] == []


def test_the_gate_names_a_file_that_is_in_no_thread(project):
    project.git("switch", "-qc", "work")
    assert "The gate passes" in text_of(approve(project, "tides.py"), PAGE)
    assert "unreviewed-change in pier.py" in text_of(project.write("pier.py", ""), PAGE)


def test_the_gate_fails_a_change_that_has_no_thread_at_all(project):
    project.git("switch", "-qc", "work")
    assert "The gate fails" in text_of(project.write("pier.py", ""), PAGE)


def test_an_approval_that_was_merged_stale_is_a_warning(project):
    project.git("switch", "-qc", "work")
    approve(project, "tides.py").edit("tides.py", "160", "320").commit()
    project.git("switch", "-q", "main")
    project.git("merge", "--squash", "work")
    project.commit()
    assert all("Merged with a stale approval" in text_of(project, page) for page in (PAGE, "index.md"))


@pytest.mark.parametrize(
    ("text", "shown", "hour_in_utc"),
    [
        ("2026-03-02", "2026-03-02", None),
        ("**March 2, 2026** (Monday)", "March 2, 2026", None),
        ("2026-03-02 09:15", "2026-03-02 09:15", None),
        ("2026-03-02 09-15-00", "2026-03-02 09-15-00", None),
        ("2026-03-02 09:15 AEST", "2026-03-02 09:15 AEST", None),
        ("2026-03-02 09:15 UTC+10", "2026-03-02 09:15 UTC+10", None),
        ("2026-03-02 09:15 UTC — codex PASS", "2026-03-02 09:15 UTC", 9),
        ("2026-03-02 9:15 pm (EST)", "2026-03-02 9:15 pm (EST)", 2),
        ("2026-03-02T09:15:00Z", "2026-03-02T09:15:00Z", 9),
        ("2026-03-02 09:15 +10:00", "2026-03-02 09:15 +10:00", 23),
    ],
)
def test_only_a_time_with_a_known_zone_is_a_moment(text, shown, hour_in_utc):
    found = written_time(text)
    assert (found.text, found.seconds and found.seconds // 3600 % 24) == (shown, hour_in_utc)
