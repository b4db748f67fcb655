"""What a writer did on purpose is no defect, and a message says no more than is so."""

import textwrap

import pytest

from rally_lint.mentions.state import open_state
from rally_lint.text.checkboxes import has_tick
from tests.audit.support import CODE, GUIDE, audited, commit_on, lines, real_branches, said

STORY = "_bmad-output/1-2-tides.md"


def messages_in(repo, rule):
    repo.commit()
    return [message for _, _, message in said(audited(repo), rule)]


def boxes(marks, word):
    return "".join(f"- [{mark}] {word} {number}\n" for number, mark in enumerate(marks))


@pytest.mark.parametrize(
    ("criteria", "tasks", "open_boxes"), [("   ", "xx", 0), ("x   ", "xx", 3), ("   ", "", 3), ("   ", "x    ", 4)]
)
def test_criteria_count_where_they_are_used_as_a_checklist(repo, criteria, tasks, open_boxes):
    text = f"Status: done\n## Acceptance Criteria\n{boxes(criteria, 'Tide')}## Tasks\n{boxes(tasks, 'Load')}"
    messages = messages_in(repo.write(STORY, text), "unfinished-work")
    assert [f" {open_boxes} boxes" in message for message in messages] == [True] * bool(open_boxes)


@pytest.mark.parametrize(("note", "count"), [("Task 2 was left unchecked", 0), ("Caching was deferred", 1)])
def test_a_listed_note_may_speak_of_the_open_boxes(repo, note, count):
    repo.write(STORY, f"Status: done\n## Tasks\n{boxes('x   ', 'Load')}## Notes\n- {note}\n")
    assert len(messages_in(repo, "unfinished-work")) == count


@pytest.mark.parametrize(("more", "count"), [("", "but 3"), ("- [ ] Cache (optional)\n", "but at least 3")])
def test_the_count_of_open_boxes_is_true(repo, more, count):
    repo.write(STORY, f"Status: done\n## Tasks\n{boxes('   ', 'Load')}{more}")
    assert messages_in(repo, "unfinished-work") == [f'The status is "done", {count} boxes are still open']


@pytest.mark.parametrize("text", ["- [x] a", "1. [X] a", "|[x]|", "[x]"])
def test_a_tick_is_told_from_code_and_links(text):
    assert has_tick(text)
    assert not has_tick("- [ ] `row[x]` and [x](x.md)")


@pytest.mark.parametrize(
    ("title", "line", "count"),
    [
        ("Encoding faults", "Café shows as CafÃ©", 0),
        ("Encoding faults", 'The export has "CafÃ©"', 0),
        ("Encoding faults", "Meet at the cafÃ©", 1),
        ("Harbours", 'The sign says "CafÃ©"', 1),
        ("Harbours", "With `latin-1` it reads cafÃ©", 0),
    ],
)
def test_garbled_text_may_be_a_specimen(repo, title, line, count):
    assert len(messages_in(repo.write(GUIDE, f"# {title}\n\n{line}\n"), "garbled-text")) == count


@pytest.mark.parametrize(("blanks", "count"), [(9, 9), (10, 1)])
def test_an_untouched_template_is_one_finding(repo, blanks, count):
    text = "".join(f"### [PRINCIPLE_{number}_NAME]\n" for number in range(blanks))
    messages = messages_in(repo.write(".specify/memory/constitution.md", text), "unfilled-placeholder")
    assert len(messages) == count
    assert ("still a template, with 10 placeholders" in messages[0]) == (count == 1)


@pytest.mark.parametrize(("new", "fate"), [("tides", "gave way to the folder src/tides/"), ("boats", "was deleted")])
def test_a_module_may_become_a_package(repo, new, fate):
    repo.write("src/tides.py", CODE).write(GUIDE, "Heights are in `src/tides.py`.\n").commit()
    commit = repo.delete("src/tides.py").write(f"src/{new}/tables.py", "TABLES = []\n").commit()[:7]
    assert said(audited(repo), "dead-path") == [(GUIDE, 1, f'"src/tides.py" {fate} in {commit}')]


