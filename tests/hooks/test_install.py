import json

import pytest

from tests.hooks.hosts import ON_PATH
from tests.support import MEMORY

SETTINGS = ".claude/settings.json"
THEIRS = (
    '\ufeff{"model": "é", "allow": "Bash(rally-lint:*)", "hooks": {"Stop": [{"hooks": [{"type": "command", '
    '"command": "make"}]}]}}\r\n'
)


def everything(repo):
    files = (file for file in repo.root.rglob("*") if ".git" not in file.parts or file.name == "config")
    return {file: file.is_file() and file.read_bytes() for file in files}


@pytest.mark.parametrize("guide", [None, "", "# Ours", "# Ours\r\n\r\nBe kind.\r\n"])
def test_install_is_idempotent_and_uninstall_leaves_nothing(repo, guide):
    if guide is not None:
        repo.write(SETTINGS, THEIRS).write("AGENTS.md", guide).write(".gitattributes", "*.png binary\n")
        (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    before, hosts = everything(repo), ("claude", "codex", "cursor")
    assert "+++ .cursor/hooks.json" in repo.run("install", *hosts, "--dry-run").stdout
    assert everything(repo) == before
    assert repo.run("install", *hosts).returncode == 0
    installed = everything(repo)
    assert (repo.read("CLAUDE.md").count("## Working with other agents"), repo.rules()) == (1, [])
    assert "nothing to change" in repo.run("install", *hosts).stdout
    assert everything(repo) == installed
    repo.run("uninstall", "codex")
    assert "rally-lint" in repo.read("AGENTS.md")
    assert repo.run("uninstall").returncode == 0
    assert everything(repo) == before


def test_settings_made_since_install_survive_uninstall(repo):
    repo.write(SETTINGS, THEIRS).run("install")
    repo.write(SETTINGS, json.dumps(json.loads(repo.read(SETTINGS)[1:]) | {"theme": "dark"})).run("uninstall")
    assert json.loads(repo.read(SETTINGS)) == json.loads(THEIRS[1:]) | {"theme": "dark"}


@pytest.mark.parametrize("text", ["{", "[]", '{"hooks": []}', '{"a": 1, "a": 2}'])
def test_a_file_that_does_not_parse_stops_the_whole_install(repo, text):
    before = everything(repo.write(".cursor/hooks.json", text))
    done = repo.run("install", "claude", "cursor")
    assert (done.returncode, ".cursor/hooks.json does not parse" in done.stderr, everything(repo)) == (2, True, before)


def test_the_installed_driver_merges_two_entries(project, monkeypatch):
    monkeypatch.setenv("PATH", ON_PATH["PATH"])
    for branch in ("a", "b"):
        project.git("checkout", "-qb", branch, "main")
        project.run("memory", "add", f"From {branch}", "--decision", "So", "--rationale", "Because")
        project.commit()
    project.git("merge", "-q", "--no-edit", "a")
    assert project.read(MEMORY).count(": From ") == 2


def test_doctor_says_what_fired_and_what_cannot(claude, project):
    claude.shell("ls")
    done = project.run("doctor", env=ON_PATH)
    assert (done.returncode, done.stdout.count("last fired"), done.stdout.count("has not fired")) == (0, 1, 2)
    project.run("install", "codex", "--program", "gone/rally-lint")
    done = project.write("rally-lint.toml", "[").run("doctor", env=ON_PATH)
    assert (done.returncode, "`gone/rally-lint` is not found" in done.stdout, "TOML" in done.stdout) == (1, True, True)


def test_uninstall_keeps_an_entry_that_only_another_branchs_copy_has(claude, project):
    project.git("switch", "-qc", "work")
    project.run("memory", "add", "Unsaved", "--decision", "So", "--rationale", "Because")
    claude.shell("ls")
    project.git("switch", "-q", "--discard-changes", "main")
    assert "the last good copies stay" in project.run("uninstall").stdout
    project.git("switch", "-q", "work")
    project.run("memory", "restore")
    assert "Unsaved" in project.read(MEMORY)
