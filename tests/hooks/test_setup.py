"""What `install` writes for each host, and what `doctor` makes of it."""

import json
import os
import shlex
import time
import tomllib
from pathlib import Path

import pytest

from rally_lint.hosts.catalog import hosts_with_hooks
from rally_lint.hosts.program import Program, hook_command, program_in, read_program
from rally_lint.ops import extras
from rally_lint.ops import install as installing
from rally_lint.ops.doctor import diagnose
from rally_lint.ops.project import open_project
from tests.hooks.conftest import START
from tests.hooks.hosts import ON_PATH, ask, ask_shell, denial, run_installed
from tests.hooks.test_install import SETTINGS, everything
from tests.support import CHECKOUT, MEMORY, PROGRAM

HOSTS = hosts_with_hooks()
RELEASED = json.loads((CHECKOUT / "tests/released/stored/installed.json").read_bytes())["files"]


@pytest.fixture
def project(repo, monkeypatch):
    monkeypatch.setenv("PATH", ON_PATH["PATH"])
    repo.write(MEMORY, START).write("src/a.py", "").commit()
    return repo


def install(project, *hosts, program=None, operation=installing.install):
    opened = open_project(project.root)
    plan = operation(opened, hosts, program) if program else operation(opened, hosts)
    changed = [draft.path for draft in plan.changes]
    installing.apply_install(opened, plan)
    return changed, " ".join(plan.notes)


def uninstall(project, *hosts):
    install(project, *hosts, operation=installing.uninstall)


def doctor(project, name, folder=""):
    return dict(diagnose(open_project(project.root), project.root / folder).results)[name]


def command_in(project, path):
    return json.loads(project.read(path))["hooks"]["PreToolUse"][0]["hooks"][0]["command"]


@pytest.mark.parametrize(
    ("paths", "served"),
    [
        ([], ["claude", "codex", "cursor"]),
        (["CLAUDE.md", ".github/workflows/ci.yml"], ["claude", "codex", "cursor"]),
        ([".gemini/styleguide.md"], ["gemini"]),
        (["opencode.jsonc", "AGENTS.md"], ["opencode"]),
        ([".github/copilot-instructions.md", "CLAUDE.md"], ["claude", "copilot"]),
    ],
)
def test_a_plain_install_serves_the_hosts_that_show(project, paths, served):
    for path in paths:
        project.write(path, "Ours\n")
    changed, _ = install(project)
    assert [name for name, host in HOSTS.items() if host.settings_file in changed] == served
    assert install(project)[0] == []


@pytest.mark.parametrize("step", [1, -1])
def test_each_host_gets_the_server_and_uninstalling_one_by_one_leaves_nothing(project, step):
    project.write(".mcp.json", '{"mcpServers":{"tides":{"command":"tides"}}}').write("CLAUDE.md", "Be kind.\r\n")
    project.write(".codex/config.toml", '# Ours\r\nmodel = "m"').write(".gemini/settings.json", '{"hooks":{}}')
    before = everything(project)
    install(project, *HOSTS)
    start = {"command": "rally-lint", "args": ["mcp"]}
    for path in (".mcp.json", ".cursor/mcp.json", ".gemini/settings.json"):
        assert json.loads(project.read(path))["mcpServers"]["rally-lint"] == start
    assert tomllib.loads(project.read(".codex/config.toml"))["mcp_servers"]["rally-lint"].items() > start.items()
    assert json.loads(project.read("opencode.json"))["mcp"]["rally-lint"]["command"] == ["rally-lint", "mcp"]
    assert "settings.local" not in project.git("status", "--porcelain", "-uall")
    staying = list(HOSTS)[::step]
    while len(staying) > 1:
        uninstall(project, staying.pop())
        assert install(project, *staying)[0] == []
    uninstall(project)
    assert everything(project) == before


def test_a_tuned_server_entry_stays_and_follows_the_program(project):
    install(project, "claude", "codex")
    project.edit(".mcp.json", '"args"', '"env": {"A": "1"}, "args"').edit(".codex/config.toml", "approve", "prompt")
    assert install(project, "claude", "codex")[0] == []
    install(project, "claude", "codex", program="python -m rally_lint")
    start = {"command": "python", "args": ["-m", "rally_lint", "mcp"]}
    assert json.loads(project.read(".mcp.json"))["mcpServers"]["rally-lint"] == start | {"env": {"A": "1"}}
    entry = tomllib.loads(project.read(".codex/config.toml"))["mcp_servers"]["rally-lint"]
    assert entry.items() > (start | {"default_tools_approval_mode": "prompt"}).items()


@pytest.mark.parametrize(
    ("host", "path", "text"),
    [("opencode", "opencode.json", "{\n// Ours\n}"), ("codex", ".codex/config.toml", "mcp_servers = {}\n")],
)
def test_a_server_file_that_cannot_take_the_entry_stays_and_the_hooks_come(project, host, path, text):
    changed, notes = install(project.write(path, text), host)
    assert (HOSTS[host].settings_file in changed, project.read(path), path in notes) == (True, text, True)


