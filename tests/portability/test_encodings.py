"""What is read and printed is UTF-8, whatever the system's own encoding and time zone."""

import os
import re
import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from rally_lint.__main__ import _in_utf8
from tests.support import HANDOFF, MEMORY, PROGRAM, THREAD, edited

# The encoding that Python gives a pipe on Windows.
CP1252 = {"PYTHONIOENCODING": "cp1252"}
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_diff_from_a_pipe_applies(repo, ending):
    right = edited(HANDOFF, "Tides", "Marée → quai").replace("\n", ending)
    repo.write(THREAD, edited(right, "**From", "**Frmo"))
    command = [PROGRAM, "check", "--diff", "--unsafe-fixes"]
    patch = subprocess.run(command, cwd=repo.root, env=os.environ | CP1252, capture_output=True).stdout
    subprocess.run(["git", "apply"], cwd=repo.root, input=patch, capture_output=True, check=True)
    assert repo.read(THREAD) == right


@pytest.mark.parametrize("system", [CP1252, ASCII_LOCALE])
def test_a_message_and_an_error_keep_every_character(repo, system):
    repo.run("coord", "send", "wren", "Depth ≥ 2 m at 港", "--tool", "codex", env=system)
    assert "Depth ≥ 2 m at 港" in repo.run("coord", "inbox", "--tool", "wren", env=system).stdout
    assert "港.md" in repo.run("check", "港.md", env=system).stderr


@pytest.mark.parametrize("arguments", [["--strict"], ["--strict", ".ai/handoffs/marée.md"], ["audit", "--strict"]])
def test_accented_paths_are_found_in_a_locale_that_is_not_utf8(repo, arguments):
    handoff = edited(HANDOFF, "Heights are in centimetres", "`src/marée.py`")
    repo.write("src/marée.py", "").write(".ai/handoffs/marée.md", handoff).commit()
    done = repo.run(*arguments, env=ASCII_LOCALE)
    assert (done.returncode, "Checked 1 document" in done.stdout) == (0, True), done.stderr


def test_standard_input_survives_the_second_start(repo):
    done = repo.run("-", "--stdin-filename", MEMORY, input="# Mémoire\n\n{{BLANK}}\n", env=ASCII_LOCALE)
    assert "{{BLANK}}" in done.stdout


def test_what_is_typed_in_latin1_is_converted_unless_it_names_a_file(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / os.fsdecode(b"mar\xe9e.md")).touch()
    monkeypatch.setattr(os, "fsencode", lambda text: text.encode("latin-1"))
    assert [_in_utf8(typed) for typed in ("Marée", "MarÃ©e", "marée.md")] == [b"Mar\xc3\xa9e"] * 2 + [b"mar\xe9e.md"]


def test_watch_shows_the_local_time(repo):
    repo.run("coord", "announce", "--tool", "codex")
    before = datetime.now(UTC)
    said = repo.run("coord", "watch", "--iterations", "1", "--tool", "codex", env={"TZ": "AAA+7"}).stdout
    hours = {f"{moment - timedelta(hours=7):%H}" for moment in (before, datetime.now(UTC))}
    assert re.match(r"(\d\d):", said)[1] in hours
