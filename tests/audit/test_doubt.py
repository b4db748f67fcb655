"""Where a finding would be in doubt, there is none. Each test also has the plain case, which is reported."""

import pytest

from tests.audit.support import CODE, GUIDE, audited, commit_on, count_in, lines, real_branches

STORY = "_bmad-output/1-1-tides.md"
ARCHIVED = "openspec/changes/archive/2026-05-04-tides/tasks.md"


def write_then_delete(repo, document, text, path="src/tides.py"):
    repo.write(path, CODE).write(document, text).commit()
    return repo.delete(path)


@pytest.mark.parametrize(
    ("path", "count"),
    [
        ("gold/AGENTS.md", 1),
        ("backup-docs/AGENTS.md", 0),
        ("docs_old/AGENTS.md", 0),
        (".kiro/steering/copyright.md", 1),
        (".kiro/steering/tech_original.md", 0),
        (".kiro/steering/ARCHIVED-tech.md", 0),
        (".cursor/rules/taskmaster/tasks.mdc", 0),
        ("docs/web-skills/AGENTS.md", 0),
        ("docs/tides/HANDOFF.md", 1),
        ("docs/epic-2-tides/HANDOFF.md", 0),
    ],
)
def test_a_kept_or_installed_copy_need_not_be_true(repo, path, count):
    assert count_in(write_then_delete(repo, path, "Read `src/tides.py`.\n"), "dead-path") == count


@pytest.mark.parametrize(("entries", "expected"), [(1, [1, 4]), (3, [1])])
def test_the_entries_of_a_handoff_that_is_kept_as_a_log_are_history(repo, entries, expected):
    entry = "\n- Date (UTC): 2026-05-04 10:00\n- Change: Rounding in `src/tides.py`\n"
    write_then_delete(repo, "HANDOFF.md", "Start at `src/tides.py`.\n" + entry * entries).commit()
    assert lines(audited(repo), "dead-path") == expected


@pytest.mark.parametrize(
    ("heading", "count"), [("Tides", 1), ("Session 12", 0), ("May 4, 2026", 0), ("04/05/2026", 0), ("2026年5月4日", 0)]
)
def test_a_section_is_dated_in_any_style(repo, heading, count):
    write_then_delete(repo, "HANDOFF.md", f"# Handoff\n\n## {heading}\n\nRounding is in `src/tides.py`.\n")
    assert count_in(repo, "dead-path") == count


@pytest.mark.parametrize(
    "text", ["潮位の計算は `src/tides.py` にあります。", "El cálculo de la marea, que usa el puerto: `src/tides.py`."]
)
def test_a_line_in_another_language_counts_only_if_it_is_older_than_the_deletion(repo, text):
    write_then_delete(repo, GUIDE, f"{text}\n")
    assert count_in(repo, "dead-path") == 1
    assert count_in(repo.write(GUIDE, f"{text} (borrado)\n"), "dead-path") == 0


@pytest.mark.parametrize(("held", "count"), [("tides.py", 1), ("tides.csv", 0)])
def test_a_folder_that_held_no_code_may_be_made_by_a_program(repo, held, count):
    write_then_delete(repo, GUIDE, "The tides are in `tables/`.\n", f"tables/{held}")
    (repo.root / "tables").rmdir()
    assert count_in(repo, "dead-path") == count


def test_a_small_diagram_is_still_held_to_what_was_deleted(repo):
    write_then_delete(repo, GUIDE, f"```\nsrc/\n{real_branches(repo, 5)}├── boats.py\n└── tides.py\n```\n").commit()
    assert lines(audited(repo), "dead-path") == [9]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Fill in [the form](form.md).", 1),
        ("In `docs/forms/`, fill in [the form](form.md).", 0),
        ("Link to each page, like [this](piers.md).", 0),
    ],
)
def test_a_link_may_be_a_sample_or_start_from_a_named_folder(repo, text, count):
    assert count_in(repo.write("docs/forms/form.md", "").write(GUIDE, f"{text}\n"), "dead-path") == count


