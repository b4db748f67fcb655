import pytest

from rally_lint.kinds.catalog import builtin_catalog
from rally_lint.parse.file import parse
from rally_lint.text.source import Source
from tests.support import HANDOFF, THREAD, rules_in


@pytest.mark.parametrize(
    ("path", "text", "kinds"),
    [
        ("pkg/.AI/system.MD", "a", ["system"]),
        (".ai/guide_x.md", "a", ["guide"]),
        (".ai/COMMIT_GUIDE.md", "a", []),
        ("docs.dgl.ai/GUIDE_x.md", "a", []),
        (".ai/agents/README.md", "a", []),
        ("docs/AGENT_MEMORY.md", "# About memory\n", []),
        ("docs/AGENT_MEMORY.md", "### 2026-05-04 - Shipped\n", ["memory"]),
        ("a.md", "## Review: what to look for\n\n**Status:** draft\n", []),
        ("a.md", "## Review: third quarter\n\n### Next Steps\nHire.\n", []),
        ("a.md", "## Review-driven design\n\n**Reviewer:** a\n", []),
        ("a.md", "# 🔍 Review — Tides\n\n**Reviewer:** a\n", ["review"]),
        ("a.md", "## Question\n\n### Question\nWhy?\n", []),
        ("a.md", "# Failure Report - Tides\n**Task:** a\n", ["failure-report"]),
        ("a.md", "# Failure Report Format\n**Task:** a\n", []),
        ("a.md", "## HTTP_TO_GRPC_REQUEST\nSets the mode.\n", []),
        ("a.md", f"```\n{HANDOFF}```\n<!--\n{HANDOFF}-->\n", []),
        (THREAD, "## Failure Report\n", ["failure-report"]),
        (THREAD, "## Question\n**Task:** a\n### Question\nb\n## Question\n", ["question", "question"]),
        (THREAD, f"# Handoff: The whole thread\n\n{HANDOFF}", ["handoff"]),
        (THREAD, f"{HANDOFF}\n### Question\nMetres?\n", ["handoff"]),
        (THREAD, f"{HANDOFF}\n### Review: Tides\n", ["handoff", "review"]),
        (THREAD, "## SCOUT_TO_BUILDER_REQUEST\n", ["agent-handoff"]),
        (THREAD, "## NEXUS\\_HANDOFF\n", ["agent-handoff"]),
        (THREAD, "NEXUS_HANDOFF:\n  summary: a\n", ["agent-handoff"]),
        (THREAD, f"{HANDOFF}\n```yaml\nNEXUS_HANDOFF:\n  summary: a\n```\n", ["handoff"]),
    ],
)
def test_kinds(path, text, kinds):
    assert [found.kind.name for found in parse(Source(path, text), builtin_catalog()).documents] == kinds


def test_a_forced_kind_needs_no_heading():
    assert rules_in("**Reviewer:** a\n", "a.md", kind="review") == ["missing-field"]
    assert rules_in("type: shutdown_request\n", "a.md", kind="message") == ["missing-field"]


@pytest.mark.parametrize("text", ["", "```\nopen", "<<<<<<< HEAD\n", "---\na: [\n---\n", "- TODO\n{{NAME}}"])
def test_ordinary_markdown_gets_nothing(text):
    assert rules_in(text + "\n## Question\n", "README.md") == []


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("---\nargument-hint: [a] [b]\n---\nDo it.", []),
        ("Fill in {{NAME}}.\n- TODO", []),
        ("---\nname: 'open\n---\nDo it.", ["invalid-syntax"]),
        ("---\nname: a\nDo it.", ["invalid-syntax"]),
        ("---\n- a\n---\nDo it.", ["invalid-syntax"]),
    ],
)
def test_front_matter_of_commands(text, rules):
    assert rules_in(text, ".ai/commands/a.md") == rules


@pytest.mark.parametrize(
    ("fault", "rule"),
    [
        ("```\n", "unclosed-fence"),
        ("<!-- note\n", "unclosed-fence"),
        ("<<<<<<< a\nb\n=======\nc\n>>>>>>> d\n", "merge-conflict"),
    ],
)
def test_a_file_that_does_not_parse_gets_that_finding_alone(fault, rule):
    assert rules_in(f"## Failure Report\n\n{fault}\n{HANDOFF}") == [rule]


def test_conflict_markers_in_a_fence_are_an_example():
    assert rules_in("```\n<<<<<<< a\n=======\n>>>>>>> b\n```\n", ".ai/GUIDE_GIT.md") == []


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("# Memory\n", []),
        ("## Design Decisions\n### Entry Format\n- [title here]\n### YYYY-MM-DD: Title\n**Decision:** ...\n", []),
        (
            "## Design Decisions\n### 2026\n#### May 4, 2026 — A\n**Decision:** b\n**Why:**\n\nBecause it is "
            "so much simpler.\n",
            [],
        ),
        ("## Design Decisions\n### Metres\n**Decision:** a\n**Rationale:** b\n", ["invalid-value"]),
        ("## Design Decisions\n### 2026-02-30: A\n**Decision:** a\n**Rationale:** b\n", ["invalid-value"]),
        ("## Design Decisions\n### 2026-02-03: A\n**Decision:**\n**Rationale:** b\n", ["missing-field"]),
        ("## Log\n### 2026-02-03: A\nFree text.\n", []),
    ],
)
def test_memory_entries(text, rules):
    assert rules_in(text, ".ai/AGENT_MEMORY.md") == rules


def test_no_active_task_under_its_heading():
    assert rules_in("# Task\n## Active Work\nNo active task.\n", ".ai/CURRENT_TASK.md") == []


def test_a_free_section_that_is_only_a_hint():
    assert rules_in("## Constraints\n[list them]\n## Style\nSee [the guide]\n", ".ai/SYSTEM.md") == [
        "unfilled-placeholder"
    ]