def test_an_sdk_that_the_server_cannot_use_is_named(project, monkeypatch):
    monkeypatch.setattr(extras, "version", lambda _: "1.9.0")
    assert '".[mcp]"' in install(project, "claude")[1]
    assert '".[mcp]"' in doctor(project, "MCP server").remedy


@pytest.mark.parametrize(
    ("edited_end", "left"),
    [
        ('\n# Ours\n[mcp_servers.tides]\ncommand = "tides"\nEND', {"mcp_servers": {"tides": {"command": "tides"}}}),
        ('END[mcp_servers.rally-lint.env]\nA = "1"\n', {}),
        ("ENDstartup_timeout_sec = 30\n[tui]\nanimations = false\n", {"tui": {"animations": False}}),
    ],
)
def test_uninstall_takes_our_whole_toml_entry_and_nothing_else(project, edited_end, left):
    path, end = ".codex/config.toml", "# end rally-lint\n"
    install(project.write(path, "[features]\nplans = true\n"), "codex")
    uninstall(project.edit(path, end, edited_end.replace("END", end)))
    assert tomllib.loads(project.read(path)) == {"features": {"plans": True}} | left
    assert ("rally-lint" in project.read(path), "# Ours" in project.read(path)) == (False, "# Ours" in edited_end)


def test_a_command_of_the_teams_that_ends_in_our_hook_is_neither_spread_nor_removed(project):
    theirs = json.dumps({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make && rally-lint hook"}]}]}})
    install(project.write(SETTINGS, theirs), "claude")
    assert [project.read(path).count("make") for path in (SETTINGS, ".mcp.json")] == [1, 0]
    uninstall(project)
    assert json.loads(project.read(SETTINGS)) == json.loads(theirs)
    install(project, "claude", program=". ./env && rally-lint")
    uninstall(project)
    assert json.loads(project.read(SETTINGS)) == json.loads(theirs)


def test_links_out_of_the_repository_hold_up_nothing_else(project, tmp_path):
    (tmp_path / "shared.md").write_text("Be kind.\n")
    (tmp_path / "mine.json").write_text("{}")
    (project.root / ".claude").mkdir()
    (project.root / ".claude/settings.local.json").symlink_to(tmp_path / "mine.json")
    (project.root / "AGENTS.md").symlink_to(tmp_path / "shared.md")
    before = everything(project)
    assert "no hooks when it starts in a subfolder" in install(project, "claude")[1]
    assert "@AGENTS.md" in project.read("CLAUDE.md")
    assert "this folder has no hooks" in doctor(project, "claude", "src").text
    assert "AGENTS.md was left as it is" in install(project, operation=installing.uninstall)[1]
    assert everything(project) == before


def test_the_copy_of_a_settings_file_is_private_and_an_odd_escape_stays(project):
    theirs = r'{"env": {"PASSWORD": "sesame", "HALF": "\ud83d"}}'
    install(project.write(SETTINGS, theirs), "claude")
    assert json.loads(project.read(SETTINGS))["env"] == json.loads(theirs)["env"]
    (copy,) = [file for file in (project.root / ".rally-lint/hooks").iterdir() if b"sesame" in file.read_bytes()]
    assert copy.stat().st_mode & 0o077 == 0


def test_a_guide_that_we_make_leads_to_the_instructions_that_it_would_hide(project):
    install(project.write("AGENTS.md", "Be kind.\n"), "claude")
    assert ("\n@AGENTS.md\n" in project.read("CLAUDE.md"), project.rules()) == (True, [])
    uninstall(project)
    install(project.delete("AGENTS.md").write("CLAUDE.md", "Be kind.\n"), "claude", "opencode")
    assert ("`CLAUDE.md`" in project.read("AGENTS.md"), "AGENTS" in project.read("CLAUDE.md")) == (True, False)
    assert json.loads(project.read("opencode.json"))["instructions"] == ["CLAUDE.md"]


def test_the_released_settings_are_upgraded_in_place(project):
    for path, text in RELEASED.items():
        project.write(path, text.replace('"timeout": 20', '"timeout": 45'))
    assert "earlier version" in doctor(project, "claude").text
    project.append("AGENTS.md", "Be kind.\n")
    assert "from reading AGENTS.md" in doctor(project, "claude").text
    install(project)
    hooks = json.loads(project.read(SETTINGS))["hooks"]
    handler = {"type": "command", "command": "rally-lint hook; exit 0", "timeout": 45}
    assert ([entry["hooks"] for entry in hooks["Stop"]], "SessionEnd" in hooks) == ([[handler]], True)
    assert [doctor(project, name).text for name in ("claude", "codex")] == ["installed; has not fired"] * 2


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        (r"C:\tools\rally-lint.exe", [r"C:\tools\rally-lint.exe"]),
        (r"C:\Program Files (x86)\R L\rally-lint.exe", [r"C:\Program Files (x86)\R L\rally-lint.exe"]),
        (r'"C:\My Tools\rally-lint.exe"', [r"C:\My Tools\rally-lint.exe"]),
        (r"C:\My Python\python.exe -m rally_lint", [r"C:\My Python\python.exe", "-m", "rally_lint"]),
        (r"\\server\tools\rally-lint.exe", [r"\\server\tools\rally-lint.exe"]),
        ("/opt/my tools/rally-lint", ["/opt/my tools/rally-lint"]),
        (r"/opt/my\ tools/rally-lint", ["/opt/my tools/rally-lint"]),
        ("/usr/bin/env /opt/rally-lint", ["/usr/bin/env", "/opt/rally-lint"]),
        ("/usr/bin/uv run rally-lint", ["/usr/bin/uv", "run", "rally-lint"]),
    ],
)
def test_a_program_is_written_as_a_shell_reads_it_and_is_read_back(tmp_path, typed, words):
    program = read_program(typed, tmp_path)
    assert program.words == words
    for host in HOSTS.values():
        written = program_in(hook_command(host, program, tmp_path))
        assert (shlex.split(written), read_program(written, tmp_path)) == (words, program)


