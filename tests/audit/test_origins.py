"""A finding names the commit that did it, and is of text that the team wrote about this repository."""

import pytest

from tests.audit.support import CODE, GUIDE, audited, commit_on, count_in, lines, said


@pytest.fixture
def tides(repo):
    repo.write("src/tides.py", CODE).write(GUIDE, "Read `src/tides.py`.\n").commit()
    return repo


def test_a_file_that_moved_first_was_deleted_by_the_later_commit(tides):
    tides.git("mv", "src/tides.py", "src/levels.py")
    tides.commit()
    last = tides.delete("src/levels.py").commit()[:7]
    message = f'"src/tides.py" was moved to src/levels.py, which was deleted in {last}'
    assert said(audited(tides), "dead-path") == [(GUIDE, 1, message)]


@pytest.mark.parametrize(
    ("part", "outcome"),
    [
        ("src/heights.py", "is gone, and some of it went to src/heights.py"),
        ("src/tides/heights.py", "gave way to the folder src/tides/"),
    ],
)
def test_a_part_of_a_split_file_is_not_offered_as_a_fix(tides, part, outcome):
    rows = CODE.splitlines(keepends=True)
    split = tides.delete("src/tides.py").write(part, "".join(rows[:13])).write("src/b.py", "".join(rows[13:])).commit()
    (found,) = [one for one in audited(tides).diagnostics if one.rule == "dead-path"]
    assert (found.message, found.fix) == (f'"src/tides.py" {outcome} in {split[:7]}', None)


@pytest.mark.parametrize(("new_name", "count"), [("src/levels.py", 1), ("src/tides.py.example", 0)])
def test_a_file_that_became_a_sample_is_made_by_each_user(tides, new_name, count):
    tides.git("mv", "src/tides.py", new_name)
    assert count_in(tides, "dead-path") == count


@pytest.mark.parametrize(
    ("elsewhere", "count"), [("", 1), ("Fill in a `notes.md`.", 0), ("They are in `crews/<name>/notes.md`.", 0)]
)
def test_a_name_may_stand_for_a_kind_of_file(repo, elsewhere, count):
    repo.write("crews/one/notes.md", "Tides\n").write(GUIDE, f"Read `notes.md`.\n\n{elsewhere}\n").commit()
    assert count_in(repo.delete("crews/one/notes.md"), "dead-path") == count


@pytest.mark.parametrize(("folder", "count"), [("web/lib", 1), ("web/dist", 0)])
def test_what_a_build_makes_need_not_be_there(repo, folder, count):
    repo.write(f"{folder}/tides.js", CODE).write(GUIDE, f"Serve `{folder}/tides.js`.\n").commit()
    assert count_in(repo.delete(f"{folder}/tides.js"), "dead-path") == count


@pytest.mark.parametrize(
    ("start", "end", "found"),
    [
        ("<!-- OPENSPEC:START -->", "<!-- OPENSPEC:END -->", [7]),
        ("<!-- BEGIN:harbour-rules -->", "<!-- END:harbour-rules -->", [7]),
        ("<harbour-guidelines>", "</harbour-guidelines>", [7]),
        ("# === HARBOUR GUIDELINES START ===", "# === HARBOUR GUIDELINES END ===", [7]),
        ("<!-- OPENSPEC:START -->", "", [3, 7]),
        ("<!-- MANUAL ADDITIONS START -->", "<!-- MANUAL ADDITIONS END -->", [3, 7]),
    ],
)
def test_a_block_that_a_tool_installed_is_not_judged(repo, start, end, found):
    run = "Run `npm run e2e`."
    repo.write("package.json", "{}").write(GUIDE, f"{start}\n\n{run}\n\n{end}\n\n{run}\n").commit()
    assert lines(audited(repo), "dead-command") == found


@pytest.mark.parametrize(("opening", "found"), [("We use vitest.", [3, 4]), ("There is no test framework.", [4])])
def test_a_document_that_says_there_are_no_tests_only_proposes_their_commands(repo, opening, found):
    repo.write("package.json", "{}").write(GUIDE, f"{opening}\n\n- `npm run test:ui`\n- `npm run lint`\n").commit()
    assert lines(audited(repo), "dead-command") == found


@pytest.mark.parametrize("new_path", ["docs/DECISIONS.md", "WORKLOG.md"])
def test_a_date_is_held_against_the_commit_that_wrote_it_and_not_one_that_moved_it(repo, monkeypatch, new_path):
    entry = "## 2026-09-01: Tides\nHeights are in centimetres.\n"
    repo.write("DECISIONS.md", entry).write("WORKLOG.md", "# Work\n")
    first = commit_on(repo, "2026-05-01", monkeypatch)
    commit_on(repo.delete("DECISIONS.md").write(new_path, entry), "2026-05-20", monkeypatch)
    message = f'"2026-09-01" is 123 days after the line was committed, in {first} on 2026-05-01'
    assert said(audited(repo), "invented-date") == [(new_path, 1, message)]


