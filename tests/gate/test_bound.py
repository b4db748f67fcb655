"""Approvals that `new review` binds to each file's patch."""

import pytest

from rally_lint.errors import RallyError
from rally_lint.ops.project import open_project
from rally_lint.ops.threads import Verdict, threads
from rally_lint.ops.threads import digest as digest_of
from rally_lint.report.text import render_text
from tests.gate.conftest import OTHER, TABLE, set_row
from tests.gate.support import Team
from tests.support import APPROVAL, THREAD


def move_main(team, *rows):
    team.git("switch", "-q", "main")
    for row in rows:
        set_row(team, row, "main")
    team.commit()
    team.git("switch", "-q", "work")


@pytest.mark.parametrize("update", [["rebase", "-q"], ["merge", "-q", "--no-edit"]], ids=["rebase", "merge"])
def test_an_approval_survives_a_clean_update_however_near(team, update):
    set_row(team, 10, "mine").get_approved()
    move_main(team, 8, 12)
    team.git(*update, "main")
    assert team.squash().forget_unreachable().states() == {TABLE: "approved"}


def test_a_line_that_main_changed_beside_the_edit_makes_it_stale(team):
    set_row(team, 10, "mine").get_approved()
    move_main(team, 11)
    team.git("merge", "-q", "--no-edit", "-X", "ours", "main")
    set_row(team, 11, "main").commit()
    assert team.states() == {TABLE: "stale"}


@pytest.mark.parametrize("what", ["line", "mode"])
def test_a_merge_that_undoes_mains_work_is_stale(team, what):
    set_row(team, 10, "mine").get_approved()
    team.git("switch", "-q", "main")
    set_row(team, 20, "main") if what == "line" else (team.root / TABLE).chmod(0o755)
    team.commit()
    team.git("switch", "-q", "work")
    team.git("merge", "-q", "--no-edit", "-s", "ours", "main")
    assert team.states() == {TABLE: "stale"}


def test_the_same_line_among_the_same_neighbours_elsewhere_is_stale(team):
    block = "check()\n" * 4
    team.branch("main").write(TABLE, f"top\n{block}middle\n{block}end\n").commit()
    patched = "check()\ncheck()\nskip()\ncheck()\ncheck()\n"
    team.branch("work").write(TABLE, f"top\n{patched}middle\n{block}end\n").get_approved()
    assert team.write(TABLE, f"top\n{block}middle\n{patched}end\n").states() == {TABLE: "stale"}


@pytest.mark.parametrize("change", ["space", "mode", "link", "delete"])
def test_any_other_difference_makes_that_one_file_stale(team, change):
    set_row(team, 10, "mine").write(OTHER, "b = 2\n").get_approved()
    file = team.root / OTHER
    if change == "space":
        team.write(OTHER, "b = 2 \n")
    elif change == "mode":
        file.chmod(0o755)
    else:
        file.unlink()
    if change == "link":
        file.symlink_to("b = 2\n")
    assert team.squash().states() == {TABLE: "approved", OTHER: "stale"}


@pytest.mark.parametrize("is_squashed", [False, True])
def test_a_stale_approval_shows_only_what_changed_since(team, is_squashed):
    set_row(team, 10, "mine").get_approved()
    set_row(team, 30, "later")
    if is_squashed:
        team.squash().forget_unreachable()
    report = team.gate()
    assert [one.since_approval for one in report.reviews if one.path == TABLE] == [
        ("@@ line 31", "-row30 = 0", "+row30 = later")
    ]
    assert "  | +row30 = later" in render_text(report)


def test_with_the_approved_version_lost_only_unknown_hunks_are_shown(team):
    set_row(set_row(team, 10, "mine"), 20, "first").get_approved()
    set_row(team, 20, "second").squash().forget_unreachable()
    (shown,) = [one.since_approval for one in team.gate().reviews if one.path == TABLE]
    assert shown[1:] == ("@@ line 21", "-row20 = 0", "+row20 = second")


