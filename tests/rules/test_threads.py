import pytest

from tests.support import APPROVAL, HANDOFF, edited, rules_in

OWN_APPROVAL = edited(APPROVAL, "Claude Code", "CODEX (again)")
HANDED_BACK = edited(
    edited(HANDOFF, "**From:** Codex", "**From:** claude_code"), "**To:** Claude Code", "**To:** Codex"
)


def with_field(text, field):
    return text.replace("\n\n**", f"\n\n{field}\n**", 1)


def test_a_review_answers_the_latest_handoff():
    assert rules_in(HANDOFF + HANDED_BACK + OWN_APPROVAL) == []
    assert rules_in(HANDED_BACK + HANDOFF + OWN_APPROVAL) == ["self-review"]


@pytest.mark.parametrize("reviewer", ["Codex, second pass", "Codex (pass 2), final", "Codex [gpt-5]", "codex（复查）"])
def test_a_remark_makes_no_second_reviewer(reviewer):
    assert rules_in(HANDOFF + edited(APPROVAL, "Claude Code", reviewer)) == ["self-review"]


def test_a_lone_review_is_fine_outside_the_handoffs_folder():
    assert rules_in(APPROVAL, ".ai/reports/a.md") == []


@pytest.mark.parametrize(
    "files",
    [
        {"t/z-handoff.md": HANDOFF, "t/a-review.md": OWN_APPROVAL},
        {"t/handoff-gpt5.md": HANDOFF, "t/review-opus4.md": OWN_APPROVAL},
        {
            "t/a.md": with_field(HANDOFF, "Date: 2026-01-01 14:00 UTC"),
            "t/b.md": with_field(OWN_APPROVAL, "Date: 2026-01-01 08:45 PST"),
        },
        {"t/9.md": HANDOFF, "t/10.md": OWN_APPROVAL, "t/11.md": HANDED_BACK},
        {"t/handoff-1.md": HANDOFF, "t/review-1.md": OWN_APPROVAL, "t/handoff-2.md": HANDED_BACK},
        {
            "t/3.md": with_field(HANDOFF, "**Date:** 2026-05-04"),
            "t/1.md": with_field(OWN_APPROVAL, "**Date:** May 5, 2026"),
            "t/2.md": with_field(HANDED_BACK, "**Date:** 2026-05-06"),
        },
        {
            "../../notes/a.md": with_field(HANDOFF, "**Thread:** Tide Tables"),
            "b.md": with_field(OWN_APPROVAL, "Thread: tide-tables"),
        },
    ],
)
def test_threads_across_files_give_the_same_result_found_or_named(folder, files):
    for name, text in files.items():
        (folder.root / ".ai/handoffs").mkdir(parents=True, exist_ok=True)
        folder.write(f".ai/handoffs/{name}", text)
    (found,) = folder.check().diagnostics
    assert found.rule == "self-review"
    assert folder.check(found.path).diagnostics == (found,)


def test_a_shared_subject_links_nothing(folder):
    folder.write(".ai/handoffs/a.md", HANDOFF).write(".ai/handoffs/b.md", APPROVAL)
    assert folder.rules() == ["review-without-handoff"]


@pytest.mark.parametrize(
    ("agent", "known"), [("safety-auditor", True), ("Tide Expert", True), ("Explore", True), ("nobody", False)]
)
def test_a_commands_agent(ferry, agent, known):
    ferry.write(".ai/agents/tides.md", "---\nname: tide-expert\n---\nKnow tides.")
    ferry.write("pkg/.ai/commands/a.md", f"---\nagent: {agent}\n---\nDo it.")
    assert ferry.rules("pkg") == ["unknown-agent"] * (not known)


def test_team_members(ferry):
    ferry.write("rally-lint.toml", '[team]\nmembers = ["codex", "claude_code", "cursor"]\n')
    assert ferry.rules() == []
    ferry.write(".ai/handoffs/a.md", edited(HANDOFF, "Codex", "Codx (done)"))
    (found,) = ferry.check().diagnostics
    assert found.rule == "unknown-agent"
    assert "Did you mean `codex`?" in found.help