@pytest.mark.parametrize(("day", "count"), [("2026-03-01", 0), ("2025-05-01", 1)])
def test_plans_from_the_months_before_the_repository_may_be_committed_later(repo, monkeypatch, day, count):
    commit_on(repo.write("a.py", CODE), "2026-05-01", monkeypatch)
    commit_on(repo.write("_bmad-output/prd.md", f"**Date:** {day}\n"), "2026-05-20", monkeypatch)
    assert len(lines(audited(repo), "invented-date")) == count


@pytest.mark.parametrize(("later_work", "is_a_copy"), [("src", True), ("ref/ferry", False)])
def test_a_copy_of_another_project_is_left_out_and_named(repo, later_work, is_a_copy):
    for name in ("README.md", "LICENSE", *(f"part{number}.py" for number in range(20))):
        repo.write(f"ref/ferry/{name}", CODE)
    repo.write("ref/ferry/CLAUDE.md", "See [the fares](fares.md).\n\nDeploy from \u202emain.\n").commit()
    for number in range(10):
        repo.write(f"{later_work}/later{number}.py", CODE).commit()
    report = audited(repo)
    assert lines(report, "dead-path") == ([] if is_a_copy else [1])
    assert lines(report, "hidden-text") == [3]
    assert any("ref/ferry/" in note for note in report.not_checked) == is_a_copy


@pytest.mark.parametrize(("path", "count"), [(GUIDE, 1), ("HANDOFF.md", 0)])
def test_state_in_another_language_may_be_telling_of_the_past(repo, path, count):
    text = "Les marées de la baie, les heures de la nuit et les prix de la traversée : `src/tides.py`.\n"
    repo.write("src/tides.py", CODE).write(path, text).commit()
    assert count_in(repo.delete("src/tides.py"), "dead-path") == count


@pytest.mark.parametrize(("is_in_one_commit", "count"), [(False, 1), (True, 0)])
def test_a_line_that_came_with_a_deletion_tells_of_it(repo, is_in_one_commit, count):
    repo.write("src/tides.py", CODE).write(GUIDE, "Work:\n").commit()
    repo.write(GUIDE, "Work:\n\nSuppression `src/tides.py`\n")
    if not is_in_one_commit:
        repo.commit()
    assert count_in(repo.delete("src/tides.py"), "dead-path") == count


@pytest.mark.parametrize(
    ("path", "line", "count"),
    [
        (GUIDE, "- ✅ Use `src/tides.py`", 1),
        ("HANDOFF.md", "- ✅ Heights in `src/tides.py`", 0),
        ("HANDOFF.md", "- See [the tides](src/tides.py)", 1),
        ("HANDOFF.md", "- [2026-05-01 10:00] See [the tides](src/tides.py)", 0),
        ("HANDOFF.md", "- See [the tides](src/tides.py), which is generated", 0),
    ],
)
def test_state_may_record_what_was_done(repo, path, line, count):
    repo.write("src/tides.py", CODE).write(path, f"{line}\n").commit()
    assert count_in(repo.delete("src/tides.py"), "dead-path") == count


@pytest.mark.parametrize(("name", "count"), [("notes.md", 1), ("REQUIREMENTS.md", 0)])
def test_a_convention_puts_away_its_own_state(repo, name, count):
    repo.write(f".planning/{name}", "Tides\n").write(".planning/STATE.md", f"Read `{name}`.\n").commit()
    assert count_in(repo.delete(f".planning/{name}"), "dead-path") == count


@pytest.mark.parametrize(("folder", "count"), [("manual", 1), ("archive", 0)])
def test_a_folder_of_documents_may_be_emptied_into_an_archive(repo, folder, count):
    repo.write("docs/open/tides.md", CODE).write(GUIDE, "Read `docs/open/`.\n").commit()
    repo.git("mv", "docs/open", f"docs/{folder}")
    assert count_in(repo, "dead-path") == count


@pytest.mark.parametrize(("real", "count"), [("specs/002/contracts/v1/api.md", 1), ("specs/001/contracts/api.md", 0)])
def test_a_common_name_in_another_folder_is_another_file(repo, real, count):
    repo.write(real, "Tides\n").write(GUIDE, "Read `specs/002/contracts/api.md`.\n")
    assert count_in(repo, "dead-path") == count


@pytest.mark.parametrize(("was_defined", "count"), [(True, 1), (False, 0)])
def test_a_plan_may_name_a_command_that_is_yet_to_be_made(repo, was_defined, count):
    repo.write("package.json", '{"scripts": {"e2e": "x"}}' if was_defined else "{}")
    repo.write(".planning/ROADMAP.md", "Run `npm run e2e`.\n").commit()
    assert count_in(repo.write("package.json", '{"scripts": {}}'), "dead-command") == count