def test_two_approved_changes_compose_and_nothing_rides_along(team):
    for row in (5, 7):
        set_row(team.branch(f"row{row}"), row, "new").get_approved(f"row{row}")
    team.git("merge", "-q", "--no-edit", "row5")
    team.git("branch", "-qD", "row5")
    assert team.squash().forget_unreachable().states() == {TABLE: "approved"}
    assert set_row(team, 30, "extra").states() == {TABLE: "stale"}


def test_stacked_changes_to_one_line_survive_a_squash_and_a_rebase(team):
    set_row(team, 10, "first").get_approved("first")
    set_row(team, 10, "second").get_approved("second", base=team.git("rev-parse", "HEAD")).squash()
    move_main(team, 30)
    team.git("rebase", "-q", "main")
    assert team.forget_unreachable().states() == {TABLE: "approved"}


@pytest.mark.parametrize("who_renames", ["work", "main"])
def test_an_edit_follows_a_rename(team, who_renames):
    for branch in ("work", "main"):
        team.git("switch", "-q", branch)
        team.git("mv", TABLE, "src/rows.py") if branch == who_renames else set_row(team, 10, branch)
        team.get_approved() if branch == "work" else team.commit()
    team.git("rebase", "-q", "main", "work")
    assert team.forget_unreachable().passes()
    assert not team.append("src/rows.py", "more = 1\n").passes()


def test_a_rename_passes_when_another_approved_change_made_its_edit_too(team):
    set_row(set_row(team.branch("both"), 5, "same"), 20, "other").get_approved("both")
    set_row(team.branch("moves"), 5, "same").git("mv", TABLE, "src/rows.py")
    team.get_approved("moves").git("merge", "-q", "--no-edit", "both")
    assert team.squash().passes()
    assert not team.append("src/rows.py", "more = 1\n").passes()


@pytest.mark.parametrize("undo", ["nothing", "delete", "exclude", "copy the approval"])
def test_a_later_rejection_in_another_thread_stands(team, undo):
    set_row(team, 10, "mine").get_approved()
    team.hand_off("audit").reject("audit").commit()
    if undo == "delete":
        team.delete(".ai/handoffs/audit.md")
    elif undo == "exclude":
        team.write("rally-lint.toml", 'exclude = [".ai/handoffs/audit.md"]\n')
    elif undo == "copy the approval":
        team.write(".ai/handoffs/again.md", team.read(THREAD))
    team.commit()
    assert team.states()[TABLE] == "unreviewed"


def test_the_order_of_reviews_survives_a_squash(team):
    set_row(team, 10, "mine").get_approved()
    team.hand_off("audit").reject("audit")
    assert not team.squash().passes()
    assert team.approve().squash().passes()


@pytest.mark.parametrize(
    "text",
    [
        "## Re-review: Work\n\n**Reviewer:** Cursor\n**Status:** Rejected\n",
        "### Second thoughts\n\n**Reviewer:** Cursor\n**Verdict:** Changes requested\n",
        "## Security review\n\n**Status:** Rejected\n",
    ],
)
def test_a_rejection_under_any_heading_counts(team, text):
    set_row(team, 10, "mine").get_approved()
    assert team.append(THREAD, f"\n{text}").states() == {TABLE: "unreviewed"}
    assert team.approve().states() == {TABLE: "approved"}


def test_a_rejection_with_no_handoff_rejects_the_files_that_it_names(team):
    set_row(team, 10, "mine").write(OTHER, "b = 2\n").get_approved()
    team.write(
        "notes/audit.md",
        f"## Review: Audit\n**Reviewer:** Cursor\n**Status:** Rejected\n**Next Steps:** Redo `{OTHER}`\n",
    )
    assert team.states() == {TABLE: "approved", OTHER: "unreviewed"}


