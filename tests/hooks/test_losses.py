"""What the guard cannot foresee is told straight afterwards, and every time."""

import pytest

from rally_lint.ops.doctor import diagnose
from rally_lint.ops.project import open_project
from tests.hooks.conftest import OLD, START
from tests.hooks.hosts import ask, ask_shell, ask_write, context, denial
from tests.support import COORD, MEMORY, SYSTEM, edited

SCRIPT = {"command": "python tidy.py"}
RULES = "# Rules\n\n- Test first\n"


@pytest.fixture
def project(repo):
    repo.write(MEMORY, START).write(SYSTEM, RULES).commit()
    return repo


def after_script(project, change, event="PostToolUse", **who):
    assert ask(project, "PreToolUse", "Bash", SCRIPT, **who) == {}
    change()
    return ask(project, event, "Bash", SCRIPT, **who)


def wiping(project):
    return lambda: project.write(MEMORY, "# Memory\n")


def test_a_loss_is_told_each_time_and_not_again_while_it_lasts(project):
    assert "Metric heights" in context(after_script(project, wiping(project), "PostToolUseFailure"))
    assert after_script(project, lambda: project.append(MEMORY, "\n- A note\n")) == {}
    project.write(MEMORY, START)
    assert context(after_script(project, wiping(project))).count("Metric heights") == 1
    # It is restored and lost again within one command.
    assert "Metric heights" in context(after_script(project, wiping(project)))


def test_each_agent_at_work_hears_of_a_loss_until_it_is_mended(project):
    assert "no longer has" in context(after_script(project, wiping(project), agent_id="helper"))
    assert "no longer has" in context(ask_shell(project, "ls"))
    project.write(MEMORY, START)
    assert ask(project, "PreToolUse", "Bash", SCRIPT, "two") == {}


def test_a_loss_that_no_event_has_told_blocks_one_stop(project):
    ask_shell(project, "python tidy.py")
    project.write(MEMORY, "# Memory\n").write(SYSTEM, "# Rules\n")
    reason = ask(project, "Stop")["reason"]
    assert ("Metric heights" in reason, "system-modified" in reason, ask(project, "Stop")) == (True, True, {})


def test_a_stashed_entry_is_said_to_be_in_the_stash(project):
    after_script(project, lambda: project.append(MEMORY, "\n" + edited(OLD, "Metric heights", "Local time")))
    said = context(after_script(project, lambda: project.git("stash", "-q")))
    assert ("git stash pop" in said, "memory restore" in said) == (True, False)
    assert "memory restore" in context(after_script(project, wiping(project)))


def test_a_deleted_memory_is_told_and_a_moved_one_is_not(project):
    moved = after_script(project, lambda: project.git("mv", MEMORY, "AGENT_MEMORY.md"))
    assert "no longer has" not in context(moved)
    project.git("reset", "-q", "--hard")
    ask(project, "SessionStart")
    assert "Metric heights" in context(after_script(project, lambda: project.delete(MEMORY)))


def test_a_reworded_line_and_changed_rules_are_told_once(project):
    assert "memory-rewritten" in context(after_script(project, lambda: project.edit(MEMORY, "gauges", "charts")))
    for _ in range(2):
        assert "system-modified" in context(after_script(project, lambda: project.write(SYSTEM, "# Rules\n")))
        assert after_script(project, lambda: project.write(SYSTEM, RULES)) == {}


def test_what_the_user_changes_between_commands_is_not_laid_on_the_agent(project):
    after_script(project, lambda: None)
    project.write(SYSTEM, "# Rules\n")
    assert [ask(project, "Stop"), after_script(project, lambda: None)] == [{}, {}]


def test_a_dropped_verdict_is_told(ferry):
    text = ferry.read(COORD)
    said = context(after_script(ferry, lambda: ferry.write(COORD, text[: text.rindex("\n### ")])))
    assert "verdict-rewritten" in said


def test_the_folder_of_entries_is_watched(project):
    project.write("rally-lint.toml", 'memory-folder = ".ai/memory"\n').commit()
    entry = edited(OLD, "Metric heights", "Local time").replace("centimetres", "the harbour's clock")
    assert after_script(project, lambda: project.write(".ai/memory/time.md", entry)) == {}
    folder = project.root / ".ai/memory"
    assert after_script(project, lambda: (folder / "time.md").rename(folder / "clock.md")) == {}
    assert "Local time" in context(after_script(project, lambda: project.delete(".ai/memory/clock.md")))
    project.run("memory", "restore")
    assert "harbour" in project.run("memory", "search", "Local time").stdout


def test_the_guard_holds_while_the_index_is_damaged(project):
    project.write(".git/index", "damaged" * 20)
    for answer in (ask_write(project, MEMORY), ask_shell(project, "rm -r .ai"), ask_write(project, SYSTEM, "# No\n")):
        denial(answer)
    assert "index" in context(ask_write(project, MEMORY, START + "\n- A note\n"))
    assert "Metric heights" in context(after_script(project, wiping(project)))
    assert dict(diagnose(open_project(project.root)).results)["base"].state == "problem"


def test_the_guard_holds_while_the_committed_memory_cannot_be_read(project):
    name = project.git("rev-parse", "HEAD^{tree}")
    project.delete(f".git/objects/{name[:2]}/{name[2:]}")
    denial(ask_write(project, MEMORY))


def test_everyday_commands_get_no_word(ferry):
    why = ("--decision", "So", "--rationale", "Because")
    steps = [
        lambda: ferry.git("switch", "-qc", "work"),
        lambda: ferry.run("memory", "add", "Fares", *why).check_returncode(),
        lambda: ferry.run("memory", "archive", "--before", "2026-05-06").check_returncode(),
        ferry.commit,
        lambda: ferry.git("switch", "-q", "main"),
        lambda: ferry.git("switch", "-q", "--orphan", "pages"),
        lambda: ferry.git("switch", "-q", "work"),
        lambda: ferry.git("reset", "-q", "--hard"),
        lambda: ferry.write(COORD.replace("/tides", "/archived/tides"), ferry.read(COORD)).delete(COORD),
    ]
    assert [after_script(ferry, step) for step in steps] == [{}] * len(steps)
