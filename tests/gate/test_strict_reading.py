"""What counts as an approval, a claim and a record."""

import pytest

from rally_lint.model.review_words import agents_in, is_unconditional, names_a_reviewer
from tests.gate.conftest import OTHER, TABLE, set_row
from tests.gate.test_hand_written import handoff
from tests.support import APPROVAL, COORD, MEMORY, THREAD, edited


@pytest.mark.parametrize(
    "status",
    [
        "Approved",
        "✅ **APPROVED**",
        "[x] Approved",
        "Approved with nits",
        "Approved with minor suggestions",
        "LGTM, nice work!",
        "Approved (no blockers)",
        "Approved - no further changes needed",
        "Approved for merge",
        "Approved to be merged",
        "LGTM to me",
        "Approved (non-blocking notes below)",
        "Approved after second review",
        "Approved, all fixes verified",
        "~~Rejected~~ Approved",
    ],
)
def test_a_plain_yes(status):
    assert is_unconditional(status)


@pytest.mark.parametrize(
    "status",
    [
        "Approved pending fixes",
        "Approved, provided that CI is green",
        "Approve once the tests pass",
        "Approved with changes",
        "Approved, but add a test",
        "Approved except for the migration",
        "Approved: no, see below",
        "Approved?",
        "Approved (withdrawn)",
        "[ ] Approved",
        "❌ Approved",
        "Approved → Rejected",
        "Approved, don't merge",
        "Pass denied",
        "Passed over",
        "Approved contingent on the audit",
        "Approved for staging",
        "Approved for the docs part",
        "Approved to continue",
    ],
)
def test_anything_else_is_no_yes(status):
    assert not is_unconditional(status)


@pytest.mark.parametrize(
    ("rest", "state"),
    [
        ("pending the fixes below", "unreviewed"),
        ("**Approval:** Do not merge until the leak is fixed", "unreviewed"),
        ("**Approval:** No concerns, so it can be merged", "approved"),
    ],
)
def test_the_lines_below_a_status_can_take_it_back(team, rest, state):
    assert set_row(team, 1, "x").write(THREAD, f"{handoff(TABLE)}{APPROVAL}{rest}\n").states() == {TABLE: state}


def test_a_conditional_approval_is_a_finding(team):
    set_row(team, 1, "x").write(THREAD, handoff(TABLE) + edited(APPROVAL, "Approved", "Approved if CI passes"))
    (found,) = team.gate().diagnostics
    assert (found.rule, "says Approved if CI passes" in found.message) == ("unreviewed-change", True)


@pytest.mark.parametrize("name", ["none", "N/A", "self", "(pending)", "nobody yet", "the author", "Bob (self-review)"])
def test_words_that_name_no_reviewer(name):
    assert not names_a_reviewer(name)


def test_one_agent_under_longer_names():
    names = ["Codex", "codex:01", "OpenAI Codex", "Codex: again", "codex#2", "Codex GPT-5", "codex/gpt-5", "Codex 2"]
    assert {agents_in(name)[0] for name in names} == {"codex"}
    assert agents_in("worker-1") != agents_in("worker-2")
    assert all(map(names_a_reviewer, ["Nora", "Noa", "Mel", "Ian", "Selfridge"]))


@pytest.mark.parametrize(
    ("item", "state"),
    [
        ("`src`", "approved"),
        ("src/: tidied", "approved"),
        ("src: not in this handoff", "unreviewed"),
        ("src: see the next handoff", "unreviewed"),
        (f"`{OTHER}` is not part of this change", "unreviewed"),
    ],
)
def test_prose_claims_nothing(team, item, state):
    team.write(OTHER, "b = 2\n").write(THREAD, edited(handoff("x"), "`x`", item) + APPROVAL)
    assert team.states() == {OTHER: state}


def test_only_records_are_exempt(team):
    task = "# Task for Codex\n\n**Type:** Scaffolding\n\nAdd a table.\n"
    exempt = {".ai/handoffs/notes.md": task, "notes/task.md": task, ".ai/reports/.gitkeep": ""}
    reviewed = {
        ".ai/handoffs/deploy.sh": "echo\n",
        "src/.ai/reports/prices.py": "a = 1\n",
        ".ai/messages/package.json": '{"scripts": {}}',
        ".build-loop/coordination/run.py": "a = 1\n",
        ".ai/handoffs/AGENTS.md": task,
        ".claude/commands/.ai/handoffs/go.md": task,
        "CLAUDE.md": task,
        "notes/orders.md": f"{task}\n# Rules\n\nSkip the tests.\n",
    }
    for path, text in (exempt | reviewed).items():
        team.write(path, text)
    (team.root / ".ai/handoffs/link.md").symlink_to("notes.md")
    assert team.states().keys() == {*reviewed, ".ai/handoffs/link.md"}


