"""The overview says what `next` and `coord status` say."""

import re
from pathlib import Path

import pytest

from tests.next.support import THREAD, hand_off, handoff, printed, question, shell, worktree
from tests.site.pages import html_of, text_of, words_in
from tests.support import COORD, Repo


def items_on(place, **options):
    """For each item's id, the agents whose filter shows it, and its command."""
    pattern = r'data-key="(\w+)" data-for="([^"]*)".*?class="rally-command"><code>(.*?)</code>'
    found = re.findall(pattern, html_of(place, "index.md", **options))
    return {item_id: (agents.split(), words_in(command)) for item_id, agents, command in found}


def test_it_lists_what_next_lists_for_everyone_and_for_each_agent(demo):
    demo.commit()
    hand_off(demo, to="Codex", author="Cursor")
    worktree(demo, "pier").write(".ai/reports/pier.md", question(to="Cursor"))
    shown = items_on(demo, home_paths=True)
    listed = printed(demo, "--all")["items"]
    assert [(item_id, command) for item_id, (_, command) in shown.items()] == [(i["id"], i["command"]) for i in listed]
    assert len({item["kind"] for item in listed}) == 6
    for tool, key in {"claude_code": "claudecode", "codex": "codex", "cursor": "cursor", "gemini": "*"}.items():
        its_own = {item["id"] for item in printed(demo, "--tool", tool)["items"]}
        assert {item_id for item_id, (agents, _) in shown.items() if key in agents} == its_own


def test_what_is_addressed_to_a_tool_waits_on_its_named_agents_but_not_on_its_author(project):
    for name in ("wren", "finch"):
        project.run("coord", "announce", "--as", name, "--tool", "codex")
    hand_off(project, author="wren", to="Codex")
    assert [agents for agents, _ in items_on(project).values()] == [["codex", "finch"]]


def test_a_block_names_who_must_act_how_and_since_when(ferry):
    shown = text_of(ferry, "index.md")
    assert re.search(r"VARIANCE on P2.* waits on cursorSince 2026-05-07 15:05 UTC", shown)
    assert "rally-lint coord verdict P2 RESOLVED" in shown
    assert "rally-lint coord verdict P2 RESOLVED" in text_of(ferry, "reports/runs/tides")


def test_a_run_is_shown_as_the_furthest_worktree_has_it(ferry):
    other = worktree(ferry, "board")
    assert other.run("coord", "verdict", "P3", "BLOCKED", "--tool", "claude_code", *_REASONS).returncode == 0
    assert all(words in text_of(ferry, "reports/runs/tides") for words in ("No gateway", "as the worktree"))


_REASONS = ("--evidence", "No gateway", "--requested-action", "Find one")


@pytest.mark.parametrize(("owns", "state"), [("web/pay/**", "warn"), ("docs/**", "clear")])
def test_an_overlap_with_a_piece_is_a_warning(ferry, owns, state):
    ferry.write(COORD, ferry.read(COORD).partition("### 2026-05-07 15:05")[0]).commit()
    ferry.run("coord", "announce", "--tool", "cursor")
    ferry.run("coord", "announce", "--tool", "gemini", "--owns", owns)
    assert f'"status":"{state}"' in ferry.run("coord", "status", "--tool", "gemini", "--json").stdout
    shown = text_of(ferry, "index.md")
    assert ("1 ownership overlap" in shown, "Both may write web/pay/" in shown) == (state == "warn",) * 2


def test_two_owners_of_one_glob_are_both_named(project):
    for tool in ("codex", "cursor"):
        project.run("coord", "announce", "--tool", tool, "--owns", "web/**")
    shown = text_of(project, "reports/ownership.md")
    assert "codex (announced)! overlaps web/** of cursor" in shown
    assert "cursor (announced)! overlaps web/** of codex" in shown


def test_two_sessions_of_one_name_overlap_each_other(project):
    for session in ("east", "west"):
        project.run("coord", "announce", "--tool", "codex", "--session-id", session, "--owns", "web/**")
    shown = text_of(project, "reports/ownership.md")
    assert "codex in session east (announced)! overlaps web/** of codex in session west" in shown
    assert "one writer" not in shown


def test_a_named_agent_does_not_overlap_its_own_tools_piece(ferry):
    ferry.run("coord", "announce", "--tool", "cursor", "--as", "wren", "--owns", "web/pay/**")
    shown = text_of(ferry, "reports/ownership.md")
    assert ("wren (announced)✓ one writer" in shown, "overlaps" in shown) == (True, False)


def test_a_message_waits_without_its_text(project):
    project.run("coord", "send", "codex", "The password is in the drawer")
    shown = text_of(project, "index.md")
    assert ("A message waits on codex" in shown, "drawer" in shown) == (True, False)


def test_a_command_still_runs_with_its_home_folder_left_out(project):
    folder = Path.home() / "my work"
    project.git("worktree", "add", "-qb", "tides", str(folder))
    Repo(folder).write("tides.py", "height = 1\n").write(THREAD, handoff()).commit()
    ((_, command),) = items_on(project).values()
    assert str(Path.home()) not in command
    shell(project, f"{command} --status Approved --write", "claude_code")
    assert "Approved" in Repo(folder).read(THREAD)


def test_what_could_not_be_read_is_never_clear(project):
    project.run("coord", "announce")
    assert "Clear" in text_of(project, "index.md")
    worktree(project, "tides").write(THREAD, b"\0")
    shown = text_of(project, "index.md")
    assert ("Clear" in shown, "Not checked: in the worktree" in shown) == (False, True)
