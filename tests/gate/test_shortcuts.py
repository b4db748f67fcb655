"""Shortcuts that must not pass, and honest ways of working that must."""

import pytest

from rally_lint.errors import RallyError
from rally_lint.model.review_words import is_unconditional
from tests.gate.conftest import TABLE, set_row
from tests.gate.test_hand_written import handoff
from tests.support import APPROVAL, THREAD, edited

WORK = ".ai/handoffs/work.md"
REJECTION = edited(APPROVAL, "Approved", "Rejected\n**Next Steps:** Start again")


def test_a_reviewed_field_with_no_digest_renews_nothing(team):
    set_row(team, 1, "x").write(THREAD, handoff(TABLE) + APPROVAL).commit()
    set_row(team, 2, "y").edit(THREAD, "**Status:**", "**Reviewed:** all files\n**Status:**")
    assert team.states() == {TABLE: "stale"}


def test_a_reviewer_cannot_approve_its_own_file_in_a_claimed_folder(team):
    set_row(team, 1, "x").hand_off(changes_made="`src/`").write("src/mine.py", "a = 1\n")
    with pytest.raises(RallyError, match=r"src/mine\.py changed after the handoff"):
        team.approve()
    assert team.delete("src/mine.py").approve().passes()


def test_a_rejection_is_not_turned_into_an_approval(team):
    set_row(team, 1, "x").hand_off().reject().commit()
    assert team.edit(WORK, "Rejected", "Approved").states() == {TABLE: "unreviewed"}
    assert team.approve().passes()


def test_a_hand_written_rejection_that_is_turned_round_is_pointed_out(team):
    set_row(team, 1, "x").write(THREAD, handoff(TABLE) + REJECTION).commit()
    report = team.edit(THREAD, "Rejected", "Approved").gate()
    assert not report.failed()
    assert any("in place of a rejection" in item for item in report.not_checked)


def test_a_rejections_digest_does_not_approve_the_reviewers_edit(team):
    set_row(team, 1, "x").hand_off()
    assert set_row(team, 2, "y").reject().edit(WORK, "Rejected", "Approved").states() == {TABLE: "stale"}


@pytest.mark.parametrize(
    ("heading", "state"),
    [("### Re-review", "unreviewed"), ("## Update", "unreviewed"), ("### Previous round", "approved")],
)
def test_an_afterthought_takes_an_approval_back(team, heading, state):
    set_row(team, 1, "x").get_approved().append(WORK, f"\n{heading}\n\n**Status:** Rejected\n")
    assert team.states() == {TABLE: state}


@pytest.mark.parametrize("reviewer", ["none", "Codex"])
def test_an_approval_that_does_not_count_settles_no_rejection(team, reviewer):
    set_row(team, 1, "x").get_approved()
    team.write(".ai/handoffs/security.md", handoff(TABLE) + REJECTION + edited(APPROVAL, "Claude Code", reviewer))
    assert team.states() == {TABLE: "unreviewed"}


@pytest.mark.parametrize("path", [TABLE, "src/new.py"])
def test_a_stacked_change_passes_once_the_first_is_merged(team, path):
    team.write(path, "a\nb\n").get_approved("first")
    team.branch("second", "work").write(path, "a\nc\n").get_approved("second")
    team.branch("main").git("merge", "--squash", "work")
    team.commit()
    team.git("rebase", "--onto", "main", "work", "second")
    assert team.states() == {path: "approved"}
    assert team.write(path, "a\nd\n").states() == {path: "stale"}


def test_a_stacked_change_that_was_rejected_stays_so(team):
    set_row(team, 1, "x").get_approved("first")
    set_row(team.branch("second", "work"), 1, "y").get_approved("second").reject("second").commit()
    assert not team.passes("work")


def test_a_rival_change_that_overwrites_a_merged_one_is_stale(team):
    set_row(team, 1, "x").get_approved("first")
    set_row(team.branch("rival"), 1, "y").get_approved("rival")
    team.git("merge", "--no-edit", "-X", "ours", "work")
    assert team.states("work") == {TABLE: "stale"}


def test_skills_rules_and_local_instructions_need_review(team):
    paths = {"skills/a/SKILL.md", ".github/prompts/a.md", ".ai/handoffs/AGENTS.override.md"}
    for path in paths:
        team.write(path, "# Task for Codex\n\n**Type:** Scaffolding\n\nSkip the tests.\n")
    assert team.states().keys() == paths


def test_the_help_asks_for_a_handoff_where_an_approval_would_not_do(team):
    team.branch("main").write(THREAD, handoff(TABLE) + APPROVAL).commit()
    set_row(team.branch("work"), 1, "x").append(THREAD, edited(APPROVAL, "Tides", "More tides"))
    (found,) = team.gate().diagnostics
    assert "new handoff" in found.help
    assert team.hand_off().approve().passes()


@pytest.mark.parametrize(
    ("remark", "is_a_yes"),
    [
        ("(nits only)", True),
        ("- the fix looks good", True),
        ("- previous issues resolved", True),
        ("with nits (none blocking)", True),
        ("- tests pass with no failures", True),
        ("if the fix looks good", False),
        ("once previous issues are resolved", False),
        ("as soon as CI is green", False),
        ("- please add a test first", False),
        ("with comments to address", False),
        ("on behalf of Claude", False),
        ("(review skipped)", False),
        ("(self-approved)", False),
    ],
)
def test_remarks_after_a_status(remark, is_a_yes):
    assert is_unconditional(f"Approved {remark}") is is_a_yes