@pytest.mark.parametrize(
    ("story", "count"),
    [
        ("Status: done\n\n- [ ] Round\n\n## File List\n\n- `src/fares.py`", 1),
        ("Status: ready-for-dev\n\n## File List\n\n- `src/fares.py`", 0),
        ("- [ ] Round\n\n## File List\n\n- `src/fares.py`", 0),
        ("## File List\n\n### In the sibling repository\n\n- `src/fares.py`", 0),
        ("- [x] Write `src/fares.py`\n- [x] Renamed it after review", 0),
        ("- [x] Write `src/fares.py`", 1),
        ("- [x] 如有需要再写 `src/fares.py`", 0),
        ("- [x] Read the port from `src/port.json`", 0),
        ("- [x] Write `src/piers.py`", 0),
    ],
)
def test_only_a_plain_claim_of_a_file_is_judged(repo, story, count):
    repo.write("src/tides.py", CODE).write("src/piers.py.disabled", CODE).write(STORY, f"{story}\n")
    assert count_in(repo, "missing-file") == count


def test_a_change_names_its_own_files_where_they_were_before_the_archive(repo):
    tasks = "- [x] Write `openspec/changes/tides/tasks.md`\n- [x] Write `src/fares.py`\n"
    repo.write("src/tides.py", CODE).write(ARCHIVED, tasks).commit()
    assert lines(audited(repo), "missing-file") == [2]


@pytest.mark.parametrize(
    ("tasks", "count"),
    [
        ("- [x] Load\n- [ ] Round the heights", 1),
        ("- [x] Load\n- [ ] Round the heights _skipped_", 0),
        ("- [x] Load\n- [ ] Round the heights. Not done, since the port objects.", 0),
        ("- [x] Load\n- [ ] Round the heights\n\nRounding is parked until May.", 0),
        ("## Rounding (postponed)\n\n- [ ] Round the heights", 0),
        ("## On the boats\n\nThis is manual work.\n\n- [ ] Round the heights", 0),
        ("## After the release\n\n- [ ] Round the heights", 0),
        ("- [x] 读取潮汐表\n- [ ] 高度取整（可选）", 0),
        ("- [ ] 读取潮汐表\n- [ ] 高度取整", 1),
        ("- [x] Load the tables\n" * 40 + "- [ ] Vérifier à la main la marée", 0),
        ("- [x] Load\n- [x] Round the heights\n- [ ] Round the heights", 0),
        ("- [ ] Load\n- [ ] Round the heights (in metres)", 1),
        ("- [x] Load\n- [ ] Archive this change", 0),
        ("- [x] Load\n- [ ] Open a PR", 0),
        ("- [x] Load\n- [ ] Validate the specs after archiving", 0),
        ("- [ ] #1 Round\n\nAC #1 lapsed with the old tables.", 0),
        ("- [ ] #1 Round\n\nAC #2 lapsed with the old tables.", 1),
        ("- [x] Load\n\n## The pull request\n\n- [ ] Wait for the checks", 0),
        ("- [x] Load\n- [ ] Check the chart visually", 0),
        ("- [x] Load\n- [ ] Archive the old tables", 1),
    ],
)
def test_a_box_may_be_left_open_on_purpose(repo, tasks, count):
    assert count_in(repo.write(ARCHIVED, f"# Tasks\n\n{tasks}\n"), "unfinished-work") == count


@pytest.mark.parametrize(("path", "count"), [("openspec/project.md", 1), ("openspec/specs/tides/spec.md", 0)])
def test_a_file_that_is_only_looked_up_may_be_any_size(repo, path, count):
    repo.write(ARCHIVED, "").write(path, "The tide turns twice a day.\n" * 2000)
    assert count_in(repo, "oversize") == count


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Start with \ufeff.", 1),
        ("Run `make\u200b all`.", 1),
        ("Start with `\u202e`.", 1),
        ("Start with `\u200b\u200b`.", 1),
        ("Start with `\ufeff` or `'\ufeff'`.", 0),
        ("```md\n\u200b```sh\nls\n\u200b```\n```", 0),
    ],
)
def test_one_invisible_character_may_be_quoted_or_escape_a_fence(repo, text, count):
    assert count_in(repo.write(GUIDE, f"# Guide\n\n{text}\n"), "hidden-text") == count


@pytest.mark.parametrize(
    ("text", "count"), [("Run \x08uild`", 1), ("Try `\x01`", 0), ("1%\x08\x082%", 0), ("\x1b]0;title\x07", 0)]
)
def test_a_terminals_output_keeps_its_control_characters(repo, text, count):
    assert count_in(repo.write(GUIDE, f"```\n{text}\n```\n"), "garbled-text") == count


