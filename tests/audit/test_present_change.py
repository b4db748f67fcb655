"""What excuses an old mention does not excuse the change that breaks it, and a fix writes only what is sure."""

import pytest

from tests.audit.support import CODE, GUIDE, audited, checked, count_in, lines, said

PACKAGE = '{"scripts": {"test": "vitest"}}'


@pytest.fixture
def tides(repo):
    repo.write("src/tides.py", CODE).write("src/keep.py", "").write(GUIDE, "Read `src/tides.py`.\n").commit()
    return repo


def only_finding(report):
    (found,) = [one for one in report.diagnostics if one.rule == "dead-path"]
    return found


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (GUIDE, "<!-- TOOL:START -->\n\nRead `src/tides.py`.\n\n<!-- TOOL:END -->"),
        (GUIDE, "Test each `src/tides.py` export."),
        (GUIDE, "Read [the tides](src/tides.py) before you touch generated code."),
        ("HANDOFF.md", "- ✅ Heights in `src/tides.py`"),
        ("HANDOFF.md", "潮の高さは `src/tides.py` にあります。"),
    ],
)
def test_a_path_in_doubt_is_reported_to_the_change_that_removes_it(repo, path, text):
    repo.write("src/tides.py", CODE).write(path, f"{text}\n").commit()
    assert len(lines(checked(repo.delete("src/tides.py")), "dead-path")) == 1
    assert count_in(repo, "dead-path") == 0


@pytest.mark.parametrize("text", ["There is no test suite. Run `npm test`.", "```\nnpm test\npytest\ncargo test\n```"])
def test_a_command_in_doubt_is_reported_to_the_change_that_removes_it(repo, text):
    repo.write("package.json", PACKAGE).write(GUIDE, f"{text}\n").commit()
    assert len(lines(checked(repo.write("package.json", "{}")), "dead-command")) == 1
    assert count_in(repo, "dead-command") == 0


@pytest.mark.parametrize(
    "text",
    [
        "<!-- Start here -->\n\nRead `scripts/build/ship.py`.\n\n<!-- front-end notes -->",
        "## Debugging (when tests fail)\n`scripts/build/ship.py`",
        "Build targets:\n- `scripts/build/ship.py`",
    ],
)
def test_ordinary_words_put_nothing_in_doubt(repo, text):
    repo.write("scripts/build/ship.py", CODE).write(GUIDE, f"# Rules\n{text}\n").commit()
    assert count_in(repo.delete("scripts/build/ship.py"), "dead-path") == 1


def test_a_split_that_is_only_staged_has_no_fix(tides):
    rows = CODE.splitlines(keepends=True)
    tides.delete("src/tides.py").write("src/sea.py", "".join(rows[:13])).write("src/moon.py", "".join(rows[13:]))
    tides.git("add", "-A")
    found = only_finding(checked(tides))
    assert (found.message, found.fix) == (
        '"src/tides.py" is gone, and some of it went to src/sea.py in this change',
        None,
    )


def test_a_folder_that_was_emptied_in_steps_has_no_fix(repo):
    for name in "abcd":
        repo.write(f"api/{name}.py", name + CODE)
    repo.write(GUIDE, "Read `api/`.\n").write("web/keep.py", "").write("old/keep.py", "").commit()
    repo.git("mv", "api/a.py", "api/b.py", "api/c.py", "web")
    repo.commit()
    repo.git("mv", "api/d.py", "old")
    (repo.root / "api").rmdir()
    repo.commit()
    assert only_finding(audited(repo)).fix is None


def test_an_unrelated_file_of_the_same_name_is_no_successor(tides):
    gone = tides.delete("src/tides.py").write("web/tides.py", "import other\n").commit()[:7]
    assert said(audited(tides), "dead-path") == [(GUIDE, 1, f'"src/tides.py" was deleted in {gone}')]


@pytest.mark.parametrize(("text", "has_fix"), [(CODE, True), ("import other\n", False)])
def test_a_file_that_later_took_the_new_name_is_no_fix(tides, text, has_fix):
    tides.git("mv", "src/tides.py", "src/sea.py")
    tides.commit()
    tides.delete("src/sea.py").commit()
    tides.write("src/sea.py", text).commit()
    assert bool(only_finding(audited(tides)).fix) == has_fix


def test_a_file_that_is_being_renamed_again_is_not_called_deleted(tides):
    tides.git("mv", "src/tides.py", "src/sea.py")
    moved = tides.commit()[:7]
    tides.git("mv", "src/sea.py", "src/water.py")
    found = only_finding(checked(tides))
    assert (found.message, found.fix) == (f'"src/tides.py" is gone, and some of it went to src/sea.py in {moved}', None)


@pytest.mark.parametrize("is_moved", [True, False])
def test_a_package_that_was_moved_or_is_being_edited_is_the_teams_own(repo, is_moved):
    for name in ("README.md", "LICENSE", *(f"part{number}.py" for number in range(20))):
        repo.write(f"api/{name}", name + CODE)
    repo.write("api/CLAUDE.md", "See [the fares](fares.md).\n").commit()
    if is_moved:
        repo.git("mv", "api", "server")
    for number in range(11):
        repo.write(f"web/later{number}.py", CODE).commit()
    if not is_moved:
        repo.write("api/part1.py", "")
    assert lines(audited(repo), "dead-path") == [1]
