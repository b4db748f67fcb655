import json

import pytest

from tests.audit.support import GUIDE, audited, checked, lines, said

TASKS = "specs/001-tides/tasks.md"
REPORT = ".ai/reports/tides.md"


def package(*scripts):
    return json.dumps({"scripts": dict.fromkeys(scripts, "true")})


@pytest.mark.parametrize(
    ("text", "is_dead"),
    [
        ("Run `npm run lint`.", True),
        ("```sh\ncd web && pnpm test:e2e\n```", True),
        ("```\n$ make deploy\n```", True),
        ("Run `npm run build`, then `make all`, then `make docs-html`.", False),
        ("Run `npm run lint --if-present`.", False),
        ("Run `npm run lint` or equivalent.", False),
        ("Run `bun test`, `yarn run eslint` and `npm install`.", False),
        ("```\nmake sure that it builds\n# npm run lint\n```", False),
        ("Write `cd d:/harbour; npm run lint`.", False),
        ("```sh\ncd ../harbour\nnpm run lint\n```", False),
    ],
)
def test_a_command_is_dead_if_nothing_defines_it(repo, text, is_dead):
    repo.write("web/package.json", package("build")).write("Makefile", "all: a\n\ttrue\ndocs-%:\n\ttrue\n")
    repo.write(GUIDE, f"{text}\n").commit()
    assert len(lines(checked(repo), "dead-command")) == is_dead


def test_a_name_that_could_come_from_elsewhere_is_left_alone(repo):
    repo.write("package.json", "{").write("Makefile", "include more.mk\n")
    repo.write(GUIDE, "Run `npm run lint` and `make deploy`.\n").commit()
    assert checked(repo).diagnostics == ()


def test_checking_a_package_flags_the_command_that_it_lost(repo):
    repo.write("package.json", package("lint")).write(GUIDE, "Run `npm run lint` and `npm run dev`.\n").commit()
    repo.write("package.json", package("check"))
    [(_, _, message)] = said(checked(repo, "package.json"), "dead-command")
    assert message.endswith("since this change took it out of package.json")


def test_a_record_may_give_a_command_that_once_existed(repo):
    repo.write(".specify/memory/a.md", "").write("package.json", package("seed"))
    repo.write("specs/001-tides/quickstart.md", "Run `npm run seed`.\n\nRun `npm run lint`.\n").commit()
    repo.write("package.json", package()).commit()
    assert lines(audited(repo), "dead-command") == [3]


def test_finished_work_must_name_a_file_that_once_existed(repo):
    tasks = (
        "- [x] Write src/boats.py\n- [x] Write src/tides.py and src/fares.py\n"
        "- [ ] Write src/piers.py\n- [x] Remove src/piers.py\n"
        "- [x] Write other/piers.py and src/far/off/piers.py\n"
        "\n## File List\n\n- `src/quays.py` beside `src/piers.py`\n"
    )
    repo.write(".specify/memory/a.md", "").write("src/tides.py", "").write("src/fares.py", "").commit()
    repo.write(TASKS, tasks).delete("src/tides.py")
    assert lines(checked(repo), "missing-file") == [1, 9]
    repo.commit()
    assert lines(checked(repo), "missing-file") == []
    assert lines(audited(repo), "missing-file") == [1, 9]


@pytest.mark.parametrize(
    ("results", "problem"),
    [
        ("- `tests/test_tides.py::test_height` passed", None),
        ("- `tests/test_tides.py::test_height[spring]` passed", None),
        ("- `tests/test_tides.py::test_depth` failed, and the rest passed", None),
        ("- `tests/test_tides.py::test_depth` passed", "does not define it"),
        ("- `pytest tests/test_boats.py -q`: 3 passed, 0 failed", "no commit has ever had"),
        ("```\ntests/test_tides.py::TestDepth::test_height PASSED\n```", "does not define it"),
    ],
)
def test_a_test_that_passed_must_exist(repo, results, problem):
    repo.write("tests/test_tides.py", "def test_height(): ...\n").commit()
    head = "## Task Completion Report\n**Task:** Tides\n**Status:** Complete\n**Changed Files:** None\n"
    repo.write(REPORT, f"{head}\n### Test Results\n{results}\n")
    found = said(checked(repo), "missing-file")
    assert [problem in message for _, _, message in found] == ([True] if problem else [])
