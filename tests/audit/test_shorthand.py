"""A writer's shorthand and habits are no defects. Each test also has the plain case, which is reported."""

import pytest

from tests.audit.support import CODE, GUIDE, count_in, real_branches

ARCHIVED = "openspec/changes/archive/2026-05-04-tides/tasks.md"


@pytest.mark.parametrize(
    ("claimed", "delivered", "count"),
    [
        ("tides/index.ts", "tides/src/index.ts", 0),
        ("tides/index.ts", "boats/src/index.ts", 1),
        ("tides/pdf-export.spec.ts", "tides/pdf/crew.spec.ts", 0),
        ("tides/pdf-export.spec.ts", "tides/pdf/crew.ts", 1),
        ("tides/tides-service.ts", "tides/service.ts", 0),
        ("tides/boats-service.ts", "tides/service.ts", 1),
    ],
)
def test_a_claimed_path_may_be_short_for_what_was_delivered(repo, claimed, delivered, count):
    repo.write("tides/main.ts", CODE).write("web/index.ts", CODE).write(delivered, CODE)
    assert count_in(repo.write(ARCHIVED, f"- [x] Create `{claimed}`\n"), "missing-file") == count


@pytest.mark.parametrize(("word", "count"), [("and", 1), ("ou", 0), ("oder", 0), ("o", 0)])
def test_a_claim_may_offer_an_alternative_in_another_language(repo, word, count):
    repo.write("src/boats.py", CODE).write(ARCHIVED, f"- [x] Write `src/tides.py` ({word} `src/boats.py`)\n")
    assert count_in(repo, "missing-file") == count


@pytest.mark.parametrize(("name", "count"), [("005_tables.sql", 1), ("005-008_tables.sql", 0)])
def test_a_range_in_a_diagram_is_not_one_file(repo, name, count):
    repo.write(GUIDE, f"```\nsrc/\n{real_branches(repo, 15)}└── {name}\n```\n")
    assert count_in(repo, "dead-path") == count


@pytest.mark.parametrize(("line", "count"), [("✓ Heights in `src/tides.py`", 1), ("✓ `src/tides.py` — v1.1", 0)])
def test_what_a_release_shipped_is_past(repo, line, count):
    repo.write("src/tides.py", CODE).write(GUIDE, f"- {line}\n").commit()
    assert count_in(repo.delete("src/tides.py"), "dead-path") == count


@pytest.mark.parametrize("body", ["- Run `npm run e2e`\n", "```sh\nnpm run e2e\n```\n"])
@pytest.mark.parametrize(("lead", "count"), [("To implement a feature:", 1), ("**Tests (to implement):**", 0)])
def test_a_command_may_be_yet_to_be_made(repo, body, lead, count):
    repo.write("package.json", '{"scripts": {"build": "tsc"}}').write(GUIDE, f"{lead}\n{body}")
    assert count_in(repo, "dead-command") == count


@pytest.mark.parametrize(("unticked", "ticked", "count"), [(9, 0, 9), (10, 3, 0), (10, 4, 10)])
def test_an_owner_may_not_use_the_boxes(repo, unticked, ticked, count):
    for number, mark in enumerate(" " * unticked + "x" * ticked, 1):
        text = f"---\nid: task-{number}\nstatus: Done\n---\n## Acceptance Criteria\n- [{mark}] The tables load\n"
        repo.write(f"backlog/tasks/task-{number}.md", text)
    assert count_in(repo, "unfinished-work") == count
