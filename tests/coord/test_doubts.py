"""An entry in doubt never unblocks, and a block is read wherever and however it is written."""

import pytest

from rally_lint.model.run import Run
from rally_lint.parse.file import parse
from rally_lint.settings import Settings
from rally_lint.text.source import Source
from tests.coord.team import RUN, entry
from tests.support import COORD, rules_in

BLOCKED = entry("BLOCKED")


def read(text):
    catalog = Settings().catalog
    return Run(parse(Source(COORD, text), catalog, catalog["coord"]).documents[0])


def held(log):
    return [step.id for step in read(RUN + log).steps.values() if step.blockers]


@pytest.mark.parametrize(
    "lift",
    [
        entry("BLOCKED", value="OVERRIDE needed from the user"),
        entry("OVERRIDE", value="OVERRIDE requested"),
        entry("PASS", value="PASS (pending the review)"),
        entry("PASS", value="PASS?"),
        entry("PASS", value="not passed"),
        entry("PASS", value="RESOLVED"),
        entry("NOTE", value="PASS"),
        entry("PASS", at="09:59 UTC"),
        entry("PASS", at="11:00 CEST"),
        entry("PASS", at="77:00 UTC"),
        entry("PASS").replace("05-08", "13-45"),
        entry("PASS").replace("**Verdict:** PASS\n", ""),
        entry("PASS", heading="### Second look"),
        entry("PASS", step="P1-P2 except P2"),
        entry("PASS", by="cursor"),
        entry("OVERRIDE", by="Cursor"),
        entry("RESOLVED"),
    ],
)
def test_the_block_stands_and_check_says_why(lift):
    assert held(BLOCKED + lift) == ["P2"]
    assert rules_in(RUN + BLOCKED + lift, COORD)


@pytest.mark.parametrize(
    "lift",
    [
        entry("PASS"),
        entry("PASS", value="PASS — nothing is pending"),
        entry("PASS", step="p2 / Departure board"),
        entry("PASS", step="P1 (lookup); P2 (board)"),
        entry("PASS", step="all"),
        # Its zone is unknown, so it may well be the later one.
        entry("PASS", at="05:00"),
        entry("PASS", at="04:00 PDT"),
        entry("PASS", at="09:00 UTC") + "**After:** 2026-05-08 10:00 UTC\n",
        entry("OVERRIDE", by="user"),
        entry("OVERRIDE", by="cursor") + "**By:** user (relayed by cursor)\n",
        entry("PASS", value="PASS?") + entry("PASS"),
    ],
)
def test_a_sound_entry_lifts_it_with_no_finding(lift):
    run = read(RUN + BLOCKED + lift)
    assert (run.open_verdicts, run.open_doubts, rules_in(RUN + BLOCKED + lift, COORD)) == ([], [], [])


@pytest.mark.parametrize("heading", ["**{}**", "- {}", "###{}", "## Second review", "", "{}", "#### Notes"])
def test_a_block_under_any_heading_holds_its_step_until_a_pass(heading):
    block = entry("BLOCKED", heading=heading)
    assert (held(block), held(block + entry("PASS"))) == (["P2"], [])
    assert rules_in(RUN + block, COORD)


@pytest.mark.parametrize("section", ["Scope", "MECE", "Step status", "Acceptance", "Verifier feedback"])
def test_a_block_counts_above_any_section(section):
    at = RUN.index(f"## {section}")
    assert [one.steps for one in read(f"{RUN[:at]}{BLOCKED}\n{RUN[at:]}").open_verdicts] == [["P2"]]


@pytest.mark.parametrize(
    "text",
    [
        f"```\n{BLOCKED}```\n",
        f"<!--{BLOCKED}-->\n",
        "\nVerdict: BLOCKED means that evidence is missing.\n",
        entry("PASS") + "\n> **Step:** P2\n> **Verdict:** BLOCKED\n",
        "\n### YYYY-MM-DD HH:MM — <verifier> <VERDICT>\n**Step:** <id>\n**Verdict:** BLOCKED\n",
        entry("SELF-REPORT", by="cursor", value="PASS"),
    ],
)
def test_examples_and_prose_are_no_verdicts(text):
    run = read(RUN + text)
    assert run.open_verdicts == run.open_doubts == []


@pytest.mark.parametrize("steps", ["P1 (lookup), P2 (board)", "P1; P2", "P1 P2", "P1 — a, P2 — b", "\n- P1\n- P2"])
def test_a_block_holds_every_step_of_a_list(steps):
    assert held(entry("BLOCKED", steps) + entry("PASS", "P1")) == ["P2"]


def test_a_step_in_a_remark_is_not_held():
    assert held(entry("BLOCKED", "P2 (needs P1, which is fine)")) == ["P2"]


@pytest.mark.parametrize(("one", "other"), [("release: tag", "release: notes"), ("P2-security", "P2-docs")])
def test_a_pass_on_another_part_lifts_nothing(one, other):
    assert held(entry("BLOCKED", one) + entry("PASS", other))
    assert not held(entry("BLOCKED", one) + entry("PASS", one))


def test_every_name_of_a_list_may_be_a_pieces():
    text = RUN.replace("P1", "lookup").replace("P2", "board") + entry("BLOCKED", "lookup table, board page")
    assert read(text).open_verdicts[0].steps == ["lookup", "board"]
