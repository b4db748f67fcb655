import os
import pty
import re
import subprocess
import sys

import jsonschema
import pytest

from rally_lint import __version__
from rally_lint.kinds.catalog import BUILTIN_KINDS
from rally_lint.ops.project import open_project
from rally_lint.project.parsing import parse_files
from rally_lint.resources import load_schema
from rally_lint.rules.registry import RULES
from tests.support import APPROVAL, HANDOFF, MEMORY, PROGRAM, THREAD, edited

FAULTY = HANDOFF + edited(APPROVAL, "Approved", "🤔 Aproved")


def test_the_example_is_clean_and_has_every_kind(ferry):
    done = ferry.run("--strict")
    assert done.returncode == 0
    assert re.fullmatch(r"Checked \d+ documents in \d+ files against \S+ \(\w{7}\): no problems\.\n", done.stdout)
    project = open_project(ferry.root)
    kinds = {
        document.kind.name
        for parsed in parse_files(project, project.layout.checked_files)
        for document in parsed.documents
    }
    # Its question is still open.
    assert kinds == set(BUILTIN_KINDS) - {"answer"}


def test_text_output(folder):
    done = folder.write(THREAD, FAULTY).run()
    assert done.returncode == 1
    assert done.stdout == (
        f'{THREAD}:15:13: error[invalid-value] `Status` is "🤔 Aproved", which is not an allowed value\n'
        "  15 | **Status:** 🤔 Aproved\n"
        "     |             ^^^^^^^^^^\n"
        "help: Did you mean `Approved`? Use `Needs Revisions`, `Approved` or `Rejected`.\n\n"
        "Checked 2 documents in 1 file: 1 error. Not checked: history (this is not a git repository).\n"
    )


def test_json_output_fits_its_schema_from_any_folder(ferry):
    report = ferry.write(THREAD, FAULTY).json("handoffs/work.md", cwd=".ai")
    jsonschema.validate(report, load_schema("report"))
    assert report["base"] == ferry.git("rev-parse", "HEAD")
    assert report["summary"] == {"files": 1, "documents": 2, "errors": 1, "warnings": 0}
    assert [report["findings"][0][key] for key in ("path", "line", "column", "end_column")] == [THREAD, 15, 13, 22]


def test_warnings_fail_only_when_strict(folder):
    folder.write(THREAD, APPROVAL)
    assert [folder.run(*flags).returncode for flags in ([], ["--strict"])] == [0, 1]


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        (["--select", "self-review,invalid-value"], 1),
        (["--select", "self-review"], 0),
        (["--ignore", "invalid-value"], 0),
        (["--profile", "relaxed"], 0),
    ],
)
def test_choosing_rules(folder, flags, status):
    assert folder.write(THREAD, FAULTY).run(*flags).returncode == status


def test_no_documents_is_said_plainly(folder):
    done = folder.run()
    assert (done.returncode, done.stdout.partition(".")[0]) == (0, "No protocol documents found")


def test_standard_input_stands_in_for_the_file_and_has_its_history(ferry):
    report = ferry.json("-", "--stdin-filename", MEMORY, input=ferry.read(MEMORY).replace("20 cm", "30 cm"))
    assert [found["rule"] for found in report["findings"]] == ["memory-rewritten"]
    assert ferry.run("-", "--kind", "question", "--format", "concise", input="**Task:** a").stdout.startswith(
        "stdin.md:1:1: error"
    )


def test_base(ferry):
    ferry.edit(MEMORY, "20 cm", "30 cm").commit()
    assert [ferry.run(*flags).returncode for flags in ([], ["--base", "start"])] == [0, 1]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["nowhere.md"], "nowhere.md does not exist"),
        (["chek"], "Did you mean `check`"),
        (["--strcit"], "--strict"),
        (["--select", "self-reveiw"], "Did you mean `self-review`"),
        (["--kind", "handof", "docs"], "Did you mean `handoff`"),
        (["--base", "nowhere"], "`nowhere` names no commit"),
        (["--base=--output=x"], "names no commit"),
        (["explain", "hand-off"], "Did you mean `handoff`"),
        (["docs", "/"], "outside"),
    ],
)
def test_what_cannot_run_is_one_line_and_exit_2(ferry, arguments, said):
    done = ferry.run(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert said in done.stderr


@pytest.mark.parametrize("form", ["text", "concise"])
def test_control_characters_never_reach_the_terminal(folder, form):
    folder.write(".ai/handoffs/a\x1b[2J\n.md", HANDOFF + edited(APPROVAL, "Approved", "\x1b]0;x\x07\u202e\x9b?"))
    shown = folder.run("--format", form).stdout
    assert "invalid-value" in shown
    assert shown.replace("\n", "").isprintable()


@pytest.mark.parametrize(("environment", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(folder, environment, coloured):
    reader, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm"} | environment
    subprocess.run([PROGRAM], cwd=folder.write(THREAD, FAULTY).root, stdout=terminal, env=environment, check=False)
    assert (b"\x1b[" in os.read(reader, 4096)) is coloured


def test_a_closed_pipe_keeps_the_exit_code_and_is_silent(folder):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [PROGRAM], cwd=folder.write(THREAD, FAULTY).root, stdout=writer, stderr=subprocess.PIPE, check=False
    )
    assert (done.returncode, done.stderr) == (1, b"")


def test_an_ascii_terminal(folder):
    done = folder.write(THREAD, FAULTY).run(env={"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr) == (1, "")


def test_rules_and_explain(folder):
    assert [line.split()[0] for line in folder.run("rules").stdout.splitlines()] == [rule.name for rule in RULES]
    assert "Good:" in folder.run("explain", "self-review").stdout
    assert "**From:** {{FROM}}" in folder.run("explain", "handoff").stdout


def test_version_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "rally_lint", "--version"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout == f"rally-lint {__version__}\n"
    assert not re.search(r"\b(click|jsonschema|markdown_it|yaml)\b", done.stderr)


@pytest.mark.parametrize("line", [[], ["--no-cache"], [THREAD], [".ai/handoffs/*.md", "--no-cache"], ["absent.md"]])
def test_check_of_plain_paths_needs_no_click_and_has_the_defaults_of_the_options(repo, line):
    repo.write(THREAD, HANDOFF.replace("**From:**", "**Form:**")).commit()
    plain, with_click = repo.run("check", *line), repo.run("check", "--format", "text", *line)
    assert plain.returncode != 0
    assert (plain.returncode, plain.stdout, plain.stderr) == (
        with_click.returncode,
        with_click.stdout,
        with_click.stderr,
    )
    assert "click.core" not in repo.run("check", *line, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
