import pytest

from rally_lint import lint_text
from rally_lint.model.piece_ids import ids_in
from tests.support import COORD, edited, example, rules_in

RUN = example(COORD)
DONE = edited(RUN.partition("### 2026-05-07")[0], "⏸️ awaiting dispatch", "done")


def verdict(word, who="claude_code", step="P3", heading=None):
    heading = heading or f"2026-05-08 10:00 UTC — {who} {word}"
    return f"\n### {heading}\n**Step:** {step}\n**Verdict:** {word}\n**Evidence:** a\n**Requested Claude action:** b\n"


@pytest.mark.parametrize(
    ("log", "rules"),
    [
        ("", ["unverified-step"]),
        (verdict("PASS"), []),
        (verdict("PASS", step="p3-text-messages"), []),
        (verdict("PASS", step="P2-P3 acceptance criteria"), []),
        (verdict("PASS", step="Text messages"), []),
        (verdict("PASS", step=""), ["missing-field"]),
        (verdict("PASS", heading="2026-05-08 — a BLOCKED"), ["unverified-step", "nonportable-verdict"]),
        (verdict("PASS", step="P30"), ["unverified-step"]),
        (verdict("PASS — with a nit", heading="2026-05-08 10:00 - Claude Code ✅ PASS (independent)"), []),
        (verdict("PASS", who="codex"), ["self-review"]),
        (verdict("PASS", who="codex") + verdict("PASS"), []),
        (verdict("PASS") + verdict("VARIANCE"), ["unverified-step"]),
        (verdict("VARIANCE") + verdict("RESOLVED"), ["unverified-step"]),
        (verdict("BLOCKED") + verdict("OVERRIDE", who="user"), []),
        (f"\n```\n{verdict('PASS')}```\n<!--{verdict('PASS')}-->\n", ["unverified-step"]),
        ("\n## Appendix\n" + verdict("PASS"), []),
        (verdict("PASS", heading="Looks good"), ["invalid-value"]),
    ],
)
def test_a_row_marked_done(log, rules):
    assert rules_in(DONE + log, COORD) == rules


@pytest.mark.parametrize(
    ("log", "warns"),
    [
        (verdict("VARIANCE"), False),
        (verdict("FAIL"), True),
        (verdict("VARIANCE — tests fail", heading="2026-05-08 — a VARIANCE"), True),
        (verdict("BLOCKED", heading="2026-05-08 — a BLOCKED (independent)"), True),
        (verdict("BLOCKED", who="cursor:01"), True),
        (verdict("BLOCKED") + verdict("PASS", step="P1", heading="2026-05-08 - a PASS"), True),
        (verdict("FAIL") + verdict("VARIANCE"), False),
        (verdict("FAIL") + verdict("PASS"), False),
    ],
)
def test_verdicts_that_build_loop_would_miss(log, warns):
    assert rules_in(RUN + log, COORD) == ["nonportable-verdict"] * warns


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        ("### P3 — Text messages", "### p3-text-messages", []),
        ("### P1\n\n- A moment outside the table raises an error\n\n### P2", "### P1-P2", []),
        ("### P3\n", "### General\n- Tests pass\n### P3\n", []),
        ("- Nobody gets two messages for one sailing\n", "", ["piece-mismatch"]),
        ("## Step status (live)", "## Progress", ["missing-section"]),
        ("|---|---|---|---|---|\n", "", []),
        ("⏸️ awaiting dispatch", "✅ Completed", ["unverified-step"]),
        ("| Owner |", "| Who |", ["missing-field"]),
        ("# Coordination — tides", "# Tides", ["missing-section"]),
        ("**Requested action:** show the reason in the status column\n", "", ["missing-field"]),
        ("`src/notify/**`", "\n  - `src/notify/**`\n  - `web/sms.html` (new)", ["ownership-overlap"]),
        ("(cursor): `web/**`", "(cursor): `web/**`, `src/tides.py`", []),
    ],
)
def test_edits(old, new, rules):
    assert rules_in(edited(RUN, old, new), COORD) == rules


def test_a_mismatch_names_what_is_missing():
    (found,) = lint_text(edited(RUN, "|---|\n", "|---|\n| P9 | Kiosk | cursor | new | yes |\n"), COORD)
    assert found.message == 'Piece "P9" has no ownership packet or acceptance criteria'


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("H1 / name", ["H1"]),
        ("`H1`, H3 and H4", ["H1", "H3", "H4"]),
        ("H1, 2 tests fail", ["H1"]),
        ("H08–H10", ["H08", "H09", "H10"]),
        ("H1-v2-rollout", ["H1"]),
        ("Piece 2: forms", ["2"]),
        ("oauth2-login — Login", ["oauth2-login"]),
    ],
)
def test_ids(text, ids):
    assert ids_in(text) == ids