def test_powershell_gets_its_call_operator_and_shell_text_stays(tmp_path):
    windows = Program(r"C:\My Tools\rally-lint.exe")
    assert hook_command(HOSTS["gemini"], windows, tmp_path).startswith('& "C:')
    typed = '"$CLAUDE_PROJECT_DIR"/bin/rally-lint'
    assert program_in(hook_command(HOSTS["claude"], read_program(typed, tmp_path), tmp_path)) == typed


def test_a_relative_program_with_a_space_is_found_from_a_subfolder(project):
    (project.root / "my tools").mkdir()
    (project.root / "my tools/rally-lint").symlink_to(PROGRAM)
    install(project, "claude", "codex", program="my tools/rally-lint")
    assert install(project, "claude", "codex")[0] == []
    event = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": f"rm ../{MEMORY}"}}
    environment = {"PATH": os.defpath, "CLAUDE_PROJECT_DIR": str(project.root / "src")}
    for path in (".claude/settings.local.json", ".codex/hooks.json"):
        denial(run_installed(project, command_in(project, path), event, "src", environment))
    assert doctor(project, "claude").state == "ok"


def test_doctor_passes_only_hooks_that_have_fired_as_they_stand(project):
    install(project, "codex")
    ask(project, "SessionStart", host="codex")
    assert "not yet before a write" in doctor(project, "codex").text
    ask(project, "PreToolUse", "Bash", {"command": "ls"}, host="codex")
    settings = project.root / ".codex/hooks.json"
    os.utime(settings, (time.time() - 600,) * 2)
    assert doctor(project, "codex").state == "ok"
    os.utime(settings, (time.time() + 600,) * 2)
    assert "before .codex/hooks.json changed" in doctor(project, "codex").text


@pytest.mark.parametrize(
    ("host", "path", "text"),
    [
        ("claude", "~/.claude/settings.json", '{"disableAllHooks": true}'),
        ("codex", "~/.codex/config.toml", "[features]\nhooks = false\n"),
        ("copilot", ".github/copilot/settings.local.json", '{"disableAllHooks": true}'),
        ("gemini", "~/.gemini/settings.json", '{"hooksConfig": {"enabled": false}}'),
    ],
)
def test_doctor_finds_hooks_that_are_switched_off(project, host, path, text):
    install(project, host)
    result = doctor(project.write(Path(path).expanduser(), text), host)
    assert (result.state, path in result.remedy) == ("problem", True)


def test_doctor_finds_a_merge_driver_that_cannot_run(project):
    install(project, "claude", program=r"C:\tools\rally-lint.exe")
    for name in ("merge driver", "claude"):
        assert doctor(project, name).text.startswith(r"`C:\tools\rally-lint.exe` is not found")


def test_doctor_names_a_folder_and_a_tool_that_are_not_guarded(project):
    install(project, "claude", "gemini")
    ask_shell(project, "ls")
    assert [doctor(project, name, "src").state for name in ("claude", "gemini")] == ["ok", "note"]
    project.delete(".claude/settings.local.json")
    assert "this folder has no hooks" in doctor(project, "claude", "src").text
    project.edit(SETTINGS, "Bash|PowerShell|SendMessage", "PowerShell")
    assert "not guarded: Bash" in doctor(project, "claude").text


@pytest.mark.parametrize(
    ("tuning", "state", "said"),
    [
        ({"async": True}, "problem", "can deny nothing"),
        ({"if": "Bash(git *)"}, "note", "only some calls"),
        ({"command": "sh rally-lint hook; exit 0"}, "note", "not yet before a write"),
    ],
)
def test_doctor_does_not_pass_a_guard_because_another_hook_has_fired(project, tuning, state, said):
    install(project, "claude")
    settings = json.loads(project.read(SETTINGS))
    settings["hooks"]["PreToolUse"][0]["hooks"][0] |= tuning
    project.write(SETTINGS, json.dumps(settings))
    os.utime(project.root / SETTINGS, (time.time() - 600,) * 2)
    ask(project, "SessionStart")
    result = doctor(project, "claude")
    assert (result.state, said in result.text) == (state, True)