def test_in_a_file_that_git_ignores_only_a_rejection_counts(team):
    team.write(".git/info/exclude", "audit.md\n")
    assert not set_row(team, 10, "mine").get_approved("audit").passes()
    assert team.get_approved().passes()
    assert not team.reject("audit").passes()


def test_a_shallow_clone_that_lacks_the_approved_base_says_so(team, tmp_path):
    set_row(team, 10, "mine").get_approved()
    move_main(team, 30)
    team.branch("trial").git("merge", "-q", "--no-edit", "work")
    team.git("clone", "-q", "--depth=2", team.root.as_uri(), str(tmp_path / "shallow"))
    with pytest.raises(RallyError, match="Fetch the full history"):
        Team(tmp_path / "shallow").gate("HEAD^")


def test_a_merged_approval_is_not_restored(team):
    set_row(team, 10, "mine").get_approved()
    team.branch("main", "work").git("revert", "--no-edit", "HEAD")
    team.branch("again").git("revert", "--no-edit", "HEAD")
    assert team.states() == {TABLE: "unreviewed"}
    assert team.get_approved().states() == {TABLE: "approved"}


@pytest.mark.parametrize("edit", ["more", "undo"])
def test_new_review_refuses_what_was_not_handed_off(team, edit):
    set_row(team, 10, "mine").write(OTHER, "b = 2\n").hand_off()
    set_row(team, 10, "reviewers" if edit == "more" else "0")
    with pytest.raises(RallyError, match="changed after the handoff"):
        team.approve()
    assert team.reject().hand_off().approve().passes()


def test_a_handoff_leaves_out_another_agents_work(team):
    team.write(OTHER, "b = 2\n").hand_off("theirs", by="Claude Code", to="Codex")
    set_row(team, 10, "mine").get_approved()
    assert team.states() == {TABLE: "approved", OTHER: "unreviewed"}


@pytest.mark.parametrize("thread", ["work", "theirs"])
def test_listing_the_reviewers_work_does_not_get_it_approved(team, thread):
    team.write(OTHER, "b = 2\n").hand_off("theirs", by="Claude Code", to="Codex")
    assert team.hand_off(thread, changes_made=f"`{OTHER}`").approve(thread).states() == {OTHER: "unreviewed"}


@pytest.mark.parametrize(
    "name", ["TODO", "notes (old)", "{{name}}/setup.py", "a  b.txt", "tick`s.py", "line:12", "é[1].py"]
)
def test_any_file_name_can_be_handed_off(team, name):
    assert team.write(name, "text\n").get_approved().passes()


def test_uncommitted_work_that_hides_a_commit_is_said(team):
    set_row(team, 10, "mine").get_approved()
    set_row(team, 10, "sneaked").commit()
    report = set_row(team, 10, "mine").gate()
    assert not report.failed()
    assert any(f"committed version of {TABLE}" in item for item in report.not_checked)


def test_threads_of_another_branch_are_judged_with_no_checkout(team):
    set_row(team, 10, "mine").get_approved()
    set_row(team.branch("edited", "work"), 10, "later").commit()
    team.git("switch", "-q", "main")
    verdicts = [threads(open_project(team.root, commit=name)).states[0].verdict for name in ("work", "edited")]
    assert verdicts == [Verdict.CURRENT, Verdict.STALE]


@pytest.mark.parametrize(("when", "verdict"), [("before", Verdict.MERGED_STALE), ("after", Verdict.MERGED)])
@pytest.mark.parametrize("digest", ["patch", "sha256"])
def test_an_approval_that_was_stale_when_it_was_merged_is_told_apart(team, digest, when, verdict):
    set_row(team.branch("main"), 10, "mine").hand_off()
    if digest == "patch":
        team.approve()
    else:
        team.append(THREAD, f"{APPROVAL}**Reviewed:** {digest_of(open_project(team.root), team.root / THREAD)}\n")
    if when == "after":
        team.commit()
    set_row(team, 10, "edited").commit()
    assert threads(open_project(team.root)).states[0].verdict is verdict
