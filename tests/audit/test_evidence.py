"""What a finding about another convention's records and logs must rest on."""

import pytest

from tests.audit.support import CODE, GUIDE, audited, commit_on, lines

STORY = "_bmad-output/1-1-tides.md"
ARCHIVED = "openspec/changes/archive/2026-05-04-tides/tasks.md"
LOG = "DECISIONS.md"
HEIGHTS = "Every height is kept in whole centimetres because the gauges report them so.\n"
CLOCKS = (
    "All times are stored in UTC and only the timetable shows the local hour, since the harbour changes its clocks"
    " twice a year and two sailings once had the same time.\n"
)


def found_in(repo, rule):
    repo.commit()
    return lines(audited(repo), rule)


def test_a_date_is_not_aged_by_the_same_line_in_another_entry(repo, monkeypatch):
    entry = "## {}\n\n**Date:** 2026-05-20\n\n" + HEIGHTS * 100
    commit_on(repo.write(LOG, entry.format("Heights")), "2026-05-01", monkeypatch)
    commit_on(repo.append(LOG, entry.format("Clocks")), "2026-05-20", monkeypatch)
    assert lines(audited(repo), "invented-date") == [3]


def test_a_date_keeps_its_age_when_its_heading_is_reworded(repo, monkeypatch):
    commit_on(repo.write(LOG, "## Heights\n\n**Date:** 2026-05-20\n"), "2026-05-01", monkeypatch)
    commit_on(repo.edit(LOG, "Heights", "Tide heights"), "2026-05-20", monkeypatch)
    assert lines(audited(repo), "invented-date") == [3]


@pytest.mark.parametrize(("indent", "expected"), [("", [2]), ("  ", [])])
def test_a_date_in_an_inner_list_is_not_the_documents(repo, monkeypatch, indent, expected):
    commit_on(repo.write(STORY, f"- The skipper types\n{indent}- Date: 2026-05-20\n"), "2026-05-01", monkeypatch)
    assert lines(audited(repo), "invented-date") == expected


@pytest.mark.parametrize(
    ("claimed", "delivered", "expected"),
    [
        ("src/tide_chart.ts", "src/tide.ts", [1]),
        ("src/tide_chart.test.ts", "src/tide_chart.ts", [1]),
        ("src/tide_chart.ts", "docs/tide_chart.md", [1]),
        ("src/tide.ts", "src/tide_chart.ts", [1]),
        ("src/tide_chart.ts", "web/tide_chart.ts", []),
        ("src/tide_chart.ts", "web/TideCharts.tsx", []),
        ("src/tide_chart.ts", "bin/tide-chart-maker.js", []),
        ("src/0900_add_tides.py", "src/0903_add_tides.py", []),
    ],
)
def test_a_file_is_missing_only_if_nothing_like_it_ever_existed(repo, claimed, delivered, expected):
    repo.write("src/boats.ts", CODE).write("src/boats.py", CODE).write(delivered, CODE).commit()
    repo.delete(delivered).write(STORY, f"- [x] Write `{claimed}`\n")
    assert found_in(repo, "missing-file") == expected


@pytest.mark.parametrize(("folder", "expected"), [("services", [1]), ("helpers", [])])
def test_a_name_that_each_layer_has_is_judged_by_its_folder(repo, folder, expected):
    repo.write("src/api/tides.py", CODE).write("src/models/tides.py", CODE).write("src/services/boats.py", CODE)
    assert found_in(repo.write(STORY, f"- [x] Write `src/{folder}/tides.py`\n"), "missing-file") == expected


@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        ("The prices are in `fares.py`.", [1]),
        ("We did not need `old_fares.py`.", [1]),
        ("We did not need `fares.py`.", []),
        ("`fares.py` ou équivalent.", []),
    ],
)
def test_the_rest_of_a_record_may_take_a_claim_back(repo, notes, expected):
    repo.write("src/tides.py", CODE).write(STORY, f"- [x] Write `src/fares.py`\n\n{notes}\n")
    assert found_in(repo, "missing-file") == expected


