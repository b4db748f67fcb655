"""Text that resembles a fault and is none, and faults that stand beside a word which often excuses one."""

import pytest

from tests.audit.support import CODE, GUIDE, audited, checked, commit_on, lines, real_branches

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
        "The installer edits the user's `src/tides.py`.",
        "## The sister repository\n\nIts heights are in `src/tides.py`.",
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
    branches = real_branches(repo, 15) + "└── boats.py\n"
    repo.write(GUIDE, f"# Guide\n\n## {heading}\n\n```\nsrc/\n{branches}```\n").commit()
    assert len(lines(audited(repo), "dead-path")) == count


@pytest.mark.parametrize(
    ("task", "count"),
    [
        ("Import the client from `../db/client.js`", 0),
        ("Write `src/db/server.js`", 1),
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


@pytest.mark.parametrize(("package", "count"), [("`@src/web3.js`", 0), ("`@src/web3.py`", 1)])
def test_a_scoped_package_is_no_file(repo, package, count):
    repo.write(".specify/memory/a.md", "").write("src/a.ts", "").write(TASKS, f"- [x] Add {package}\n").commit()
    assert len(lines(audited(repo), "missing-file")) == count


def test_a_list_of_changed_files_is_history_in_a_handoff_too(repo):
    repo.write("src/tides.py", CODE)
    repo.write("HANDOFF.md", "Read `src/tides.py`.\n\n**Files modified**:\n\n- `src/tides.py`\n").commit()
    repo.delete("src/tides.py").commit()
    assert lines(audited(repo), "dead-path") == [1]


def test_a_tracked_document_in_an_ignored_folder_is_judged_like_any_other(repo):
    steering = ".kiro/steering/tech.md"
    repo.write("src/tides.py", CODE).write(steering, "Read `src/tides.py`.\n").commit()
    repo.write(".gitignore", ".kiro/\n").delete("src/tides.py").commit()
    assert lines(audited(repo), "dead-path") == [1]


def test_a_templates_advice_on_questions_is_no_open_question(repo):
    spec = "Use [NEEDS CLARIFICATION: specific question].\n\nShow [NEEDS CLARIFICATION: feet or metres?].\n"
    repo.write("specs/001-tides/spec.md", spec).write(TASKS, "- [x] Load the tables\n").commit()
    assert lines(audited(repo), "unfilled-placeholder") == [3]


def test_commands_that_a_tool_installs_as_rules_are_not_read(repo):
    repo.write(".planning/STATE.md", "Idle.\n").write(".cursor/rules/gsd-pause.mdc", "```\n")
    repo.write(".cursor/rules/tides.mdc", "```\n").commit()
    assert [found.path for found in audited(repo).diagnostics] == [".cursor/rules/tides.mdc"]


@pytest.mark.parametrize(("title", "count"), [("Tide heights are kept in metres", 0), ("Deploy from a tag", 1)])
def test_a_decision_that_is_redrafted_under_its_id_is_not_lost(repo, title, count):
    first = "## ADR-7: Store tide heights as metres\n\nFeet confused every skipper who came in from abroad last year.\n"
    repo.write("DECISIONS.md", first).commit()
    repo.write("DECISIONS.md", f"## ADR-7: {title}\n\nThe harbour board asked for this at its meeting in the spring.\n")
    repo.commit()
    assert len(lines(audited(repo), "memory-rewritten")) == count


@pytest.mark.parametrize("sign_of_the_protocol", [".ai/AGENT_MEMORY.md", "rally-lint.toml"])
def test_a_team_without_the_protocol_is_not_held_to_its_review_template(repo, sign_of_the_protocol):
    review = "# Review: Tide tables\n\nDate: 2026-05-04\nReviewer: Codex\n\n## Summary\n\nThe plan is sound.\n"
    repo.write(GUIDE, "# Guide\n").write("docs/tides.md", review).commit()
    assert checked(repo).diagnostics == ()
    repo.write(sign_of_the_protocol, 'profile = "protocol"\n')
    assert "docs/tides.md" in {found.path for found in checked(repo).diagnostics}


def test_a_repository_inside_this_one_may_define_a_script(repo):
    repo.write("package.json", "{}").write(GUIDE, "Run `npm run dev`.\n").commit()
    assert lines(audited(repo), "dead-command") == [1]
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},web")
    repo.git("commit", "-m", "Add the web app")
    assert lines(audited(repo), "dead-command") == []


@pytest.mark.parametrize(("absent", "count"), [(9, 9), (10, 0)])
def test_a_record_of_which_little_is_here_is_of_another_repository(repo, absent, count):
    tasks = "".join(f"- [x] Write `src/part{number}.py`\n" for number in range(absent + 9))
    for number in range(absent, absent + 9):
        repo.write(f"src/part{number}.py", CODE)
    tasks = tasks.replace("src/part", "src/piece", absent)
    repo.write(".specify/memory/a.md", "").write("src/tides.py", CODE).write(TASKS, tasks).commit()
    assert len(lines(audited(repo), "missing-file")) == count


def test_a_generated_file_in_a_file_list_need_not_be_committed(repo):
    story = "## File List\n\n- `src/fares.py`\n\n**Generated:**\n\n- `src/uv.lock`\n"
    repo.write("src/tides.py", CODE).write("_bmad-output/1-1-tides.md", story).commit()
    assert lines(audited(repo), "missing-file") == [3]


def test_a_link_that_was_copied_from_a_website_is_left_alone(repo):
    repo.write("src/tides.py", CODE).write(GUIDE, "[Styles](syntax/styles)\n\n[Fares](src/fares)\n").commit()
    assert lines(audited(repo), "dead-path") == [3]


def test_a_question_that_is_struck_out_is_not_open(repo):
    spec = "~~Show [NEEDS CLARIFICATION: which port?]~~\n\n~~Hide~~ Show [NEEDS CLARIFICATION: feet or metres?].\n"
    repo.write("specs/001-tides/spec.md", spec).write(TASKS, "- [x] Load the tables\n").commit()
    assert lines(audited(repo), "unfilled-placeholder") == [3]


def test_a_box_whose_parts_are_ticked_or_that_is_only_planned_is_not_open(repo):
    boxes = "- [ ] In the loader:\n  - [x] Round\n- [ ] Search is planned\n- [ ] Report a missing table\n"
    repo.write("backlog/tasks/task-1.md", f"Status: Done\n\n## Tasks\n\n{boxes}").commit()
    assert lines(audited(repo), "unfinished-work") == [8]


@pytest.mark.parametrize(("folders", "count"), [(["north"], 1), (["north", "south"], 0)])
def test_a_near_miss_needs_one_file_that_is_meant(repo, folders, count):
    for folder in folders:
        repo.write(f"src/{folder}/tide_table.py", CODE)
    repo.write(GUIDE, "Read `src/east/tide_table.py`.\n").commit()
    assert len(lines(audited(repo), "dead-path")) == count


@pytest.mark.parametrize(("name", "count"), [("f.py", 1), ("GEMINI.md", 0), (".local.py", 0), ("a-lock.yaml", 0)])
def test_a_diagram_may_show_a_file_that_is_kept_out_of_git(repo, name, count):
    branches = real_branches(repo, 15)
    repo.write(GUIDE, f"```\nsrc/\n{branches}└── {name}\n```\n").commit()
    assert len(lines(audited(repo), "dead-path")) == count


@pytest.mark.parametrize(("name", "count"), [("fares.py", 1), ("fares.json", 0), (".fares.py", 0)])
def test_finished_work_may_be_a_file_that_is_kept_out_of_git(repo, name, count):
    repo.write(".specify/memory/a.md", "").write("src/tides.json", "{}")
    repo.write(TASKS, f"- [x] Write `src/{name}`\n").commit()
    assert len(lines(audited(repo), "missing-file")) == count


@pytest.mark.parametrize(("later", "count"), [("Read", 1), ("Deleted", 0)])
def test_a_record_may_take_back_a_file_that_it_claimed(repo, later, count):
    repo.write(".specify/memory/a.md", "").write("src/tides.py", CODE)
    repo.write(TASKS, f"- [x] Write `src/probe.py`\n\n{later} `src/probe.py` afterwards.\n").commit()
    assert len(lines(audited(repo), "missing-file")) == count


def test_the_end_of_a_path_that_had_already_gone_is_of_some_other_file(repo):
    repo.write("web/src/tides.py", CODE).commit()
    repo.delete("web/src/tides.py").commit()
    repo.write(GUIDE, "Read `src/tides.py`.\n\nRead `web/src/tides.py`.\n").commit()
    assert lines(audited(repo), "dead-path") == [3]
