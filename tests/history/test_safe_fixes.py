"""A safe fix never changes a real word, a verdict or a meaning."""

import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rally_lint.kinds.catalog import builtin_catalog
from rally_lint.model.run import Run
from rally_lint.parse.file import parse
from rally_lint.rules.typos import is_typo
from rally_lint.text.source import Source
from tests.authoring.test_fixes import fixed
from tests.support import COORD, example
from tests.test_templates import TEMPLATES, home_of

# For a word of a label, real words that look like it.
LOOKALIKES = {
    "Reviewer": "Reviewee Reviewers Review Previewer Reviser Renewer",
    "Review": "Preview Revise Reviews Reviewed Renew",
    "From": "Form Fro Frog",
    "Status": "Statue Statues Stats Stratus States",
    "Started": "Stated Stared Starred Restarted Startled Charted",
    "Owner": "Owned Downer Owners",
    "Task": "Ask Tusk Tasks Mask",
    "Decision": "Derision Precision Indecision Decisive",
    "Rationale": "Rational Irrational Rationed",
    "Changes": "Charges Chances Exchanges Changed",
    "Changed": "Unchanged Charged Hanged",
    "Created": "Crated Treated Recreated Cheated",
    "Ready": "Read Unready Already",
    "Scope": "Cope Score Slope",
    "Step": "Steep Stop Pets",
    "Owns": "Owes Disowns Snow",
    "Problem": "Problems",
    "Results": "Resorts Insults",
    "Tried": "Tired Tied Untried Trie",
    "Completion": "Complexion Competition Compilation",
    "Evidence": "Evident Evidenced",
    "Requested": "Unrequested Requester",
    "Type": "Typo Tape",
}
PLACES = [
    (template, found.span(1), other)
    for template in TEMPLATES
    for word, others in LOOKALIKES.items()
    for found in re.finditer(rf"^[-#* ]*[#*][\w ]*?\b({word})\b", template.example, re.MULTILINE)
    for other in others.split()
]


def words(text):
    return Counter(re.findall(r"[a-z]+", text.lower()))


@settings(max_examples=400)
@given(st.sampled_from(PLACES), st.sampled_from([str, str.lower, str.upper]))
def test_a_real_word_in_place_of_a_label_stays(place, case):
    template, (start, end), other = place
    before = template.example[:start] + case(other) + template.example[end:]
    assert words(fixed(home_of(template), before.encode()).decode()) == words(before)


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Reveiwer", "Reviewer"),
        ("Decison", "Decision"),
        ("Stattus", "Status"),
        ("Evidance", "Evidence"),
        ("Nextsteps", "Next Steps"),
    ],
)
def test_a_slip_is_still_a_typo(written, name):
    assert is_typo(written, name)


def test_nothing_is_assumed_about_a_team_s_own_label():
    assert not is_typo("Complaint", "Compliant")


VERDICTS = [
    "BLOCKED",
    "VARIANCE",
    "FAIL",
    "Failed",
    "PASS",
    "partial blocked",
    "RESOLVED",
    "**BLOCKED**",
    "~~PASS~~ BLOCKED",
]
REMARKS = ["", "Not safe to ship", "never merge", "no tests", "-1 from me", "to build", "unless P2 lands", "(twice)"]
SAYINGS = st.builds(
    lambda verdict, separator, remark: (verdict + separator + remark).strip(" —:,"),
    st.sampled_from([*VERDICTS, "", ""]),
    st.sampled_from([" ", " — ", ": ", ", "]),
    st.sampled_from(REMARKS),
)


def verdicts(text):
    [document] = parse(Source(COORD, text), builtin_catalog()).of_kind("coord")
    return [(entry.verdict, entry.steps) for entry in Run(document).verdicts]


@settings(max_examples=400)
@given(SAYINGS, SAYINGS, st.sampled_from(["—", "-"]))
def test_a_verdict_and_every_word_beside_it_stay(in_heading, in_field, dash):
    entry = (
        f"\n### 2026-05-08 10:00 UTC {dash} claude_code {in_heading}\n**Step:** P3\n**Verdict:** {in_field}\n"
        "**Evidence:** a\n**Requested action:** b\n"
    )
    run = example(COORD)
    after = fixed(COORD, (run + entry).encode()).decode()
    assert verdicts(after) == verdicts(run + entry)
    new_entry = after.removeprefix(run)
    # FAIL is the protocol's other spelling of VARIANCE.
    may_go = {"fail", "failed"} if verdicts(after)[-1][0] == "VARIANCE" else set()
    assert set(words(entry) - words(new_entry)) <= may_go
    assert set(words(new_entry)) - set(words(entry)) <= ({"note", "variance"} if may_go else {"note"})
    assert [remark for remark in REMARKS if remark.strip("()") in entry and remark.strip("()") not in new_entry] == []
