"""The rules that need no template: what each finds, and what it must leave alone."""

import pytest

from rally_lint.ops.check import CheckOptions, check
from rally_lint.ops.project import open_project
from tests.conventions.samples import ENTRY, REASON, task
from tests.support import APPROVAL, COORD, HANDOFF, MEMORY, example, rules_in

REPORT = (
    "\n## Task Completion Report\n**Task:** Tides\n**Status:** Complete\n### Changed Files\n- None\n### Test Results\n"
)
REVISE = APPROVAL.replace("Approved", "Needs Revisions") + "**Next Steps:** Round down\n"


def lines_of(folder, path, text, rule):
    found = folder.write(path, text).check().diagnostics
    assert {one.rule for one in found} <= {rule}
    return [one.line for one in found]


@pytest.mark.parametrize("encoding", ["cp1252", "cp437"])
@pytest.mark.parametrize("text", ["Tides — high", "The café opens", "Done ✅ now", "Ship 🚀 it", "Left → right"])
def test_misread_text_is_found_with_what_was_meant(text, encoding, folder):
    (found,) = folder.write("CLAUDE.md", text.encode().decode(encoding)).check().diagnostics
    assert found.rule == "garbled-text"
    assert f'"{next(letter for letter in text if not letter.isascii())}"' in found.help


@pytest.mark.parametrize(
    "text",
    [
        "«\u00a0Le café\u00a0» est fermé\u00a0… SÃO PAULO, „Maß“, Überprüfung, 潮汐, прилив, Γεια",
        "Windows shows `â€”` for a dash.",
        "The wrong encoding gave â€” here.",
        "```\nâ€”\n</content>\n```",
        "<content>\nTides\n</content>",
        "A page\n\x0c\nbreak, \x1b[1mcolour\x1b[0m and \ufffd",
        'Send "Done\\n- one\\n- two" to the lead, and see C:\\new\\notes.',
        "tides/\n├── a.py\n└── b.py",
    ],
)
def test_text_that_only_looks_garbled(text, folder):
    assert folder.write("CLAUDE.md", text).rules() == []


def test_an_entry_written_with_escaped_line_breaks():
    text = example(MEMORY) + "\\n### 2026-05-05: Fares\\n**Decision:** Cents\\n**Rationale:** No rounding\n"
    assert rules_in(text, MEMORY) == ["garbled-text"]


@pytest.mark.parametrize(
    ("opening", "lines"),
    [
        ("# Rules\n> Keep under 20 tokens.", [2]),
        ("## Size\n- This file must stay below 10 lines.", [2]),
        ("Keep `CLAUDE.md` under 10 lines.", [1]),
        ("Keep this file under 25 lines.", []),
        ("Keep this file under 1k words.", []),
        ("## Commits\nKeep it under 10 words.", []),
        ("- Keep under 10 lines", []),
        ("Keep this file under 80 characters per line.", []),
        ("This file says that a function stays under 10 lines.", []),
    ],
)
def test_a_limit_counts_only_if_it_is_the_file_s_own(opening, lines, folder):
    assert lines_of(folder, "CLAUDE.md", opening + "\n" + "Use UTC.\n" * 30, "oversize") == lines


