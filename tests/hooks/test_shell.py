import subprocess
import sys

import pytest

from rally_lint.hooks.late import bash_tokens, shell
from rally_lint.hosts.catalog import hosts_with_hooks
from rally_lint.hosts.event import Event


@pytest.fixture
def written(tmp_path):
    def written(script, problems=None):
        event = Event(hosts_with_hooks()["claude"], "PreToolUse", folder=str(tmp_path))
        found = shell.writes(script, event, [] if problems is None else problems)
        return [write.path.removeprefix(f"{tmp_path}/") for write in found]

    return written


@pytest.mark.parametrize(
    "script",
    [
        "a | b\nc | d | e\nrm M",
        "ls\n\\\nrm 2>/dev/null \\\n M",
        "r'm' \"M\"",
        "echo x >& M",
        "x=$(rm M)",
        "if rm M; then :; fi",
        "f() { rm M; }",
        "[[ a =~ ^(b|c) ]] && rm M",
        "cat <<E; rm M\nrm other\nE",
        "cat <<E;\nx\nE\n" * 100 + "rm M",
        "cat <<E>M\nx\nE\n",
        "cat <<END\nENDLESS\n END\nrm other it's\nEND\nrm M",
        "git commit -m \"$(cat <<'E'\nit's > other )\nE\n)\" && rm M",
        "echo it's > M",
        'echo "open; rm M',
        "echo {\U0010ffff..1} > M",
        "@'\nit's\n'@ | Set-Content M",
        "[IO.File]::ReadAllText('a'); if (Test-Path M) { Remove-Item M -Force\n}",
        'Write-Host "a`nb $($c.d)"; del M',
        "( " * 20_000 + "rm M" + " )" * 20_000,
        "true && " * 5000 + "rm M",
    ],
    ids=lambda script: ascii(script[:40]),
)
def test_the_one_written_file_is_found(written, script):
    assert written(script) == ["M"]


def test_a_subshell_has_its_own_folder(written):
    assert written("(cd a; rm x); rm y; echo $(cd b; rm z) > w; cd c; rm v") == ["a/x", "y", "b/z", "w", "c/v"]


def test_a_backslash_before_a_dot_is_read_as_the_disk_has_it(written, tmp_path):
    (tmp_path / "a/.b").mkdir(parents=True)
    (tmp_path / "c.md").touch()
    assert written(r"rm a\.b c\.md") == ["a/.b", "c.md"]


def test_a_command_that_was_not_read_to_its_end_is_said(written, monkeypatch):
    monkeypatch.setattr(bash_tokens, "MAX_SECONDS", 0)
    problems = []
    written("rm M", problems)
    assert "checked only in part" in problems[0]


@pytest.mark.parametrize(
    ("command", "is_loaded"), [("git status 2>&1 | sed -n 1p 2>/dev/null", False), ("ls > a", True)]
)
def test_the_parser_loads_only_for_a_command_that_may_write(command, is_loaded):
    program = (
        "import sys; from rally_lint.hooks.late import shell; from rally_lint.hosts.dialects import read_event\n"
        """shell.writes(sys.argv[1], read_event(b'{"hook_event_name": "PreToolUse"}'), [])\n"""
        "print('tree_sitter' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program, command], text=True).strip() == str(is_loaded)
