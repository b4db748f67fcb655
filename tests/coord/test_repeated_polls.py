"""A repeated `coord status` reuses the meaning of its command line, and nothing else."""

import json
import os
from pathlib import Path

import pytest

from rally_lint.ops.poll_notes import keep_options, options_of
from tests.unsafe_text.planted import TOKEN

WITH_IMPORTS = {"PYTHONPROFILEIMPORTTIME": "1"}


def loads_click(done):
    return "click.core" in done.stderr


def notes():
    return "".join(file.read_text("utf-8") for file in Path(os.environ["TMPDIR"]).glob("rally-lint-*/*"))


def test_the_second_poll_needs_no_click_and_says_the_same(codex, claude):
    claude("announce", "--owns", "src/**")
    line = ["status", "--json", "--files-in-flight", "src/a.py, web/b.js"]
    first, second = (codex.run(*line, env=WITH_IMPORTS) for _ in range(2))
    assert (loads_click(first), loads_click(second)) == (True, False)
    assert json.loads(second.stdout) == json.loads(first.stdout)
    assert "src/a.py" in second.stdout


def test_a_repeated_poll_sees_a_new_block(codex, claude):
    assert codex.run("status", "--check").returncode == 0
    claude("escalate", "The tide table is wrong")
    again = codex.run("status", "--check", env=WITH_IMPORTS)
    assert (again.returncode, loads_click(again)) == (1, False)


def test_a_relative_folder_is_read_from_where_each_poll_runs(repo):
    repo.write("web/index.html", "").commit()
    assert repo.run("coord", "status", "--workdir", "web").returncode == 0
    elsewhere = repo.run("coord", "status", "--workdir", "web", cwd="web")
    assert elsewhere.returncode == 2
    assert "web is not a folder" in elsewhere.stderr


@pytest.mark.parametrize("line", [["--help"], ["--chek"]])
def test_help_and_mistakes_always_go_to_click(codex, line):
    first, second = (codex.run("status", *line) for _ in range(2))
    assert (second.returncode, second.stdout, second.stderr) == (first.returncode, first.stdout, first.stderr)
    assert "--check" in second.stdout + second.stderr


def test_no_token_is_kept(codex):
    codex.run("status", "--files-in-flight", "tides.py")
    codex.run("status", "--files-in-flight", TOKEN)
    assert "tides.py" in notes()
    assert TOKEN not in notes()


def test_no_address_of_a_server_is_kept():
    address = "redis://team:harbour@127.0.0.1:1/0"
    keep_options(["coord", "status", "--channel", address], {"channel": address})
    assert "harbour" not in notes()


def test_only_the_latest_lines_are_kept():
    lines = [["coord", "status", "--session-id", str(number)] for number in range(51)]
    for line in lines:
        keep_options(line, {"channel": None})
    assert [options_of(line) is not None for line in lines] == [False] + [True] * 50
