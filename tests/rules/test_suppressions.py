import pytest

from tests.support import HANDOFF, edited, rules_in

FAULTY = edited(HANDOFF, "**To:** Claude Code\n", "")


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        (f"<!-- rally-lint: ignore missing-field -->\n\n{FAULTY}", []),
        (f"<!-- rally-lint: ignore missing-field -- a note to self -->\n{FAULTY}", []),
        (f"<!-- rally-lint: ignore -->\n{FAULTY}", []),
        (f"{FAULTY}\n<!-- rally-lint: ignore-file missing-field -->", []),
        (f"<!-- rally-lint: ignore missing-field, self-review -->\n{FAULTY}", ["unused-suppression"]),
        (f"<!-- rally-lint: ignore missing-field -->\nIntro\n\n{FAULTY}", ["unused-suppression", "missing-field"]),
        (f"<!-- rally-lint: ignore missing-feild -->\n{FAULTY}", ["unused-suppression", "missing-field"]),
        (f"<!-- rally-lint: disable missing-field -->\n{FAULTY}", ["unused-suppression", "missing-field"]),
        (
            f"{FAULTY}\n```\n<!-- rally-lint: ignore-file missing-field -->\n```\n`<!-- rally-lint: ignore-file -->`",
            ["missing-field"],
        ),
    ],
)
def test_comments(text, rules):
    assert rules_in(text) == rules


def test_a_comment_for_a_rule_that_did_not_run_is_not_unused():
    assert rules_in(f"<!-- rally-lint: ignore missing-field -->\n{FAULTY}", ignore=["missing-field"]) == []