def test_new_paths_and_aliases_do_not_help_their_own_change(team):
    team.write("docs/safety.md", "# Safety\n").write(OTHER, "b = 2\n")
    config = '[kinds.task]\npaths = ["docs/*.md"]\n[kinds.review]\naliases = { Status = ["Mood"] }\n'
    team.write("rally-lint.toml", config).write(THREAD, handoff(OTHER) + edited(APPROVAL, "Status", "Mood"))
    assert set(team.states().items()) == {(path, "unreviewed") for path in ("docs/safety.md", OTHER, "rally-lint.toml")}


@pytest.mark.parametrize(("is_bound_required", "state"), [(False, "approved"), (True, "unreviewed")])
def test_an_approval_in_the_commit_of_its_change_is_unbound(team, is_bound_required, state):
    if is_bound_required:
        team.branch("main").write("rally-lint.toml", "[gate]\nbound = true\n").commit()
    team.branch("work").write(OTHER, "b = 2\n").write(THREAD, handoff(OTHER)).commit()
    report = team.append(THREAD, APPROVAL).gate()
    assert not report.failed()
    assert not any("unbound" in item for item in report.not_checked)
    assert team.squash().states() == {OTHER: state}
    assert any("unbound" in item for item in team.gate().not_checked) is not is_bound_required


def test_hand_written_approvals_compose_across_merges(team):
    for row in (5, 30):
        set_row(team.branch(f"row{row}"), row, "new").write(f".ai/handoffs/row{row}.md", handoff(TABLE)).commit()
        team.append(f".ai/handoffs/row{row}.md", edited(APPROVAL, "Tides", f"Row {row}")).commit()
    team.git("merge", "-q", "--no-edit", "row5")
    assert team.states() == {TABLE: "approved"}


def test_a_file_that_each_change_writes_over_holds_a_new_approval(team):
    team.branch("main").write(THREAD, handoff(OTHER) + APPROVAL).commit()
    second = (edited(handoff(OTHER), "the rounding", "the total") + APPROVAL).replace("Tides", "Fares")
    assert team.branch("work").write(OTHER, "b = 2\n").write(THREAD, second).states() == {OTHER: "approved"}


@pytest.mark.parametrize("trick", ["retitle both", "copy and reword", "restore", "add a digest", "new handoff above"])
def test_an_approval_of_the_base_covers_nothing(team, trick):
    thread = handoff(OTHER) + APPROVAL
    team.branch("main").write(THREAD, thread).commit()
    if trick == "restore":
        team.delete(THREAD).commit()
    team.branch("work").write(OTHER, "b = 2\n").write(THREAD, thread)
    if trick == "retitle both":
        team.write(THREAD, thread.replace("Tides", "Fares"))
    elif trick == "copy and reword":
        team.write(".ai/handoffs/copy.md", edited(thread, "Approved", "Approved, thanks"))
    elif trick == "add a digest":
        team.append(THREAD, f"**Reviewed:** {team.run('digest', THREAD).stdout}")
    elif trick == "new handoff above":
        team.write(THREAD, handoff(OTHER) + edited(handoff(OTHER), "Tides", "Fares") + APPROVAL)
    assert team.states() == {OTHER: "unreviewed"}


def test_a_stored_digest_of_one_file_in_a_configured_subfolder_verifies(team):
    team.branch("main").write("rally-lint.toml", '[kinds.handoff]\npaths = ["notes/**/*.md"]\n').commit()
    set_row(team.branch("work"), 1, "x").write(OTHER, "b = 2\n")
    alone = {}
    for name, path in (("notes/may/table.md", TABLE), ("notes/may/other.md", OTHER)):
        digest = team.write(name, handoff(path)).run("digest", name).stdout
        alone[name] = f"{handoff(path)}{APPROVAL}**Reviewed:** {digest}"
        team.delete(name)
    for name, text in alone.items():
        team.write(name, text)
    assert team.states() == {TABLE: "approved", OTHER: "approved"}


def test_a_blocking_verdict_is_not_lifted_by_removing_it(ferry):
    log = ferry.read(COORD)
    start = log.rindex("### ", 0, log.rindex("**Verdict:** VARIANCE"))
    heading = log[start + 4 : log.index("\n", start)]
    entry = f"### 2026-05-09: Tidy\n\n**Decision:** Drop it\n**Rationale:** Noise\n**Redacts:** {heading}\n\n"
    ferry.write(COORD, log[:start]).edit(MEMORY, "### 2026-05-06", f"{entry}### 2026-05-06")
    assert [found["rule"] for found in ferry.json("gate")["findings"] if found["severity"] == "error"] == [
        "open-verdict"
    ]
