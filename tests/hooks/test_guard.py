import json
import re
import subprocess
import sys

import pytest

from tests.hooks.conftest import OLD, START
from tests.hooks.hosts import Host, ask, context, denial
from tests.support import CHECKOUT, COORD, HANDOFF, MEMORY, PROGRAM, SYSTEM, THREAD, Repo, edited

NEW = "\n### 2026-05-02: Local time\n\n**Decision:** Show local tmie\n**Rationale:** Sailors do\n"
STARTER = CHECKOUT / "docs/templates/starter/AGENT_MEMORY.md"
WHY = ("--decision", "So", "--rationale", "Because")


def test_an_overwrite_is_denied_and_an_addition_gets_no_decision(host):
    for _ in range(2):
        reason = denial(host.write(MEMORY, "# Memory\n\n## Design Decisions\n" + NEW))
        assert "2026-05-01: Metric heights" in reason
        assert "rally-lint memory add" in reason
    assert [host.write(MEMORY, START + NEW), host.write("src/a.py", "1"), host.shell("ls > out")] == [{}, {}, {}]
    assert host.stderr == ""


def test_edits_are_applied_to_the_file_on_disk(claude, project):
    project.write(MEMORY, (START + NEW).replace("\n", "\r\n"))
    path = str(project.root / MEMORY)
    assert "Local time" in denial(
        claude.send("PreToolUse", "Edit", {"file_path": path, "old_string": NEW, "new_string": ""})
    )
    away, back = {"old_string": "gauges", "new_string": "X"}, {"old_string": "X", "new_string": "gauges"}
    assert claude.send("PreToolUse", "MultiEdit", {"file_path": path, "edits": [away, back]}) == {}
    assert "gauges" in denial(claude.send("PreToolUse", "MultiEdit", {"file_path": path, "edits": [away]}))
    assert claude.send("PreToolUse", "Edit", {"file_path": path, "old_string": "absent", "new_string": ""}) == {}


def test_an_agent_may_mend_its_own_uncommitted_entry_but_not_drop_it(claude, project):
    assert claude.write(MEMORY, START + NEW) == {}
    claude.wrote(MEMORY, START + NEW)
    mended = START + edited(NEW, "tmie", "time")
    assert claude.write(MEMORY, mended) == {}
    denial(Host("claude", project, "another").write(MEMORY, mended))
    denial(claude.write(MEMORY, START))
    project.commit()
    denial(claude.write(MEMORY, mended))


def test_patches(project):
    codex, update = Host("codex", project), f"*** Update File: {MEMORY}\n"
    assert codex.patch(f"{update}@@ ## Design Decisions\n **Rationale:** The gauges do\n+**Pattern:** x\n") == {}
    assert "gauges" in denial(codex.patch(f"{update}@@\n-**Rationale:** The gauges do  \n+**Rationale:** No\n"))
    denial(codex.patch(f"*** Delete File: {MEMORY}\n"))
    denial(codex.patch(f"{update}*** Move to: notes.md\n@@\n # Memory\n"))
    denial(codex.shell(f"apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: {MEMORY}\n*** End Patch\nEOF"))
    removed, added = ("".join(f"{sign}{line}\n" for line in OLD.splitlines()) for sign in "-+")
    assert codex.patch(f"{update}@@\n{removed}*** Add File: .ai/archive/2026.md\n{added}") == {}


@pytest.mark.parametrize(
    ("commands", "is_denied"),
    [
        (["echo x > M", "echo x>'M'", "cat <<EOF > M\nit's\nEOF", "rm -f M", "rm -rf .ai", "rm .ai/*.md"], True),
        (["mv M old.md", "date > t && mv t M", "echo x | tee M", "sed -i.bak s/a/b/ M", "git rm M"], True),
        (["cd .ai && : > AGENT_MEMORY.md", r"Set-Content .ai\AGENT_MEMORY.md x", f"echo x >> {SYSTEM}"], True),
        (["mv -t .. M", "Copy-Item -Destination M -Path CLAUDE.md", "rm .ai/{x,AGENT_MEMORY.md}"], True),
        (["Copy-Item -Destination b.md -Path M", "mv -t .ai CLAUDE.md"], False),
        (["echo x >> M", "cat M > copy.md 2>&1", "grep '>' M", "tee -a M", "sed -n 1p M", "cp M b.md"], False),
        (["cat >> M <<'E'\nrm M\n> M\nE", 'git commit -m "rm M; x > M"', "git rm --cached M", "ls # > M"], False),
        (["(cd src); rm AGENT_MEMORY.md", "echo x > .ai/NOTES.md", "echo 'unclosed"], False),
    ],
)
def test_shell_commands(claude, commands, is_denied):
    filled = [re.sub(r"\bM\b", MEMORY, command) for command in commands]
    assert {command: bool(claude.shell(command)) for command in filled} == dict.fromkeys(filled, is_denied)


