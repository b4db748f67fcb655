"""A claimed file is missing only if its work is plainly absent. Each test also has a claim that is reported."""

import pytest

from tests.audit.support import CODE, audited, checked, count_in, lines

OPEN = "openspec/changes/tides/tasks.md"
ARCHIVED = "openspec/changes/archive/2026-05-04-tides/tasks.md"
CLAIM = "- [x] Create `src/tide_table.py`\n"


@pytest.fixture
def started(repo):
    repo.write("src/boats.py", CODE).commit()
    return repo


def missing_in(repo):
    return count_in(repo, "missing-file")


@pytest.mark.parametrize(("earlier", "imported", "count"), [(0, 19, 1), (0, 20, 0), (1, 20, 0), (2, 20, 1)])
def test_history_cannot_speak_for_a_record_that_was_imported(repo, earlier, imported, count):
    for number in range(earlier):
        repo.write("README.md", f"Version {number}\n").commit()
    for number in range(imported):
        repo.write(f"src/harbour/quay{number}.py", "")
    assert missing_in(repo.write(ARCHIVED, CLAIM)) == count


@pytest.mark.parametrize(
    ("added", "also", "count"),
    [
        ("src/heights.py", "", 0),
        ("src/heights.py", "- [x] Create `heights.py`\n", 1),
        ("src/heights.py", "- [x] Create `heights.pyi`\n", 0),
        ("src/test_heights.py", "", 1),
        ("src/heights.sql", "", 1),
        ("web/heights.py", "", 1),
    ],
)
def test_a_file_that_the_record_does_not_name_may_stand_in(started, added, also, count):
    assert missing_in(started.write(added, CODE).write(ARCHIVED, CLAIM + also)) == count


@pytest.mark.parametrize(("is_while_open", "count"), [(True, 0), (False, 1)])
def test_a_stand_in_comes_while_the_record_is_kept(started, is_while_open, count):
    started.write(OPEN, CLAIM).commit()
    if is_while_open:
        started.write("src/heights.py", CODE).commit()
    started.delete(OPEN).write(ARCHIVED, CLAIM).commit()
    assert missing_in(started.write("src/moon.py", CODE)) == count


@pytest.mark.parametrize(
    ("claimed", "path", "text", "count"),
    [
        ("src/tide_table.py", "src/boats.py", "class TideTable:\n    pass\n", 0),
        ("src/tide_table.py", "src/boats.py", "from tide_table import TideTable\n", 1),
        ("src/tide_table.py", "README.md", "class TideTable:\n", 1),
        ("src/table.py", "src/boats.py", "class Table:\n    pass\n", 1),
        ("src/tests/tide_table.py", "src/boats.py", "class TideTable:\n    pass\n", 1),
    ],
)
def test_what_a_file_is_named_for_may_be_defined_in_another(started, claimed, path, text, count):
    started.write(path, text).commit()
    assert missing_in(started.write(ARCHIVED, f"- [x] Create `{claimed}`\n")) == count


@pytest.mark.parametrize(
    ("remark", "count"),
    [
        ("(integrated in Harbour)", 0),
        ("— done inline", 0),
        ("for ports (covered by Quay)", 0),
        ("(heights in metres)", 1),
    ],
)
@pytest.mark.parametrize("path", ["src/tides.py", "`src/tides.py`"])
def test_a_remark_may_say_where_the_work_went(started, path, remark, count):
    assert missing_in(started.write(ARCHIVED, f"- [x] Create {path} {remark}\n")) == count


@pytest.mark.parametrize(("lead", "count"), [("Files from story 4.1", 0), ("New files", 1)])
def test_an_earlier_record_answers_for_its_own_files(started, lead, count):
    assert missing_in(started.write(ARCHIVED, f"## File List\n\n**{lead}:**\n- `src/tides.py`\n")) == count


@pytest.mark.parametrize(("real", "count"), [("Tides.slnx", 0), ("Boats.slnx", 1)])
def test_a_solution_file_has_two_extensions(started, real, count):
    started.write(f"src/{real}", "").commit()
    assert missing_in(started.write(ARCHIVED, "- [x] Create `src/Tides.sln`\n")) == count