@pytest.mark.parametrize(("remark", "count"), [("(written retroactively)", 0), ("(accepted)", 1)])
def test_a_record_may_say_that_it_is_backdated(repo, monkeypatch, remark, count):
    commit_on(repo.write("src/tides.py", CODE), "2026-03-01", monkeypatch)
    commit_on(
        repo.write("docs/adr/0001-metres.md", f"# Metres\n\nDate: 2025-01-10 {remark}\n"), "2026-05-04", monkeypatch
    )
    assert len(lines(audited(repo), "invented-date")) == count


@pytest.mark.parametrize(("words", "count"), [("服務的名稱 (如 `tides.py`)", 0), ("服務的名稱在 `tides.py`", 1)])
def test_an_example_may_be_in_another_language(repo, words, count):
    repo.write("src/tides.py", CODE).write(GUIDE, f"{words}\n").commit()
    assert len(messages_in(repo.delete("src/tides.py"), "dead-path")) == count


@pytest.mark.parametrize(("focus", "count"), [("All phases complete", 0), ("Phase 1 complete, now phase 2", 1)])
def test_a_focus_may_say_that_all_is_done(focus, count):
    assert len(open_state(f"---\nfocus_area: {focus}\n---\n{'The tides are loaded. ' * 5}", None)) == count


@pytest.mark.parametrize(("steps", "count"), [("   ", 0), ("x   ", 1)])
def test_an_owner_may_tick_only_whole_tasks(repo, steps, count):
    below = textwrap.indent(boxes(steps, "Step"), "  ")
    repo.write(STORY, f"Status: done\n## Tasks\n- [x] Load the tides\n{below}")
    assert len(messages_in(repo, "unfinished-work")) == count


@pytest.mark.parametrize(("title", "count"), [("Tide tables loaded, moon phases drawn, fares set", 0), ("Fares", 1)])
def test_a_title_may_grow_with_the_work_of_its_day(repo, title, count):
    old, new = (" ".join(f"{word}{number}" for number in range(40)) for word in ("tide", "fare"))
    repo.write("DEVLOG.md", f"# Log\n\n## 2026-05-04 Tide tables loaded and two more bugs found\n\n{old}\n").commit()
    repo.write("DEVLOG.md", f"# Log\n\n## 2026-05-04 {title}\n\n{new}\n\n{old}\n")
    assert len(messages_in(repo, "memory-rewritten")) == count


@pytest.mark.parametrize(("path", "count"), [("DEVLOG.md", 0), ("HANDOFF.md", 1)])
def test_one_entry_of_a_log_in_our_template_does_not_bind_the_rest(repo, path, count):
    ours = "## Review: Tides\n\n**Status:** Approved\n\n**Reviewer:** Codex\n\nThe tables load.\n"
    repo.write(path, f"{ours}\n## Review: Fares\n\n**Reviewer:** Codex\n\nThe fares add up.\n")
    assert len(messages_in(repo, "missing-field")) == count


@pytest.mark.parametrize(("is_summary", "count"), [(True, 0), (False, 1)])
def test_a_summary_may_run_entries_together(repo, is_summary, count):
    tides, fares, moon = (" ".join(f"{word}{number}" for number in range(40)) for word in ("tide", "fare", "moon"))
    path, oldest = ".squad/agents/pilot/history.md", f"## 2026-05-01 Moon\n\n{moon}\n\n"
    repo.write(path, f"# Pilot\n\n{oldest}## 2026-05-02 Tides\n\n{tides}\n").commit()
    repo.write(path, f"# Pilot\n\n{'' if is_summary else oldest}## 2026-05-04 Fares\n\n{fares}\n\n{tides}\n")
    assert len(messages_in(repo, "memory-rewritten")) == count


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("最後に `npm run e2e` を実行します。\n", 1),
        ("最後に `npm run e2e`（あれば）を実行します。\n", 0),
        ("最後に実行します（あれば）：\n\n```sh\nnpm run e2e\n```\n", 0),
        ("Run `npm run e2e` (from the root).\n", 1),
    ],
)
def test_a_remark_in_another_language_may_be_a_condition(repo, text, count):
    assert len(messages_in(repo.write("package.json", "{}").write(GUIDE, text), "dead-command")) == count