def test_records_permit_what_they_name(claude, project):
    assert "--amends" in denial(claude.write(SYSTEM, "# Rules\n"))
    project.run("memory", "add", "Fewer rules", *WHY, "--amends")
    assert claude.write(SYSTEM, "# Rules\n") == {}
    project.append(MEMORY, NEW + "**Redacts:** 2026-05-01: Metric heights\n")
    assert claude.write(MEMORY, edited(project.read(MEMORY), OLD, "")) == {}
    assert claude.write("app/.ai/SYSTEM.md", "# New\n") == {}


def test_verdicts_are_guarded_and_archiving_is_no_loss(ferry):
    ferry.run("install", "claude")
    claude, text = Host("claude", ferry), ferry.read(COORD)
    assert "coord verdict" in denial(claude.write(COORD, text[: text.rindex("\n### ")]))
    assert claude.shell(f"mv {COORD} {COORD.replace('/tides', '/archived/tides')}") == {}


def test_worktrees_windows_paths_and_a_bom(host, project, tmp_path):
    project.git("worktree", "add", "-q", str(tmp_path / "other"))
    other = Repo(tmp_path / "other").append(MEMORY, NEW)
    assert "Local time" in denial(host.write(other.root / MEMORY, START))
    command = {"command": "rm 'C:\\Work\\repo\\.ai\\AGENT_MEMORY.md'"}
    denial(host.send("PreToolUse", "Bash", command, prefix=b"\xef\xbb\xbf", cwd="c:\\Work\\repo"))


def test_restore_recovers_an_uncommitted_entry_after_an_unseen_write(claude, project):
    claude.wrote(MEMORY, START + NEW)
    project.write(MEMORY, "# Memory\n")
    claude.shell("python overwrite.py", "PostToolUse")
    project.run("memory", "add", "Later", *WHY)
    assert project.run("memory", "restore").returncode == 0
    assert [project.read(MEMORY).count(part) for part in (OLD.strip(), NEW.strip(), ": Later")] == [1, 1, 1]
    project.run("memory", "redact", "2026-05-02: Local time", "--reason", "Wrong")
    assert "Nothing is lost" in project.run("memory", "restore").stdout
    assert not [file for file in (project.root / ".rally-lint").rglob("*.copy") if b"Sailors" in file.read_bytes()]


def test_an_unseen_loss_is_told_once_and_its_lines_come_back_on_a_new_branch(claude, project):
    claude.wrote(MEMORY, whole := START + NEW + "\n## Preferences\n\n- Short names\n- No deploys on Friday\n")
    project.git("checkout", "-qb", "work")
    project.write(MEMORY, START + "\n## Preferences\n\n- Short names\n")
    assert "Local time" in context(claude.shell("python a.py", "PostToolUse"))
    assert claude.shell("ls", "PostToolUse") == {}
    project.run("memory", "restore")
    assert project.read(MEMORY).split() == whole.split()


def test_tidying_that_loses_nothing_is_let_through(claude, project):
    project.git("worktree", "add", "-q", "spare")
    project.write("docs/AGENT_MEMORY.md", START).write("app/.ai/AGENT_MEMORY.md", STARTER.read_bytes())
    assert [claude.shell(f"rm -rf {path}") for path in ("spare", "docs/AGENT_MEMORY.md", "app/.ai")] == [{}, {}, {}]
    claude.shell('rally-lint memory add "An entyr" --decision So --rationale Becuase')
    project.run("memory", "add", "An entyr", "--decision", "So", "--rationale", "Becuase")
    assert claude.write(MEMORY, edited(project.read(MEMORY), "Becuase", "Because")) == {}


def test_errors_that_a_document_came_with_do_not_block_a_stop(claude, project):
    project.write(THREAD, faulty := edited(HANDOFF, "**To:** Claude Code\n", "")).commit()
    assert [claude.wrote(THREAD, faulty + "- More?\n"), claude.send("Stop")] == [{}, {}]


def test_another_branchs_entries_are_no_loss(claude, project):
    project.git("checkout", "-qb", "work")
    claude.wrote(MEMORY, START + NEW)
    project.commit()
    project.git("checkout", "-q", "main")
    claude.shell("ls")
    project.run("memory", "restore")
    assert project.read(MEMORY) == START