def test_only_what_is_loaded_whole_can_be_too_large(folder):
    for path in ("AGENTS.md", "HANDOFF.md", "DEVLOG.md", "old/HANDOFF.md", MEMORY, ".ai/archive/2025.md"):
        folder.write(path, "# Notes\n" + "Use UTC. " * 12_000)
    found = {one.path: one for one in folder.check().diagnostics if one.rule == "oversize"}
    assert found.keys() == {"AGENTS.md", "HANDOFF.md", MEMORY}
    assert "32,768" in found["AGENTS.md"].message
    assert "memory archive" in found[MEMORY].help


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (ENTRY + ENTRY.upper() + "And the fares.\n", [4]),
        (f"# Tides\n## Why\n{REASON}## Who\nCodex\n## How\n{REASON}" * 2, [8]),
        (ENTRY + ENTRY.replace("harbour", "port"), []),
        ("## Checks\nAll pass.\n" * 2, []),
        (f"## 2026-05-04\n### Checks\n{REASON}## 2026-05-05\n### Checks\n{REASON}", []),
        ("".join(f"# Round {n}\n## Parts\n### Tides\n{REASON}### Fares\n{REASON}" for n in (1, 2)), []),
        ("".join(f"# Round {n}\n## Parts\n### Tides\n{REASON}### Fares\n{REASON}" for n in (1, 1)), [7]),
    ],
)
def test_repeated_entries(text, lines, folder):
    assert lines_of(folder, "DEVLOG.md", text, "duplicate-entry") == lines


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("## ADR-1: UTC\n## ADR-01: Cents\n", [2]),
        ("## Tides\n### D-1: UTC\n### D-2: Metres\n## Fares\n### D-1: Cents\n### D-2: Euros\n", []),
        ("## FERRY-12: Began\n## FERRY-12: Ended\n", []),
        ("## ADR-2: UTC\n## ADR-2.1: Leap seconds\n", []),
    ],
)
def test_ids_in_a_log(text, lines, folder):
    assert lines_of(folder, "DECISIONS.md", text, "duplicate-id") == lines


def test_two_pieces_with_one_id():
    assert "duplicate-id" not in rules_in(example(COORD), COORD)
    assert rules_in(example(COORD).replace("P2", "P1"), COORD).count("duplicate-id") == 1


@pytest.mark.parametrize(
    ("status", "boxes", "lines"),
    [
        ("Done", "- [x] Load\n  - [ ] Parse\n- [ ] Test\n", [7]),
        ("'✅ Completed'", "- [ ] Make `optional` a keyword\n", [6]),
        ("In Progress", "- [ ] Load\n", []),
        ("Done in part", "- [ ] Load\n", []),
        ("Done", "- [ ] Load the tables\n  (deferred)\n  - [ ] Parse\n", []),
        ("Done", "- [ ] Load\n  - [x] Parse\n  - [ ] Manual test\n", []),
        ("Done", "**Optional:**\n\n- [ ] Load\n", []),
        ("Done", "```\n- [ ] Load\n```\n## Notes\n- [ ] An idea\n", []),
    ],
)
def test_open_boxes(status, boxes, lines, folder):
    assert lines_of(folder, "backlog/tasks/a.md", task(1, status, boxes), "unfinished-work") == lines


def test_an_old_record_s_open_box_is_left_to_an_audit(repo):
    path = "backlog/tasks/a.md"
    repo.write(path, task(1, "Done", "- [ ] Load\n").replace("\n", "\r\n")).commit()
    assert repo.rules() == []
    assert repo.rules(path) == ["unfinished-work"]
    assert check(open_project(repo.root), (), CheckOptions(every_record=True)).warnings == 1
    assert repo.append(path, "More\n").rules() == ["unfinished-work"]


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        (REPORT + "- [ ] Tests\n", ["unfinished-work"]),
        (REPORT + "- [x] Tests\n### Notes\n- [ ] An idea\n", []),
        (HANDOFF + REVISE + REPORT + "- Passed\n", ["status-mismatch"]),
        (HANDOFF + REVISE + "\n" + HANDOFF + APPROVAL + REPORT + "- Passed\n", []),
    ],
)
def test_a_completion_report_that_comes_too_soon(text, rules):
    assert rules_in(text) == rules


def test_adding_an_entry_again_stores_it_once(ferry):
    def add(rationale):
        done = ferry.run("memory", "add", "Fares", "--decision", "Use cents", "--rationale", rationale)
        assert done.returncode == 0, done.stderr
        return done.stdout

    add("No rounding")
    assert "Nothing was added" in add("No rounding")
    assert "Fares (2)" in add("The bank does")
    assert ferry.read(MEMORY).count("Use cents") == 2