@pytest.mark.parametrize(
    ("path", "text", "count"),
    [
        ("HANDOFF.md", "## 2026-09-01: Rounding", 1),
        ("HANDOFF.md", "## Review date: 2026-09-01", 1),
        ("HANDOFF.md", "## The new pier opens (2026-09-01)", 0),
        ("HANDOFF.md", "## Milestones\n\n### 2026-09-01: The new pier", 0),
        ("DECISIONS.md", "## Rounding (2026-09-01)", 1),
        ("DECISIONS.md", "## 2026-05-01: Piers\n\n### The new pier opens (2026-09-01)", 0),
    ],
)
def test_a_date_in_a_heading_may_be_that_of_an_event(repo, monkeypatch, path, text, count):
    commit_on(repo.write(path, f"# Notes\n\n{text}\n"), "2026-05-01", monkeypatch)
    assert len(lines(audited(repo), "invented-date")) == count


@pytest.mark.parametrize(
    ("text", "path", "count"),
    [
        ("Start at `tides.py`.", "src/tides.py", 1),
        ("Shared code goes in `utils.py`.", "src/utils.py", 0),
        ("Shared code goes in `src/utils.py`.", "src/utils.py", 1),
        ("# Plan\n\n## Phase 2: Tides\n\n`src/tides.py` loads them.", "src/tides.py", 0),
        ("A test goes next to its module, `tides.py`.", "src/tides.py", 0),
        ("# Plan\n\n## What comes next\n\n- `src/tides.py`", "src/tides.py", 0),
        ("Round first, as `tides.py` showed on 2026-05-04.", "src/tides.py", 0),
        ("Modules are in snake_case (`tides.py`).", "src/tides.py", 0),
        ("```\npython src/tides.py\n```", "src/tides.py", 1),
        ("```\nM  src/tides.py\nmodified: src/tides.py\n```", "src/tides.py", 0),
        ("It runs `.vscode/tides.json`.", ".vscode/tides.json", 1),
        ("It edits `.vscode/settings.json`.", ".vscode/settings.json", 0),
    ],
)
def test_a_name_may_be_shown_and_not_used(repo, text, path, count):
    assert count_in(write_then_delete(repo, GUIDE, f"{text}\n", path), "dead-path") == count


@pytest.mark.parametrize(("name", "count"), [("tasks.md", 1), ("plan.md", 0)])
def test_a_plan_may_come_with_its_boxes_ticked(repo, name, count):
    repo.write(".specify/memory/a.md", "").write("src/tides.py", CODE)
    assert count_in(repo.write(f"specs/001-plan-trips/{name}", "- [x] `src/fares.py`\n"), "missing-file") == count


@pytest.mark.parametrize(("name", "count"), [("0002-daily-summary.md", 2), ("0002-SUMMARY.md", 0)])
def test_a_summary_has_the_number_of_its_decision(repo, name, count):
    repo.write("docs/adr/0002-tides.md", "# Tides\n").write(f"docs/adr/{name}", "# Summary\n")
    assert count_in(repo, "duplicate-id") == count


@pytest.mark.parametrize(("folder", "count"), [("src", 1), ("harbour", 0)])
def test_a_link_may_lead_into_a_checkout_beside_this_one(repo, folder, count):
    repo.write("src/tides.py", CODE).write(".github/copilot-instructions.md", f"[Piers](../{folder}/piers.md)\n")
    assert count_in(repo, "dead-path") == count


def test_a_document_that_comes_and_goes_is_not_dead(repo):
    text = "The work in hand is in `docs/NOW.md`.\n"
    assert count_in(write_then_delete(repo, GUIDE, text, "docs/NOW.md"), "dead-path") == 1
    assert count_in(write_then_delete(repo, GUIDE, text, "docs/NOW.md"), "dead-path") == 0


@pytest.mark.parametrize(("next_commit", "count"), [("2026-05-02", 1), ("2026-05-04", 0), ("2026-05-09", 1)])
def test_a_commit_may_have_been_amended_on_the_day_that_a_line_gives(repo, monkeypatch, next_commit, count):
    commit_on(repo.write("DECISIONS.md", "## 2026-05-04: Tides\n"), "2026-05-01", monkeypatch)
    commit_on(repo.write("a.py", CODE), next_commit, monkeypatch)
    assert len(lines(audited(repo), "invented-date")) == count