@pytest.mark.parametrize(("changed", "count"), [("test_tide_table_api.py", 0), ("test_tide_clock.py", 1)])
def test_tests_may_be_added_to_a_file_with_the_same_subject(started, changed, count):
    started.write("tests/test_tide_table_api.py", "").write("tests/test_tide_clock.py", "").commit()
    started.write(f"tests/{changed}", CODE).write(ARCHIVED, "- [x] Write `tests/test_tide_table_units.py`\n")
    assert missing_in(started) == count


@pytest.mark.parametrize(("records", "is_edited", "count"), [(9, False, 1), (10, False, 0), (10, True, 1)])
def test_records_that_come_in_a_batch_tell_of_steps_that_no_commit_shows(started, records, is_edited, count):
    for number in range(1, records):
        started.write(f"_bmad-output/1-{number}-boats.md", "Status: done\n")
    started.write("_bmad-output/2-1-tides.md", CLAIM)
    if is_edited:
        started.commit()
        started.write("_bmad-output/2-1-tides.md", f"Status: done\n{CLAIM}")
    assert missing_in(started) == count


@pytest.mark.parametrize(("name", "count"), [("test-checklist-tides", 0), ("2-1-tides", 1)])
def test_a_checklist_is_a_plan(started, name, count):
    assert missing_in(started.write(f"_bmad-output/{name}.md", CLAIM)) == count


@pytest.mark.parametrize("came_with", ["src/harbour/quay{}.py", "_bmad-output/1-{}-boats.md"], ids=["import", "batch"])
@pytest.mark.parametrize("run", [checked, audited])
def test_how_a_record_came_does_not_excuse_what_this_change_claims(started, came_with, run):
    record = "_bmad-output/2-1-tides.md"
    for number in range(20):
        started.write(came_with.format(number), "")
    started.write(record, "- [x] Create `src/moon_phase.py`\n").commit()
    assert lines(run(started.append(record, CLAIM)), "missing-file") == [2]


@pytest.mark.parametrize(
    ("delivered", "meant"),
    [
        (["src/model/tide_table.py"], "src/model/tide_table.py"),
        (["src/tide_tables.py"], "src/tide_tables.py"),
        (["src/model/tide_table.py", "src/view/tide_table.py"], None),
    ],
)
def test_a_wrong_path_is_reported_if_the_real_file_can_be_named(started, delivered, meant):
    for path in delivered:
        started.write(path, CODE)
    started.write(OPEN, "- [x] Create `src/old/tide_table.py`\n" if meant is None else CLAIM).commit()
    remedies = [found.help for found in audited(started).diagnostics if found.rule == "missing-file"]
    assert [remedy.partition("?")[0] for remedy in remedies] == ([f'Did you mean "{meant}"'] if meant else [])


def test_one_of_many_files_of_a_name_is_not_offered(started):
    started.write("src/fares/route.py", CODE).write("web/boats/route.py", CODE).write("src/tides/rules.md", "")
    started.write(OPEN, "- [x] Create `src/tides/route.py`\n").commit()
    (found,) = (one for one in audited(started).diagnostics if one.rule == "missing-file")
    assert "Did you mean" not in found.help


@pytest.mark.parametrize(("delivered", "is_offered"), [("src/tides/db/store.py", True), ("src/fares/store.py", False)])
def test_a_name_of_one_word_is_offered_only_from_nearby(started, delivered, is_offered):
    started.write(delivered, CODE).write(OPEN, "- [x] Create `src/tides/store.py`\n").commit()
    assert any(delivered in found.help for found in audited(started).diagnostics) == is_offered


@pytest.mark.parametrize(("remark", "count"), [("Exists in `web/chart.py`", 0), ("uses `round`", 1)])
def test_a_remark_may_name_the_file_in_code(started, remark, count):
    assert missing_in(started.write(OPEN, f"- [x] Create `src/tide_table.py` ({remark})\n")) == count


@pytest.mark.parametrize(("first", "count"), [("ferry/", 0), ("ferry/old/", 1)])
def test_a_path_may_start_with_the_name_of_the_repository(started, first, count):
    started.write("src/ferry/tide_table.py", CODE).write(OPEN, f"- [x] Create `{first}src/ferry/tide_table.py`\n")
    assert missing_in(started) == count
