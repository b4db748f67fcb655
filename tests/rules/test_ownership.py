import pytest

from rally_lint import lint_text
from tests.support import THREAD, rules_in


def groups(dependencies):
    listed = "".join(
        f"  - Group {name}: work\n    - Files: {files}\n"
        for name, files in zip("ABC", ["a/", "b/", "a/x.py"], strict=True)
    )
    return f"## SHERPA_TO_RALLY_HANDOFF\n- Epic: e\n- Parallel Groups:\n{listed}- Dependencies: {dependencies}\n"


@pytest.mark.parametrize(
    ("dependencies", "overlaps"),
    [
        ("none", True),
        ("Group C needs a mail server", True),
        ("Group C depends on Group A", False),
        ("A → B → C", False),
        ("\n  - C after B\n  - B after A", False),
        ("A depends on B; C depends on B", True),
        ("A and C depend on B", True),
        ("Group A and Group C are independent", True),
    ],
)
def test_parallel_groups(dependencies, overlaps):
    assert rules_in(groups(dependencies)) == ["ownership-overlap"] * overlaps


def test_parallel_groups_in_yaml():
    text = (
        "SHERPA_TO_RALLY_HANDOFF:\n  epic: e\n  parallel_groups:\n    - {name: A, files: [a/]}\n    - {name: B, "
        "files: [a/x.py]}\n"
    )
    (found,) = lint_text(text, THREAD)
    assert found.message == '"A" and "B" may both write "a/x.py"'


def task_start(recipient, files):
    content = (
        f"## Task Start Instruction\\n### Overview\\na\\n### File Ownership\\nexclusive_write:\\n  - {files}\\n"
        "### Completion Criteria\\nb"
    )
    return f'---\nto: {recipient}\nsummary: five words make a summary\nmessage: "{content}"\n'


@pytest.mark.parametrize(("second", "overlaps"), [("tester", True), ("Back End", False)])
def test_task_starts(second, overlaps):
    text = task_start("back-end", "src/**") + task_start(second, "src/a.py")
    assert rules_in(text, ".ai/messages/a.yaml") == ["ownership-overlap"] * overlaps


def test_a_group_needs_its_files():
    assert rules_in(groups("none").replace("    - Files: a/x.py\n", "")) == ["missing-field"]
