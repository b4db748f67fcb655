"""Text that resembles a fault and is none, and faults that stand beside a word which often excuses one."""

import pytest

from tests.audit.support import CODE, GUIDE, audited, checked, commit_on, lines

TASKS = "specs/001-tides/tasks.md"
HEDGED = [
    "`src/tides.py` generates the tables.",
    "Keep modules small, like `src/tides.py`.",
    "## Examples\n\n- `src/tides.py`",
    "```sh\npython src/tides.py --all\n```",
]


@pytest.mark.parametrize("text", HEDGED)
def test_a_hedged_line_that_is_older_than_the_deletion_is_reported(repo, text):
    repo.write("src/tides.py", CODE).write(GUIDE, f"# Guide\n\n{text}\n").commit()
    repo.delete("src/tides.py")
    assert len(lines(checked(repo), "dead-path")) == 1
    repo.commit()
    assert len(lines(audited(repo), "dead-path")) == 1


@pytest.mark.parametrize("text", HEDGED)
def test_a_hedged_line_that_came_later_is_left_alone(repo, text):
    repo.write("src/tides.py", CODE).write(GUIDE, "# Guide\n\nRead `src/tides.py`.\n").commit()
    repo.delete("src/tides.py").write(GUIDE, f"# Guide\n\n{text}\n")
    assert lines(checked(repo), "dead-path") == []
    repo.commit()
    assert lines(audited(repo), "dead-path") == []


@pytest.mark.parametrize(
    "text",
    [
        "We will remove `src/tides.py`.",
        "The build generates `src/tides.json`.",
        "```sh\nrm src/tides.py\n```",
        "```sh\npython build.py > src/tides.py\n```",
        "## History\n\n```sh\npython src/tides.py\n```",
    ],
)
def test_an_old_line_that_allows_for_the_deletion_is_left_alone(repo, text):
    repo.write("src/tides.py", CODE).write("src/tides.json", "{}").write(GUIDE, f"# Guide\n\n{text}\n").commit()
    repo.delete("src/tides.py").delete("src/tides.json").commit()
    assert lines(audited(repo), "dead-path") == []


def test_a_path_in_code_may_be_in_any_script(repo):
    repo.write("docs/潮汐.md", "表\n").write(GUIDE, "`docs/潮汐.md`\n").commit()
    repo.delete("docs/潮汐.md").commit()
    assert lines(audited(repo), "dead-path") == [1]


@pytest.mark.parametrize(("heading", "count"), [("Layout", 1), ("Proposed layout", 0), ("Target layout", 0)])
def test_a_diagram_of_an_aim_is_not_held_to_the_files(repo, heading, count):
    for name in "abcde":
        repo.write(f"src/{name}.py", "")
    branches = "".join(f"├── {name}.py\n" for name in "abcdef")
    repo.write(GUIDE, f"# Guide\n\n## {heading}\n\n```\nsrc/\n{branches}```\n").commit()
    assert len(lines(audited(repo), "dead-path")) == count


@pytest.mark.parametrize(
    ("task", "count"),
    [
        ("Import the client from `../db/client.js`", 0),
        ("Write `src/db/client.js`", 1),
        ("Write `src/db/pool.ts` (put in client.ts)", 0),
        ("Write `src/db/pool.ts` - a pool for Node.js", 1),
    ],
)
def test_an_import_or_a_corrected_task_claims_no_file(repo, task, count):
    repo.write(".specify/memory/a.md", "").write("src/db/client.ts", "").write(TASKS, f"- [x] {task}\n").commit()
    assert len(lines(audited(repo), "missing-file")) == count


@pytest.mark.parametrize(("heading", "count"), [("2020-01-01: Tides", 1), ('`tides(day="2020-01-01")`', 0)])
def test_a_date_in_a_headings_code_is_no_stamp(repo, monkeypatch, heading, count):
    commit_on(repo.write("a.py", CODE), "2026-05-01", monkeypatch)
    repo.write("DECISIONS.md", f"# Decisions\n\n## {heading}\n").commit()
    assert len(lines(audited(repo), "invented-date")) == count


def test_an_audit_with_nothing_to_read_says_so(repo):
    repo.write("a.py", CODE).commit()
    assert repo.run("audit").stdout.startswith("Nothing was checked: no agent files")
