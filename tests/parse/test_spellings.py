import pytest

from rally_lint import lint_text
from rally_lint.kinds.catalog import builtin_catalog
from rally_lint.parse.file import parse
from rally_lint.text.source import Source
from tests.support import APPROVAL, HANDOFF, THREAD, edited, marked, rules_in

FIELDS = "**From:** Codex\n**To:** Claude Code\n"


def first(text, path=THREAD):
    return parse(Source(path, text), builtin_catalog()).documents[0].root


@pytest.mark.parametrize(
    "fields",
    [
        "**From**: Codex\n**To**: Claude Code\n",
        "FROM: Codex\nto: Claude Code\n",
        "- From: Codex\n- **To:** Claude Code\n",
        "1. **From:** Codex\n2. **To:** Claude Code\n",
        "• From: Codex\n• To: Claude Code\n",
        "> **From:** Codex\n> **To:** Claude Code\n",
        "**From:** Codex | **To:** Claude Code\n",
        "From: Codex · To: Claude Code\n",
        "| Field | Value |\n|---|---|\n| **From** | Codex |\n| To: | Claude Code |\n",
        "| From | Codex |\n|---|---|\n| To | Claude Code |\n",
        "### From: Codex\n### To: Claude Code\n",
        "### From\n\nCodex\n\n### To\nClaude Code\n",
        "### Metadata\n\n- From: Codex\n- To: Claude Code\n",
        "**From:**\nCodex\n**To:**\nClaude Code\n",
        "**From: Codex**\n__To:__ Claude Code\n",
        "👤 **From:** Codex  \n:robot: **To:** Claude Code\\\n",
        "**From:**\u00a0Codex<br>\n**To\u00a0:** Claude Code\n",
        "**From:** Codex\n**To:** Claude Code\n---\n",
        "**From:** Codex\n\n**To:** Claude Code\n---\n",
        "<details>\n**From:** Codex <!-- who -->\n**To:** Claude Code\n</details>\n",
    ],
)
def test_field_spellings(fields):
    text = edited(HANDOFF, FIELDS, fields)
    root = first(text)
    assert [Source("", text).slice(root.fields[name].span) for name in ("From", "To")] == ["Codex", "Claude Code"]
    assert rules_in(text) == []


def test_fields_in_front_matter():
    text = "---\nfrom: Codex\nto: Claude Code\ndate: 2026-05-04\n---\n" + edited(HANDOFF, FIELDS, "")
    assert first(text).string("Date") == "2026-05-04"
    assert rules_in(text) == []


@pytest.mark.parametrize(
    "fields",
    [
        "**From:** Codex\n**To:**\n",
        "**From:** Codex\n**To:**\n\nThis sentence is prose, and no name.\n",
        "**From:** Codex\n\n```\n**To:** Claude Code\n```\n",
        "**From:** Codex\n<!--\n**To:** Claude Code\n-->\n",
        "**From:** Codex <!--\n**To:** Claude Code -->\n",
        "**From:** Codex\n\n| To | From |\n|---|---|\n| 1 | 2 |\n",
        "**From:** Codex\n\n> ## Handoff: Old\n> **To:** Claude Code\n",
        "**From:** Codex\n\n**Created:**\n- To: the new queue\n",
    ],
)
def test_what_is_no_field(fields):
    assert rules_in(edited(HANDOFF, FIELDS, fields)) == ["missing-field"]


@pytest.mark.parametrize(
    "label",
    [
        "### Changes Made",
        "###### 📋 2. changes made:",
        "### **Files Modified** (3)",
        "**Changed Files**",
        "### 1️⃣ Created",
        "**Created**:",
    ],
)
def test_section_spellings(label):
    assert rules_in(edited(HANDOFF, "**Changes Made:**", label)) == []


def test_underlined_headings():
    text = f"Handoff: Tides\n===\n{FIELDS}\nCreated\n---\n- A loader\n\nReady for Review\n---\nAll of it.\n"
    assert rules_in(text) == []
    assert rules_in(edited(HANDOFF, "## Handoff: Tides", "Handoff: Tides\n---")) == []


def test_a_heading_pasted_with_colour_codes():
    assert first(edited(HANDOFF, "## Handoff: Tides", "\x1b[32m## Handoff: Tides\x1b[0m")).string("Subject") == "Tides"


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        ("Made:**\n", "Made:**\n\n**Backend:**\n- Loader\n\n**Frontend:**\n", []),
        ("- Is the rounding right?", "**Read the loader first.**", []),
        ("- Is the rounding right?", "\n**Notes:**\nNone", ["missing-section"]),
        ("**Changes Made:**\n- Heights are in centimetres", "**Created:** 2026-05-04", ["missing-section"]),
        ("**Ready for Review:**\n- Is the rounding right?", "Ready for Final Approval", []),
        ("Codex\n**To:**", "Codex → **To:**", []),
        ("Claude Code", "[agent] (please review)", ["unfilled-placeholder"]),
        ("Is the rounding right?", "[SeaDex]", []),
    ],
)
def test_layouts_that_agents_write(old, new, rules):
    assert rules_in(edited(HANDOFF, old, new)) == rules


