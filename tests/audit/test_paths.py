import pytest

from rally_lint.errors import RallyError
from tests.audit.support import CODE, GUIDE, audited, checked, lines, said
from tests.hooks.hosts import Host, context
from tests.support import Repo


@pytest.fixture
def tides(repo):
    repo.write("src/tides.py", CODE).write("src/fares.py", "FARE = 2\n")
    repo.write(GUIDE, "# Guide\n\nRead `src/tides.py` first.\n").commit()
    return repo


def test_a_rename_is_followed_to_where_the_file_is_now(tides):
    tides.git("mv", "src/tides.py", "src/heights.py")
    tides.commit()
    tides.git("mv", "src/heights.py", "src/levels.py")
    last = tides.commit()[:7]
    message = f'"src/tides.py" was renamed 2 times, last to src/levels.py in {last}'
    assert said(checked(tides), "dead-path") == [(GUIDE, 3, message)]


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        (GUIDE, "See `src/tides.py:12`.", "See `lib/heights.py:12`."),
        (GUIDE, "Run `python ./src/tides.py --all`.", "Run `python ./lib/heights.py --all`."),
        ("web/AGENTS.md", "See [it](../src/tides.py#L3).", "See [it](../lib/heights.py#L3)."),
        (GUIDE, "\ufeff# Guide\r\n\r\nSee src/tides.py.\r\n", "\ufeff# Guide\r\n\r\nSee lib/heights.py.\r\n"),
    ],
)
def test_the_fix_writes_the_new_path_as_the_old_one_was_written(tides, path, before, after):
    tides.write(path, before).commit()
    tides.delete("src/tides.py").write("lib/heights.py", CODE)
    tides.run("check", "--fix")
    assert tides.read(path) == after


@pytest.mark.parametrize(
    "text",
    [
        "The old `src/tides.py` had the heights.",
        "- [2026-05-04 10:15] Added the heights to `src/tides.py`.",
        "Never import `src/tides.py`.",
        "- [ ] Bring back `src/tides.py`",
        "## Next steps\n\nFill in `src/tides.py`.",
        "For example:\n\n- `src/tides.py`",
        "`src/tides.py` is in the `harbour` repo.",
        "`src/tides.py` is retired.\n\nThe heights in `src/tides.py` are in feet.",
        "```python\nopen('src/tides.py')\n```",
        "Results go to `out/tides.json`, on the branch `docs/tides`.",
        "See [the wiki](../../wiki), and [the site](https://example.com/a.md).",
    ],
)
def test_a_path_that_need_not_be_there_is_left_alone(tides, text):
    tides.delete("src/tides.py").write(GUIDE, f"# Guide\n\n{text}\n").commit()
    assert said(audited(tides), "dead-path") == []


def test_an_ignored_path_is_left_alone_and_a_blank_line_ignores_nothing(tides):
    tides.delete("src/tides.py").write(".gitignore", "*.log\r\n\r\n").commit()
    assert lines(checked(tides), "dead-path") == [3]
    tides.write(".gitignore", "tides.py\n")
    assert lines(checked(tides), "dead-path") == []


def test_a_bare_name_counts_only_if_it_was_written_while_the_file_was_there(tides):
    tides.write(GUIDE, "See `tides.py`.\n").commit()
    tides.delete("src/tides.py").delete("src/fares.py").commit()
    tides.append(GUIDE, "\nSee `fares.py`.\n").commit()
    assert lines(checked(tides), "dead-path") == [1]


def test_a_path_that_never_existed_needs_a_near_miss_unless_it_is_a_link(tides):
    tides.write(GUIDE, "See `src/tide.py`.\n\nSee `src/boats.py`.\n\nSee [boats](src/boats.py).\n")
    assert said(checked(tides), "dead-path") == [
        (GUIDE, 1, '"src/tide.py" does not exist, but src/tides.py does'),
        (GUIDE, 5, 'The link to "src/boats.py" leads to no file'),
    ]


@pytest.mark.parametrize(("real", "expected"), [(15, [2]), (14, [])])
def test_a_diagram_is_judged_only_if_it_is_mostly_true_and_no_mere_sketch(repo, real, expected):
    drawn = "├── boats.py\n├── piers.py  # planned\n├── results.json\n"
    for number in range(real):
        repo.write(f"part{number}.py", "")
        drawn += f"├── part{number}.py\n"
    repo.write(GUIDE, f"```\n{drawn}```\n").commit()
    assert lines(checked(repo), "dead-path") == expected


def test_a_log_or_a_record_may_name_what_has_gone(tides):
    tides.write("DECISIONS.md", "See `src/fares.py`.\n").write("docs/adr/0001-a.md", "See `src/fares.py`.\n").commit()
    tides.delete("src/fares.py").commit()
    assert audited(tides).diagnostics == ()


@pytest.mark.parametrize("named", ["src/tides.py", "src/heights.py", "src"])
def test_checking_either_end_of_a_rename_flags_the_instruction(tides, named):
    tides.append(GUIDE, "\nSee [boats](boats.md).\n").commit()
    tides.git("mv", "src/tides.py", "src/heights.py")
    message = '"src/tides.py" was renamed to src/heights.py in this change'
    assert said(checked(tides, named), "dead-path") == [(GUIDE, 3, message)]
    assert checked(tides, "src/fares.py").diagnostics == ()
    with pytest.raises(RallyError, match="does not exist"):
        checked(tides, "src/boats.py")


def test_what_the_change_caused_comes_first(tides):
    tides.write(GUIDE, "See [boats](boats.md).\n\nRead `src/tides.py`.\n").commit()
    tides.delete("src/tides.py")
    assert lines(checked(tides), "dead-path") == [3, 1]


@pytest.mark.parametrize("command", ["git mv src/tides.py src/heights.py", "git rm -q src/tides.py"])
def test_the_hook_tells_once_of_what_a_command_broke(tides, command):
    tides.run("install")
    tides.commit()
    host = Host("claude", tides)
    tides.git(*command.split()[1:])
    assert f"{GUIDE}:3: warning[dead-path]" in context(host.shell(command, "PostToolUse"))
    assert "dead-path" not in str(host.shell(command, "PostToolUse"))


def test_a_shallow_clone_is_said_and_still_shows_the_present_change(tides, tmp_path):
    tides.delete("src/tides.py").append(GUIDE, "\nRead `src/fares.py`.\n").commit()
    tides.git("clone", "-q", "--depth=1", tides.root.as_uri(), str(tmp_path / "clone"))
    report = audited(Repo(tmp_path / "clone").delete("src/fares.py"))
    assert lines(report, "dead-path") == [5]
    assert "the clone is shallow" in " ".join(report.not_checked)