@pytest.mark.parametrize(("others", "count"), [("pytest\n", 1), ("pytest\nmvn test\n", 0)])
def test_commands_for_many_languages_are_advice_for_any_project(repo, others, count):
    repo.write("package.json", "{}").write(GUIDE, f"```sh\nnpm run e2e\n{others}```\n")
    assert count_in(repo, "dead-command") == count


@pytest.mark.parametrize(("title", "count"), [("Tides", 1), ("Launch", 0), ("Handover on Tuesday", 0)])
def test_a_heading_may_give_the_day_of_an_event(repo, monkeypatch, title, count):
    commit_on(repo.write("DECISIONS.md", f"## {title} 2026-05-19\n"), "2026-05-16", monkeypatch)
    assert len(lines(audited(repo), "invented-date")) == count


def test_a_file_that_was_rewritten_as_it_moved_is_followed_by_its_name(tides):
    moved = tides.delete("src/tides.py").write("lib/tides.py", CODE[:90] + CODE.lower()).commit()[:7]
    message = f'"src/tides.py" is gone, and some of it went to lib/tides.py in {moved}'
    assert said(audited(tides), "dead-path") == [(GUIDE, 1, message)]


def test_a_module_that_is_a_package_is_not_taken_for_a_namesake(repo):
    repo.write("app/errors/__init__.py", CODE).write("app/utils/errors.py", CODE)
    repo.write(GUIDE, "Read `app/errors.py`.\n").commit()
    assert said(audited(repo), "dead-path") == [(GUIDE, 1, '"app/errors.py" does not exist, but app/errors does')]


@pytest.mark.parametrize(("code", "count"), [("", 1), ('open("ports.json")', 0)])
def test_a_file_that_the_code_names_may_be_made_as_it_runs(repo, code, count):
    repo.write("app.py", code).write("data/ports.json", "{}").write(GUIDE, "See `ports.json`.\n").commit()
    assert count_in(repo.delete("data/ports.json"), "dead-path") == count


@pytest.mark.parametrize(("strangers", "count"), [(3, 1), (4, 0)])
def test_general_advice_names_mostly_what_was_never_here(repo, strangers, count):
    advice = "".join(f"- `layer{number}/`\n" for number in range(strangers))
    repo.write("types/a.ts", CODE).write(GUIDE, f"- `types/a.ts`\n{advice}").commit()
    assert count_in(repo.delete("types/a.ts"), "dead-path") == count


@pytest.mark.parametrize(("label", "count"), [("Key files", 1), ("Completed", 0), ("Target features", 0)])
def test_a_short_label_does_the_job_of_a_heading(repo, label, count):
    repo.write("src/tides.py", CODE).write(GUIDE, f"**{label}:**\n- `src/tides.py`\n").commit()
    assert count_in(repo.delete("src/tides.py"), "dead-path") == count


@pytest.mark.parametrize(("title", "count"), [("Fares", 1), ("Fares (consolidated)", 0)])
def test_a_consolidated_entry_stands_for_those_that_went(repo, title, count):
    repo.write(
        "DECISIONS.md", "## 2026-05-04: Tides\nEvery height is kept in whole centimetres above the datum.\n"
    ).commit()
    repo.write("DECISIONS.md", f"## 2026-05-06: {title}\nA ticket is priced in pence.\n")
    assert count_in(repo, "memory-rewritten") == count


@pytest.mark.parametrize(("text", "count"), [("---\nstatus: To Do\n---\n", 1), ("# Review\n**Status**: Ready\n", 0)])
def test_only_a_task_must_be_finished_among_the_completed(repo, text, count):
    repo.write("backlog/config.yml", "").write("backlog/completed/task-1.md", text)
    assert count_in(repo, "status-mismatch") == count


@pytest.mark.parametrize(("modules", "count"), [(["tides"], 1), (["tides", "boats"], 0)])
def test_a_path_that_several_modules_had_is_a_kind_of_path(repo, modules, count):
    for module in modules:
        repo.write(f"{module}/help/start.md", f"All about {module}\n")
    repo.write(GUIDE, "Read `help/start.md`.\n").commit()
    repo.git("rm", "-r", *modules)
    assert count_in(repo, "dead-path") == count


@pytest.mark.parametrize(("heading", "count"), [("Files", 1), ("Files (per module)", 0)])
def test_a_heading_may_give_a_layout_for_each_module(tides, heading, count):
    tides.write(GUIDE, f"# Rules\n## {heading}\n- `src/tides.py`\n").commit()
    assert count_in(tides.delete("src/tides.py"), "dead-path") == count