@pytest.mark.parametrize("status", ["Unapproved", "Approved: no", "Not rejected", "Pass 2: needs revisions"])
def test_help_never_suggests_the_opposite_verdict(status):
    (found,) = lint_text(HANDOFF + edited(APPROVAL, "Approved", status), THREAD)
    assert (found.rule, "mean `Approved`" in found.help, "mean `Rej" in found.help) == ("invalid-value", False, False)


def test_a_label_straight_after_a_list_starts_a_section():
    assert rules_in(edited(HANDOFF, "centimetres\n\n", "centimetres\n")) == []


def test_text_above_a_divider_stays_in_its_section():
    assert rules_in("## Question\n**Task:** a\n### Question\nMetres or feet\n---\n") == []


def test_a_section_at_the_documents_own_level_is_explained():
    (found,) = lint_text(edited(HANDOFF, "**Ready for Review:**", "## Ready for Review"), THREAD)
    assert (found.rule, found.line) == ("missing-section", 1)
    assert "line 9 is outside it" in found.help


@pytest.mark.parametrize(("old", "new"), [("**From:**", "**Form:**"), ("**Changes Made:**", "**Chnages Made:**")])
def test_a_misspelt_label_is_named(old, new):
    (found,) = lint_text(edited(HANDOFF, old, new), THREAD)
    assert f'Change "{new.strip("*:")}"' in found.help


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("✅ **APPROVE** with nits", "Approved"),
        (":white_check_mark: Approved", "Approved"),
        ("Not approved", "Needs Revisions"),
        ("❌ Changes requested", "Needs Revisions"),
        ("needs_revisions", "Needs Revisions"),
        ("~~Approved~~ Rejected", "Rejected"),
        ("Approved? No", None),
        ("Unapproved", None),
        ("Approved / Needs Revisions / Rejected", None),
    ],
)
def test_values(written, meant):
    assert first(edited(APPROVAL, "Approved", written)).string("Status") == (meant or written)


@pytest.mark.parametrize(
    ("value", "is_placeholder"),
    [
        *(
            (text, True)
            for text in [
                "[what changed]",
                "<what changed>",
                "TBD",
                "_todo_",
                "...",
                "[ ] [step]",
                "[path]: [why]",
                "{{WHAT}}",
            ]
        ),
        *(
            (text, False)
            for text in [
                "[log](a.md)",
                "[x] done",
                "[ ] open",
                "[api] faster",
                "[src/**, a.py]",
                "`{{WHAT}}`",
                "`[a b]`",
            ]
        ),
        *(
            (text, False)
            for text in [
                "TODO: rounding",
                "uses ${{ TOKEN }}",
                "<https://example.com>",
                "[EMERGENCY STOP]",
                "a [b c] d",
                "<br>",
            ]
        ),
    ],
)
def test_placeholders(value, is_placeholder):
    assert rules_in(edited(HANDOFF, "Is the rounding right?", value)) == ["unfilled-placeholder"] * is_placeholder


@pytest.mark.parametrize(
    ("old", "new", "place"),
    [
        ("Approved", "[Approved or not]", "[Approved or not]"),
        (": Tides", ": [subject]", "[subject]"),
        ("\n**S", "\n<!-- TEMPLATE NOTE: x -->\n**S", "<!-- TEMPLATE NOTE: x -->"),
    ],
)
def test_a_placeholder_is_one_finding_at_its_place(old, new, place):
    text = HANDOFF + edited(APPROVAL, old, new)
    (found,) = lint_text(text, THREAD)
    assert (found.rule, marked(text, found)) == ("unfilled-placeholder", place)


@pytest.mark.parametrize(
    ("again", "rules"), [("**To:** Cursor", ["duplicate-field"]), ("**To:** claude_code (again)", [])]
)
def test_a_repeated_field(again, rules):
    assert rules_in(edited(HANDOFF, FIELDS, f"{FIELDS}{again}\n")) == rules


def test_a_field_in_a_section_does_not_override_the_documents_own():
    text = HANDOFF + edited(
        APPROVAL, "**Status:** Approved", "\n### Security\n**Status:** fine\n\n### Verdict\nApproved"
    )
    assert rules_in(text) == []
