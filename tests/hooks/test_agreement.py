"""The hook and `doctor` answer as `check`, `gate` and `coord status` do."""

import json

import pytest

from rally_lint.ops.doctor import diagnose
from rally_lint.ops.guard import Allowed, Denied, guard_write
from rally_lint.ops.project import open_project
from rally_lint.ops.writes import replacement
from tests.hooks.conftest import START
from tests.hooks.hosts import ask, ask_shell, ask_write, context, denial
from tests.support import COORD, HANDOFF, MEMORY, SYSTEM, THREAD, Repo, edited

CONFIG = "rally-lint.toml"
NOTES = "team/notes/LOG.md"
CONFIGURED = f'[kinds.memory]\npaths = ["{NOTES}"]\n'
FAULTY = edited(HANDOFF, "**To:** Claude Code\n", "")
NEW = "\n### 2026-05-02: Local time\n\n**Decision:** Show local time\n**Rationale:** Sailors do\n"


@pytest.fixture
def project(repo):
    repo.write(MEMORY, START).write(SYSTEM, "# Rules\n\n- Test first\n").commit()
    return repo


def test_a_folder_is_guarded_by_what_it_holds(project):
    project.write(CONFIG, CONFIGURED).write(NOTES, NEW).write("team/other/a.md", "").write("old/notes/LOG.md", "")
    project.write("apps/web/.ai/AGENT_MEMORY.md", START + NEW).commit()
    for command in ("rm -r team/notes", "rm -r team", "mv team x", "rm -r apps", "cp -r old/notes team", "rm -r ../*"):
        denial(ask_shell(project, command))
    assert [ask_shell(project, command) for command in ("rm -r team/other", "cp -r team x", "rm -r old")] == [{}] * 3


@pytest.mark.parametrize(
    ("level", "is_committed", "severities"),
    [("off", True, []), ("warning", True, ["warning"]), ("off", False, ["error"])],
)
def test_the_guard_has_the_levels_of_check(project, level, is_committed, severities):
    project.write(CONFIG, f'[rules]\nsystem-modified = "{level}"\n')
    if is_committed:
        project.commit()
    result = guard_write(open_project(project.root), [replacement(str(project.root / SYSTEM), "# Rules\n")])
    assert [found.severity for found in result.findings] == severities
    assert isinstance(result, Allowed if is_committed else Denied)


def test_an_exclusion_counts_only_once_the_base_has_it(project):
    project.write(CONFIG, f'exclude = ["{MEMORY}"]\n')
    denial(ask_write(project, MEMORY))
    project.commit()
    assert ask_write(project, MEMORY) == {}


def test_a_denial_names_the_file_to_add_to(project):
    project.write(CONFIG, 'append-only = ["docs/log.md"]\n').write("docs/log.md", NEW).commit()
    assert "memory add --file docs/log.md " in denial(ask_write(project, "docs/log.md"))
    assert "--file" not in denial(ask_write(project, MEMORY))


def test_a_configured_memory_has_a_last_good_copy_and_the_merge_driver(project):
    project.write(CONFIG, CONFIGURED).write(NOTES, "# Memory\n").commit()
    project.append(NOTES, NEW)
    ask_shell(project, "ls")
    project.write(NOTES, "# Memory\n")
    assert "Local time" in context(ask_shell(project, "ls"))
    project.run("install", "claude")
    assert "rally-memory" in project.git("check-attr", "merge", NOTES)


def test_a_configuration_marks_a_root_outside_git(tmp_path):
    folder = Repo(tmp_path / "plain").write(CONFIG, '[kinds.handoff]\npaths = ["notes/*.md"]\n')
    folder.write("notes/work.md", FAULTY)
    assert "missing-field" in context(ask_write(folder, "notes/work.md", event="PostToolUse"))


@pytest.mark.parametrize(("file", "part"), [("rally-lint-baseline.json", "baseline"), (CONFIG, "configuration")])
def test_a_broken_part_is_told_once_and_fails_doctor_while_it_lasts(project, file, part):
    project.write(file, "<<<<<<< HEAD\n").write(THREAD, FAULTY)
    said = context(ask_write(project, THREAD, event="PostToolUse"))
    assert ("missing-field" in said, f"could not use the {part}" in said) == (True, True)
    assert ask_write(project, THREAD, event="PostToolUse") == {}
    assert dict(diagnose(open_project(project.root)).results)[part].state == "problem"
    (project.root / file).unlink()
    assert not diagnose(open_project(project.root)).has_problem


def test_an_option_may_be_written_with_an_equals_sign(project):
    event = json.dumps({"hook_event_name": "Stop"})
    done = project.run("hook", "--host=codex", input=event)
    assert (done.returncode, done.stdout, done.stderr) == (0, "{}\n", "")
    assert "last fired" in dict(diagnose(open_project(project.root)).results)["codex"].text


@pytest.mark.parametrize("arguments", [["--host"], ["--host", "nobody"], ["extra"]])
def test_wrong_arguments_leave_the_guard_on(project, arguments):
    event = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": f"rm {MEMORY}"}}
    done = project.run("hook", *arguments, input=json.dumps(event))
    assert (done.returncode, "unknown arguments" in done.stderr) == (0, True)
    denial(json.loads(done.stdout))


def test_the_hook_and_status_agree_on_who_owns_a_guide(project):
    guide = ".ai/GUIDE_TIDES.md"
    project.run("coord", "announce", "--tool", "codex", "--owns", guide)
    status = project.run("coord", "status", "--json", "--tool", "claude_code", "--files-in-flight", guide)
    assert json.loads(status.stdout)["status"] == "warn"
    assert 'owned by "codex"' in context(ask_write(project, guide))


def test_the_briefing_reads_verdicts_under_the_teams_labels(ferry):
    verdict = "\n### 2026-05-09 09:00 UTC — claude_code BLOCKED\n**Step:** P2\n**Verdict:** BLOCKED\n"
    ferry.write(COORD, edited(ferry.read(COORD) + verdict, "## Verifier feedback log", "## Befunde"))
    ferry.write(CONFIG, '[kinds.coord]\naliases = { "Verifier feedback log" = ["Befunde"] }\n')
    assert 'BLOCKED on "P2"' in context(ask(ferry, "SessionStart"))


def test_a_task_after_a_handoff_does_not_hide_the_awaited_review(project):
    project.write(THREAD, HANDOFF + "\n## Task for Claude Code\n\n**Type:** Review\n\nRead it with care.\n")
    assert f'review "Tides" in "{THREAD}"' in context(ask(project, "SessionStart"))