@pytest.mark.parametrize(
    ("path", "ticked", "left", "is_reported"),
    [(ARCHIVED, 3, 3, True), (ARCHIVED, 4, 3, False), (STORY, 9, 1, True), (STORY, 9, 0, False)],
)
def test_any_open_task_counts_but_a_whole_file_must_be_half_open(repo, path, ticked, left, is_reported):
    boxes = "- [x] Load a table\n" * ticked + "- [ ] Round a height\n" * left
    assert bool(found_in(repo.write(path, f"Status: done\n\n## Tasks\n\n{boxes}"), "unfinished-work")) == is_reported


@pytest.mark.parametrize(
    ("boxes", "is_reported"),
    [
        ("- [ ] Round (the port's job)", False),
        ("- [ ] Round — broken before this story", False),
        ("- [ ] Task 1 (AC: #1)\n  - [ ] Subtask 1.1", False),
        ("- [ ] Task 1 (AC: #1)\n  - [ ] Round a height", True),
        ("- [ ] Round (AC: 2 and 3)", True),
        ("- [ ] Manually print a chart\n- [ ] See that it fits", False),
        ("- [ ] Manually print a chart\n- [x] Sort\n- [ ] Round", True),
    ],
)
def test_a_box_with_a_reason_is_left_alone(repo, boxes, is_reported):
    tasks = "- [x] Load a table\n" * 9 + boxes
    assert bool(found_in(repo.write(STORY, f"Status: done\n\n## Tasks\n\n{tasks}\n"), "unfinished-work")) == is_reported


@pytest.mark.parametrize(
    ("archive", "expected"),
    [(f"## 2026-05-05: Clocks\n{HEIGHTS}", [1]), (f"## 2026-05-04: Heights\n{HEIGHTS}", []), ("Summarised.\n", [])],
)
def test_a_heading_is_lost_only_while_its_text_stands_under_another(repo, archive, expected):
    log = ".squad/agents/pilot/history.md"
    repo.write(log, f"## 2026-05-04: Heights\n{HEIGHTS}").commit()
    assert found_in(repo.write(log, f"## 2026-05-05: Clocks\n{CLOCKS}{HEIGHTS}"), "memory-rewritten") == [1]
    repo.write(log, "# History\n").write(".squad/agents/pilot/history-archive.md", archive)
    assert found_in(repo, "memory-rewritten") == expected


@pytest.mark.parametrize(("time", "expected"), [("10:15", []), ("11:30", [1])])
def test_an_entry_of_the_same_minute_is_the_same_entry(repo, time, expected):
    repo.write(LOG, f"## 2026-05-04 10:15: Heights\n{HEIGHTS}").commit()
    assert found_in(repo.write(LOG, f"## 2026-05-04 {time}: Clocks\n{CLOCKS}"), "memory-rewritten") == expected


def test_a_log_that_was_deleted_and_begun_again_has_lost_nothing(repo):
    repo.write("src/tides.py", CODE).write(LOG, f"## 2026-05-04: Heights\n{HEIGHTS}").commit()
    repo.delete(LOG).commit()
    assert found_in(repo.write(LOG, f"## 2026-05-05: Clocks\n{CLOCKS}"), "memory-rewritten") == []


@pytest.mark.parametrize(("plans", "expected"), [(["tides"], [1]), (["tides", "fares"], [])])
def test_a_folder_that_was_emptied_before_is_filled_when_needed(repo, plans, expected):
    repo.write(GUIDE, "Read `docs/active/` first.\n").write("docs/index.md", "# Docs\n")
    for plan in plans:
        repo.write(f"docs/active/{plan}.md", f"# {plan}\n").commit()
        repo.git("rm", "-qr", "docs/active")
        repo.commit()
    assert lines(audited(repo), "dead-path") == expected