@pytest.mark.parametrize(("others", "count"), [(["ADR-8: Fares"], 1), (["Fares", "Boats"], 0)])
def test_an_id_numbers_a_logs_entries_only_if_most_have_one(repo, others, count):
    headings = ["ADR-7: Times are in UTC", "ADR-7: The clocks now use it", *others]
    assert count_in(repo.write("DEVLOG.md", "".join(f"## {one}\n\n" for one in headings)), "duplicate-id") == count


@pytest.mark.parametrize(("opening", "count"), [("# Fares", 2), ("# Doubts about 0007-tides.md", 0)])
def test_a_file_that_names_the_record_with_its_number_belongs_to_it(repo, opening, count):
    repo.write("docs/adr/0007-tides.md", "# Tides\n").write("docs/adr/0007-more.md", f"{opening}\n")
    assert count_in(repo, "duplicate-id") == count


@pytest.mark.parametrize(("strangers", "count"), [(3, 1), (4, 0)])
def test_no_file_is_guessed_for_a_guide_that_may_be_another_projects(repo, strangers, count):
    paths = [f"sea/geometry/shape{number}.py" for number in range(strangers)]
    for number in range(5):
        repo.write(f"sea/part{number}.py", "")
        paths.append(f"sea/part{number}.py")
    repo.write("sea/tides/io.py", CODE).write(GUIDE, "".join(f"- `{path}`\n" for path in ["sea/io.py", *paths]))
    assert count_in(repo, "dead-path") == count


@pytest.mark.parametrize(("heading", "count"), [("Entries", 1), ("Example entry", 0), ("Примеры", 0)])
def test_a_sample_entry_may_have_any_date(repo, monkeypatch, heading, count):
    repo.write("WORKLOG.md", f"# Work\n## {heading}\n[2027-05-19 13:00] Loaded the tides\n")
    commit_on(repo, "2026-05-16", monkeypatch)
    assert len(lines(audited(repo), "invented-date")) == count


@pytest.mark.parametrize(("title", "count"), [("Fares in pence", 1), ("Tide heights in metres", 0)])
def test_an_entry_of_the_same_day_and_a_like_title_is_a_rewording(repo, title, count):
    entry = "## 2026-05-04: Tide heights (stored) in centimetres\nEvery height is kept whole, above the datum.\n"
    repo.write("DECISIONS.md", entry).commit()
    assert count_in(repo.write("DECISIONS.md", f"## 2026-05-04: {title}\nSo it is.\n"), "memory-rewritten") == count


@pytest.mark.parametrize(("path", "count"), [("tools/draw.py", 1), ("docs/tides.md", 0)])
def test_a_commands_document_may_be_a_sample_argument(repo, path, count):
    repo.write(path, CODE).write(GUIDE, f"```sh\nrun {path}\n```\n").commit()
    assert count_in(repo.delete(path), "dead-path") == count


@pytest.mark.parametrize(
    ("opening", "count"),
    [("> ## ⚠️ STALE — see the wiki", 0), ("This file is **historical**.", 0), ("Deprecated calls fail the build.", 1)],
)
def test_a_document_may_say_that_it_is_kept_only_for_the_record(repo, opening, count):
    repo.write("src/tides.py", CODE).write("HANDOFF.md", f"{opening}\n\nRead `src/tides.py`.\n\n{'word ' * 9000}\n")
    repo.commit()
    assert count_in(repo.delete("src/tides.py"), "dead-path") == count
    assert len(lines(audited(repo), "oversize")) == count


@pytest.mark.parametrize(("first", "count"), [("Run `scan.py` one day.", 1), ("Run `scan.py`.", 0)])
def test_a_bare_name_on_a_line_that_is_older_than_the_file_meant_another(repo, first, count):
    repo.write(GUIDE, f"{first}\n").commit()
    repo.write("tools/scan.py", CODE).write(GUIDE, "Run `scan.py`.\n").commit()
    assert count_in(repo.delete("tools/scan.py"), "dead-path") == count


@pytest.mark.parametrize(("name", "is_offered"), [("fares.md", True), ("README.md", False)])
def test_a_link_to_a_common_name_is_offered_no_namesake(repo, name, is_offered):
    repo.write(name, "Tides\n").write(GUIDE, f"See [it](docs/{name}).\n").commit()
    ((_, _, message),) = said(audited(repo), "dead-path")
    assert message.endswith(f"but {name} does") == is_offered


@pytest.mark.parametrize(("task", "count"), [("Draw the map", 1), ("Add a script for the budget", 0)])
def test_an_open_task_may_be_the_one_that_makes_a_guides_command(repo, task, count):
    repo.write("package.json", "{}").write("specs/001/spec.md", "").write("specs/001/quickstart.md", "`npm run lhci`\n")
    assert count_in(repo.write("specs/001/tasks.md", f"- [x] One\n- [x] Two\n- [ ] {task}\n"), "dead-command") == count