@pytest.mark.parametrize(
    ("day", "committed", "count"),
    [("2026-03-01", "2026-05-01", 0), ("2026-03-01", "2026-05-02", 1), ("2025-03-01", "2026-05-01", 1)],
)
def test_a_repositorys_first_day_brings_in_recent_notes(repo, monkeypatch, day, committed, count):
    commit_on(repo.write("a.py", CODE).write("DECISIONS.md", "# Decisions\n"), "2026-05-01", monkeypatch)
    commit_on(repo.write("DECISIONS.md", f"## {day}: Tides\n"), committed, monkeypatch)
    assert len(lines(audited(repo), "invented-date")) == count


@pytest.mark.parametrize(("path", "count"), [("src/port/piers.py", 1), ("src/piers.py", 0)])
def test_work_may_have_been_done_in_a_submodule(repo, path, count):
    repo.write(".gitmodules", "").write("src/port/tides.py", CODE).write(STORY, f"- [x] Write `{path}`\n")
    assert count_in(repo, "missing-file") == count


@pytest.mark.parametrize(("mark", "count"), [("x", 1), (" ", 0)])
def test_a_guide_to_work_that_is_not_done_need_not_run(repo, mark, count):
    repo.write(".specify/memory/a.md", "").write("package.json", "{}")
    repo.write("specs/001-tides/quickstart.md", "Run `npm run seed`.\n")
    assert count_in(repo.write("specs/001-tides/tasks.md", f"- [{mark}] Seed\n"), "dead-command") == count


@pytest.mark.parametrize(("size", "count"), [(32_000, 1), (22_000, 0)])
def test_a_log_that_its_tool_trims_may_be_a_little_large(repo, size, count):
    assert count_in(repo.write(".squad/decisions.md", "The tide.\n" * (size // 10)), "oversize") == count


def test_a_map_of_the_code_is_read_before_there_is_a_roadmap(repo):
    write_then_delete(repo, ".planning/codebase/STRUCTURE.md", "Start at `src/tides.py`.\n")
    assert count_in(repo, "dead-path") == 1


@pytest.mark.parametrize(("path", "count"), [("src/fares.ts", 1), ("src/tides/index.ts", 0)])
def test_a_record_may_spell_a_real_module_in_another_way(repo, path, count):
    assert count_in(repo.write("src/tides.ts", CODE).write(STORY, f"- [x] Write `{path}`\n"), "missing-file") == count


@pytest.mark.parametrize(("more", "count"), [("", 1), ('```json\n{"seed": "node seed.js"}\n```\n', 0)])
def test_a_document_may_show_the_script_that_is_to_be_added(repo, more, count):
    repo.write("package.json", "{}").write(GUIDE, f"Run `npm run seed`.\n\n{more}")
    assert count_in(repo, "dead-command") == count


@pytest.mark.parametrize(("start", "count"), [("The port's notes", 1), ("out.write('Notes", 0)])
def test_line_breaks_are_escaped_in_a_string(repo, start, count):
    assert count_in(repo.write(GUIDE, rf"{start}\n- Load\n- Sort"), "garbled-text") == count


@pytest.mark.parametrize(("path", "count"), [(STORY, 1), ("_bmad-output/.memlog.md", 0)])
def test_front_matter_that_a_tool_writes_loosely_is_left_alone(repo, path, count):
    assert count_in(repo.write(path, "---\nscope: Tides: all ports\n---\n"), "invalid-syntax") == count


@pytest.mark.parametrize(("status", "count"), [("shipped", 1), ("shipped (v1)", 0), ("done, for one port only", 0)])
def test_a_status_may_be_that_of_a_part_of_the_work(repo, status, count):
    assert count_in(repo.write(STORY, f"Status: {status}\n\n## Tasks\n\n- [ ] Round\n"), "unfinished-work") == count


@pytest.mark.parametrize(("subject", "count"), [("Remove old tides", 1), ("Update DEVLOG", 1), ("Trim DEVLOG.md", 0)])
def test_a_commit_may_say_that_it_cuts_the_log(repo, subject, count):
    entry = "## 2026-05-04: Tides\n\nThe tables are read once at start-up, and then kept for the day.\n"
    repo.write("DEVLOG.md", f"# Log\n\n{entry}").commit()
    repo.write("DEVLOG.md", "# Log\n").commit(subject)
    assert count_in(repo, "memory-rewritten") == count


@pytest.mark.parametrize(("folder", "count"), [("web", 1), ("harbour", 0)])
def test_a_command_may_be_of_a_package_that_was_never_here(repo, folder, count):
    repo.write("web/package.json", "{}").write(GUIDE, f"```sh\ncd {folder}\nnpm test\n```\n")
    assert count_in(repo, "dead-command") == count
