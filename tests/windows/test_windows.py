import json
import shutil
from pathlib import Path

import pytest

from tests.support import COORD, HANDOFF, MEMORY, THREAD, edited
from tests.windows.conftest import on_drive

CHANNEL = ".build-loop/channel"


def passed(done):
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.decode()


def test_it_is_windows_with_a_cp1252_pipe(project):
    assert passed(project.python("-c", "import sys; print(sys.platform, sys.stdout.encoding)")) == "win32 cp1252\r\n"


def test_check_reads_backslashes_and_wildcards(project):
    assert "no problems" in passed(project.run("check", "--strict"))
    project.write(THREAD, edited(HANDOFF, "**From:** Codex\n", ""))
    report = json.loads(project.run("check", r".ai\handoffs\*.md", "--format", "json").stdout)
    assert [(found["path"], found["rule"]) for found in report["findings"]] == [(THREAD, "missing-field")]
    assert report["summary"]["files"] == len(list(project.root.glob(".ai/handoffs/*.md"))) > 1


def test_a_git_exe_in_the_project_is_not_run(project):
    project.write(".git/HEAD", "ref: refs/heads/main\n")
    shutil.copy(
        Path(project.environment["HOME"], ".wine/drive_c/windows/system32/hostname.exe"), project.root / "git.exe"
    )
    assert b"`git` could not be run" in project.run("check").stderr


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_diff_is_utf8_and_has_the_files_line_endings(project, ending):
    project.write(THREAD, edited(HANDOFF, "**From:** Codex", "**Frmo:** Zoë→").replace("\n", ending))
    assert f"\n+**From:** Zoë→{ending} **To".encode() in project.run("check", "--diff", "--unsafe-fixes").stdout


def test_documents_are_written_while_a_reader_has_them_open(project):
    passed(project.run_while_open(MEMORY, "memory", "add", "Quay", "--decision", "North", "--rationale", "Deeper"))
    passed(
        project.run_while_open(
            COORD, "coord", "verdict", "P3", "BLOCKED", "--evidence", "No gauge", "--requested-action", "Ask"
        )
    )
    assert ("Deeper" in project.read(MEMORY), "No gauge" in project.read(COORD)) == (True, True)


def test_a_file_that_stays_open_is_named_and_a_post_is_made_once(project):
    passed(project.run("coord", "lead", "claim", "--tool", "codex"))
    refused = project.run_while_open(f"{CHANNEL}/rally/lead.json", "coord", "lead", "renew", "--tool", "codex")
    assert (refused.returncode, b"keeps this file open" in refused.stderr) == (2, True)
    assert b"lead.json. Close it" in refused.stderr
    passed(project.run_while_open(f"{CHANNEL}/revision", "coord", "escalate", "Fog", "--tool", "codex"))
    assert project.read(f"{CHANNEL}/changes.jsonl").count("Fog") == 1


@pytest.mark.parametrize("name", ["nul", "con", "aux"])
def test_a_tool_with_a_devices_name_gets_its_messages(project, name):
    passed(project.run("coord", "send", name, "Depth ≥ 2 m", "--tool", "codex"))
    assert "Depth ≥ 2 m" in passed(project.run("coord", "inbox", "--tool", name))


def test_no_document_is_written_to_a_device(project):
    fields = ["--from", "Codex", "--to", "Wren", "--ready-for-review", "All", "--changes-made", "Tides"]
    done = project.run("new", "handoff", "--thread", "nul", *fields)
    assert (done.returncode, b"for a device" in done.stderr) == (2, True), done.stderr


def test_the_hook_denies_an_overwritten_memory(project):
    write = {"file_path": MEMORY.replace("/", "\\"), "content": "# Mémoire\n"}
    event = {"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": write}
    answer = json.loads(passed(project.run("hook", feed=json.dumps(event, ensure_ascii=False).encode())))
    assert answer["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_the_site_builds(project):
    passed(project.run("site", "build", "--output", r"..\site"))
    assert "Departure board" in (project.root.parent / "site/index.html").read_text("utf-8")


def test_doctor_finds_the_program_that_install_named(project):
    program = project.write("my tools/rally-lint.exe", "").root / "my tools/rally-lint.exe"
    passed(project.run("install", "claude", "--program", on_drive(program)))
    assert b"is not found" not in project.run("doctor").stdout
    program.unlink()
    assert b"is not found" in project.run("doctor").stdout


def send(server, **message):
    body = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
    server.stdin.flush()


def receive(server):
    length = server.stdout.readline().removeprefix(b"Content-Length: ")
    assert length, "The server has ended."
    while server.stdout.readline().strip():
        pass
    return json.loads(server.stdout.read(int(length)))


def test_the_language_server_reports_on_a_windows_address(project):
    address = f"file:///z%3A{project.root / THREAD}"
    document = {"uri": address, "languageId": "markdown", "version": 1, "text": "## Handoff: Marée\r\n"}
    with project.start("lsp") as server:
        send(server, id=1, method="initialize", params={"capabilities": {}, "rootUri": f"file:///z%3A{project.root}"})
        assert "capabilities" in receive(server)["result"]
        send(server, method="initialized", params={})
        send(server, method="textDocument/didOpen", params={"textDocument": document})
        # A warning may come first, since there is no git. The type 1 marks an error.
        while (reply := receive(server))["method"] == "window/showMessage":
            assert reply["params"]["type"] != 1, reply
        assert reply["params"]["uri"] == address
        assert "missing-field" in {found["code"] for found in reply["params"]["diagnostics"]}
        server.stdin.close()
        assert server.wait() == 0
