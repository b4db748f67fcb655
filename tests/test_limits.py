import pytest

from rally_lint import RallyError, lint_text
from tests.support import HANDOFF, THREAD, rules_in

YAML = ".ai/messages/a.yaml"
BOMB = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{new}: &{new} [{', '.join(['*' + old] * 9)}]\n" for old, new in zip("abcdefghi", "bcdefghij", strict=True)
)
PAST_A_LIMIT = {
    "size": (THREAD, "a" * (8 * 2**20 + 1), "8 MiB"),
    "lines": (THREAD, "- a\n" * 300_000, "lines"),
    "blocks": (THREAD, "- a\n" * 190_000, "list items"),
    "quadratic quotes": (THREAD, "> # a\nb\n" * 5000, "too much work"),
    "deep list": (THREAD, "".join("  " * depth + "- a\n" for depth in range(40)), "nested"),
    "deep quote": (THREAD, ">" * 10_000 + " a", "nested"),
    "documents": (THREAD, "## Question\n" * 6000, "documents"),
    "deep YAML": (YAML, "[" * 100_000, "nested"),
    "YAML aliases": (YAML, BOMB, "too much work"),
    "deep JSON": (".ai/messages/a.json", "[" * 100_000, "nested"),
    "deep call": (THREAD, "```\nSendMessage({to: " + "[" * 1000 + "\n```", "nested"),
    "ownership": (
        YAML,
        "ownership_map:\n" + "".join(f"  a{n}: {{exclusive_write: [d{n}/]}}\n" for n in range(3000)),
        "ownership",
    ),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_file_past_a_limit_gets_one_finding_that_names_it(name):
    path, text, said = PAST_A_LIMIT[name]
    (found,) = lint_text(text, path)
    assert found.rule == "unreadable-file"
    assert said in found.message


def test_text_after_a_deep_list_is_still_read():
    deep = "".join("  " * depth + "- a\n" for depth in range(15))
    assert rules_in(f"{HANDOFF}{deep}\n## Question\n\n**Task:** b\n") == ["missing-section"]


def test_a_wide_table_is_no_burden():
    assert rules_in(HANDOFF + "\n" + "|a" * 256 + "|\n" + "|-" * 256 + "|\n" + "|a\n" * 256) == []


def test_ordinary_text_past_a_limit_does_not_pass_as_clean():
    with pytest.raises(RallyError, match="nested"):
        lint_text("## Handoff: a\n" + ">" * 100 + " a")