def test_findings_come_once_and_stop_blocks_once_for_own_errors(host, project):
    faulty = edited(HANDOFF, "**To:** Claude Code\n", "")
    project.write(".ai/handoffs/theirs.md", faulty)
    assert [host.wrote("README.md", "# Hi\n"), host.send("Stop")] == [{}, {}]
    assert "missing-field" in context(host.wrote(THREAD, faulty))
    assert host.wrote(THREAD, "\n" + faulty) == {}
    assert host.send("Stop", stop_hook_active=True, loop_count=1) == {}
    blocked = host.send("Stop")
    reason = blocked["followup_message" if host.name == "cursor" else "reason"]
    assert (THREAD in reason, "theirs" in reason, host.send("Stop"), host.stderr) == (True, False, {}, "")


@pytest.mark.parametrize(
    ("call", "mended"),
    [
        ({"to": "a", "content": "Hi"}, {"to": "a", "message": "Hi"}),
        ({"type": "message", "recipent": "a", "content": "Hi"}, {"type": "message", "recipient": "a", "content": "Hi"}),
        (
            {"to": "a", "message": {"type": "shutdown_response", "requestId": "1", "approve": "true"}},
            {"to": "a", "message": {"type": "shutdown_response", "request_id": "1", "approve": True}},
        ),
    ],
)
def test_a_message_that_cannot_work_is_denied_with_the_mended_call(claude, call, mended):
    assert json.loads(denial(claude.send("PreToolUse", "SendMessage", call)).partition("Send ")[2]) == mended
    context(claude.send("PreToolUse", "SendMessage", mended))


def test_other_findings_on_a_message_are_context(claude):
    call = {"to": "a", "message": "Hi"}
    assert "missing-summary" in context(claude.send("PreToolUse", "SendMessage", call))
    assert claude.send("PreToolUse", "SendMessage", call | {"summary": "Please run the tide tests"}) == {}


@pytest.mark.parametrize("given", ["", "[", "[]", '{"hook_event_name": ""}', "[" * 100_000])
def test_bad_input_lets_the_agent_go_on_and_reaches_doctor(project, given):
    done = project.run("hook", "--nonsense", input=given)
    assert (done.returncode, done.stdout) == (0, "{}\n")
    assert "unknown arguments --nonsense" in project.run("doctor").stdout


def test_a_broken_configuration_leaves_the_guard_on(claude, project):
    project.write("rally-lint.toml", "[")
    denial(claude.write(MEMORY, ""))
    assert "not valid TOML" in claude.stderr


def test_an_unrelated_file_loads_neither_click_nor_the_linter(claude, project):
    claude.shell("ls")
    event = {"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": {"file_path": "a.py", "content": ""}}
    command = [sys.executable, "-X", "importtime", "-m", "rally_lint", "hook"]
    done = subprocess.run(
        command, cwd=project.root, input=json.dumps(event), capture_output=True, text=True, check=True
    )
    assert [name in done.stderr for name in ("hooks.handling", "click", "markdown_it")] == [True, False, False]


def test_news_of_a_lost_entry_waits_for_an_answer_that_is_read(project):
    cursor = Host("cursor", project)
    cursor.shell("ls")
    project.write(MEMORY, "# Memory\n")
    assert cursor.shell("ls") == {}
    assert "no longer has" in context(cursor.shell("ls", "PostToolUse"))
    assert cursor.shell("ls", "PostToolUse") == {}


def test_an_event_in_the_windows_code_page_is_read(project):
    given = {"file_path": MEMORY, "content": "# Mémoire\n"}
    event = json.dumps({"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": given}, ensure_ascii=False)
    done = subprocess.run(
        [PROGRAM, "hook"], cwd=project.root, input=event.encode("cp1252"), capture_output=True, check=True
    )
    assert "Metric heights" in denial(json.loads(done.stdout))


def test_a_request_to_all_and_a_mistyped_name_get_a_remark_and_a_wait_for_idleness_none(project):
    project.write("rally-lint.toml", '[team]\nmembers = ["gauger", "plotter"]\n')

    def remarks(**call):
        return context(ask(project, "PreToolUse", "SendMessage", call))

    text = {"message": "Hi", "summary": "Please run the tide tests"}
    assert "one recipient" in remarks(to="*", message={"type": "shutdown_request"})
    assert 'Did you mean "plotter"' in remarks(to="ploter", **text)
    assert [remarks(to=name, **text) for name in ("Plotter", "plotter-2", "a51eb1126d", "main")] == [""] * 4
    assert remarks(to="gauger", message="", notify_when_idle=True) == ""
