"""A file that no commit had is reported only if the record plainly says that it was written."""

import pytest

from tests.audit.support import CODE, checked, count_in, lines

TASKS = "openspec/changes/archive/2026-05-04-tides/tasks.md"


@pytest.fixture
def started(repo):
    repo.write("src/boats.py", CODE).commit()
    return repo


@pytest.mark.parametrize(
    "task",
    [
        "Create `src/tides.py`",
        "T012 [P] [US1] Implement the tables in src/tides.py",
        "**Task 2.1:** Updated `src/tides.py` (AC: 1)",
        "Contract test for the tables in `src/tides.py`",
        "`src/tides.py`: load the tables",
        "Fix the rounding in `src/tides.py` ✅",
        "Create `src/tides.py` to save notes",
        "Write `src/tides.py` — the loader of the tables",
    ],
)
def test_a_task_that_makes_a_file_claims_it(started, task):
    assert count_in(started.write(TASKS, f"- [x] {task}\n"), "missing-file") == 1


@pytest.mark.parametrize(
    "task",
    [
        "Read `src/tides.py`",
        "Mover `src/tides.py` a `lib/`",
        "Add the tables from `src/tides.py`",
        "Write a loader, following `src/tides.py`",
        "Create `src/tides.py` (loads the tables) (✅ one module for each harbour)",
        "Create `src/tides.py` — folded together with the boats",
        "Create `src/tides.py`. Note: the boats have it",
        "Add a type in `@src/harbour/tides.py`",
    ],
)
def test_any_other_task_does_not(started, task):
    assert count_in(started.write(TASKS, f"- [x] {task}\n"), "missing-file") == 0


@pytest.mark.parametrize(
    ("name", "opening", "count"),
    [("epics", "", 0), ("1-2-summary", "", 1), ("1-2", "Status: review\n\n", 1), ("1-2", "Status: drafted\n\n", 0)],
)
def test_a_list_of_files_counts_in_a_record_that_was_written_after_the_work(started, name, opening, count):
    started.write(f"_bmad-output/{name}.md", f"{opening}**Files modified:**\n- `src/tides.py`\n")
    assert count_in(started, "missing-file") == count


@pytest.mark.parametrize(("folders", "count"), [("old", 1), ("src", 0), ("main/java", 0)])
def test_folders_may_be_left_out_on_purpose(started, folders, count):
    started.write(f"harbour/{folders}/steps/TideSteps.java", CODE).commit()
    assert count_in(started.write(TASKS, "- [x] Write `harbour/steps/TideSteps.java`\n"), "missing-file") == count


@pytest.mark.parametrize(("neighbour", "count"), [("design.md", 1), ("verify-report.md", 0), ("outcome.md", 0)])
def test_a_report_beside_archived_tasks_may_explain_their_boxes(repo, neighbour, count):
    repo.write(TASKS, "- [ ] Load the tables\n").write(TASKS.replace("tasks.md", neighbour), "# Tides\n")
    assert count_in(repo, "unfinished-work") == count


@pytest.mark.parametrize(("box", "count"), [("x", 2), (" ", 0)])
def test_the_files_of_an_open_task_are_not_claimed(started, box, count):
    tasks = f"- [x] Plan\n- [{box}] Write `src/tides.py`\n\n**Files created:**\n- `src/tides.py`\n"
    assert count_in(started.write(TASKS, tasks), "missing-file") == count


@pytest.mark.parametrize(("third", "count"), [("boats", 2), ("piers", 0)])
def test_an_old_record_with_few_of_its_files_here_is_of_another_checkout(started, third, count):
    tasks = "".join(f"- [x] Write `src/{name}.py`\n" for name in ("tides", "fares", third))
    assert count_in(started.write(TASKS, tasks), "missing-file") == count


def test_a_new_record_answers_for_all_of_its_files(started):
    started.write(TASKS, "".join(f"- [x] Write `src/{name}.py`\n" for name in ("tides", "fares", "piers")))
    assert lines(checked(started), "missing-file") == [1, 2, 3]


@pytest.mark.parametrize(("note", "count"), [("It went well.", 1), ("Superseded by story 2.", 0)])
def test_closing_notes_may_call_the_work_off(repo, note, count):
    repo.write("_bmad-output/1-1.md", f"Status: done\n## Tasks\n- [ ] Load\n## Resolution\n{note}\n")
    assert count_in(repo, "unfinished-work") == count


@pytest.mark.parametrize(("question", "count"), [("which harbour?", 1), ("retention period not specified", 0)])
def test_a_templates_sample_question_is_not_the_teams(repo, question, count):
    repo.write("specs/001-tides/tasks.md", "- [x] Load\n")
    repo.write("specs/001-tides/spec.md", f"Keep it for [NEEDS CLARIFICATION: {question}]\n")
    assert count_in(repo, "unfilled-placeholder") == count


@pytest.mark.parametrize(("label", "count"), [("new", 1), ("harbour-portal", 0), ("in the portal repo", 0)])
def test_a_listed_file_may_be_labelled_with_its_repository(started, label, count):
    started.write("_bmad-output/1-1.md", f"## File List\n- `src/tides.py` ({label})\n")
    assert count_in(started, "missing-file") == count


@pytest.mark.parametrize(
    ("opening", "box", "count"), [("", "Load", 1), ("### Task 1\n", "Load", 0), ("", "0.3: If it fails, stop", 0)]
)
def test_a_tasks_status_and_a_branch_not_taken_are_no_unfinished_work(repo, opening, box, count):
    repo.write("_bmad-output/1-1.md", f"# Tides\n{opening}Status: done\n## Tasks\n- [ ] {box}\n")
    assert count_in(repo, "unfinished-work") == count


@pytest.mark.parametrize(("quoted", "count"), [("it", 1), (r"`run \`it\` now`", 0)])
def test_escaped_backticks_hide_where_code_ends(repo, quoted, count):
    assert count_in(repo.write("AGENTS.md", rf"Print {quoted} \n# One \n# Two" + "\n"), "garbled-text") == count


@pytest.mark.parametrize(("name", "count"), [("cafe.wav", 1), ("cafÃ©.wav", 0)])
def test_a_report_may_quote_data_that_is_garbled(repo, name, count):
    assert count_in(repo.write("AGENTS.md", f'- `{name}` (title: "CafÃ©")\n'), "garbled-text") == count


@pytest.mark.parametrize(("title", "count"), [("Fares for the ferry", 1), ("Tides for the harbour", 0)])
def test_an_entry_may_be_rewritten_when_its_work_ends(repo, title, count):
    repo.write("DEVLOG.md", "## Tides for the harbour (Started: 2026-05-04)\nWe mean to load a table for each day.\n")
    repo.commit()
    assert count_in(repo.write("DEVLOG.md", f"## {title} (Shipped: 2026-05-09)\nDone.\n"), "memory-rewritten") == count


def test_a_chunk_inside_a_fence_is_named_as_what_closed_it_early(repo):
    repo.write("AGENTS.md", "```md\n```{r}\nplot(tides)\n```\n```\n\nText\n")
    (found,) = [one for one in checked(repo).diagnostics if one.rule == "unclosed-fence"]
    assert "fence on line 1 holds another" in found.help