@pytest.mark.parametrize(("present", "count"), [("tests", 0), ("checks", 1)])
def test_a_folder_may_be_named_with_a_capital(repo, present, count):
    repo.write("web/Tests/chart.py", CODE).write(f"{present}/tides.py", CODE * 3).write(
        GUIDE, "See `Tests/`.\n"
    ).commit()
    assert len(messages_in(repo.delete("web/Tests/chart.py"), "dead-path")) == count


@pytest.mark.parametrize(("changed", "count"), [("data/tides.json", 0), ("src/tides.py", 1)])
def test_data_that_a_job_commits_does_not_make_state_stale(repo, monkeypatch, changed, count):
    commit_on(
        repo.write("HANDOFF.md", "# Handoff\n\n" + "The heights still need rounding.\n" * 4), "2026-05-01", monkeypatch
    )
    for day in range(2, 23):
        commit_on(repo.write(changed, str(day)), f"2026-05-{day:02}", monkeypatch)
    assert len(lines(audited(repo), "stale-state")) == count


@pytest.mark.parametrize(("is_drawn_first", "count"), [(True, 0), (False, 1)])
def test_a_diagram_that_is_older_than_its_files_is_a_plan(repo, is_drawn_first, count):
    branches = "".join(f"├── part{number}.py\n" for number in range(30))
    repo.write(GUIDE, f"```\nsrc/\n{branches}└── fares.py\n```\n")
    if is_drawn_first:
        repo.commit()
    real_branches(repo, 30)
    assert len(messages_in(repo, "dead-path")) == count


@pytest.mark.parametrize(("note", "count"), [("Older entries were condensed.", 0), ("The newest is first.", 1)])
def test_a_log_may_say_that_it_was_condensed(repo, note, count):
    entry = "## 2026-05-04: Heights\n\nEvery height is kept in whole centimetres because the gauges report them so.\n"
    repo.write("DECISIONS.md", f"# Decisions\n\n{entry}").commit()
    repo.write("DECISIONS.md", f"# Decisions\n\n{note}\n\n## 2026-05-09: Units\n\nWe condensed them: metric only.\n")
    assert len(messages_in(repo, "memory-rewritten")) == count


@pytest.mark.parametrize(("path", "count"), [("memory-bank/reflections.md", 0), (STORY, 1)])
def test_a_memory_bank_has_no_front_matter_to_get_wrong(repo, path, count):
    repo.write(path, "---\nDate: 2026-05-04\n\nLearnt:\n- `tides`: slow: very\n---\n")
    assert len(messages_in(repo, "invalid-syntax")) == count


@pytest.mark.parametrize(("folder", "count"), [("files/copies/harbour/docs", 0), ("agents/pilot/notes", 1)])
def test_a_project_that_is_kept_deep_in_squads_folder_is_not_ours(repo, folder, count):
    assert len(messages_in(repo.write(f".squad/{folder}/tides.md", "Meet at the cafÃ©\n"), "garbled-text")) == count


def test_a_dead_link_is_not_pointed_at_its_own_document(repo):
    repo.write(GUIDE, "See [more](adapters/AGENTS.md).\n").write("adapters/notes.txt", "")
    assert messages_in(repo, "dead-path") == ['The link to "adapters/AGENTS.md" leads to no file']


@pytest.mark.parametrize(("folder", "count"), [("tests/data", 0), ("data", 1)])
def test_a_tests_sample_says_nothing_of_a_programs_input(repo, folder, count):
    repo.write(GUIDE, "Heights come from `tides.csv`.\n").write(f"{folder}/tides.csv", "1,2\n").commit()
    assert len(messages_in(repo.delete(f"{folder}/tides.csv"), "dead-path")) == count


@pytest.mark.parametrize(("code", "count"), [("text.replace(/^\ufeff/, '')", 0), ("npm\ufeff test", 1)])
def test_code_may_strip_a_byte_order_mark(repo, code, count):
    assert len(messages_in(repo.write(GUIDE, f"Use `{code}`.\n"), "hidden-text")) == count
