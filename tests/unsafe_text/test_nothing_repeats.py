"""One token, one key and some hidden characters are planted everywhere. No output, and no file of ours, has them."""

import json
import re

import pytest

from rally_lint.report.formats import FORMATS
from tests.hooks.hosts import ask, ask_shell, ask_write, context, denial
from tests.support import COORD, HANDOFF, MEMORY, SYSTEM
from tests.unsafe_text.planted import BODY, HIDDEN, PRIVATE_KEY, TOKEN, leaks

PLANT = f"{TOKEN} {HIDDEN}"
_HEADING_OR_FIELD = re.compile(r"^(?:#|- |\*\*|[a-z]+: ).*", re.MULTILINE)


def planted_on_every_line(text):
    return _HEADING_OR_FIELD.sub(lambda line: f"{line[0]} {PLANT}", text) + f"\n{PRIVATE_KEY}\n"


def planted_in_values(text):
    """So that the documents still parse."""
    return re.sub(r"(?m)^(?:#+ .*: |- |\*\*(?!Status|Date)\w+:\*\* ).+", lambda line: f"{line[0]} {PLANT}", text)


@pytest.fixture
def planted(ferry):
    for path in ferry.git("ls-files", "*.md").splitlines():
        text = ferry.read(path)
        if path in (MEMORY, SYSTEM, COORD) or path.endswith("CURRENT_TASK.md"):
            ferry.write(path, f"{planted_in_values(text)}\n{PRIVATE_KEY}\n")
        else:
            ferry.write(path, planted_in_values(text))
            ferry.write(path.replace(".md", "-2.md"), planted_on_every_line(text))
    ferry.write("memory-bank/activeContext.md", f"# Now {PLANT}\n\n## Current focus\n\n{PLANT} `{TOKEN}/a.py`\n")
    ferry.append(MEMORY, f"\n### 2026-05-09: {PLANT}\n**Decision:** {'far ' * 20}{PLANT}\n**Rationale:** {PLANT}\n")
    ferry.write("DEVLOG.md", f"# Log\n\n## 2031-01-01: {PLANT}\n\nWe signed in with {PLANT} for the night's release.\n")
    ferry.write("CLAUDE.md", f"Run `npm run {TOKEN}`, and read [it](docs/{TOKEN}.md).\n").write("package.json", "{}")
    ferry.commit(f"Use {PLANT}")
    ferry.write("DEVLOG.md", f"# Log\n\n## 2031-01-02: Other {PLANT}\n").commit(f"Drop {PLANT}")
    ferry.git("switch", "-qc", "work")
    return ferry


def decoded(output):
    try:
        return json.dumps(json.loads(output), ensure_ascii=False)
    except ValueError:
        return output


def assert_clean(project, *commands):
    for command in commands:
        done = project.run(*command.split())
        assert done.stdout or done.stderr, command
        assert not re.search("Traceback|No such (?:option|command)", done.stderr), command
        assert leaks(decoded(done.stdout) + done.stderr) == [], command


def assert_no_token_in_our_files(project):
    ours = project.git("ls-files", "--others").splitlines()
    assert ours
    for path in ours:
        text = (project.root / path).read_bytes().decode(errors="replace")
        assert [piece for piece in leaks(text) if piece.isascii()] == [], path


def test_no_command_repeats_them(planted):
    assert_clean(planted, "memory list --json", "memory search far", "coord status --json", "coord status")
    assert_clean(planted, "audit --all", "audit --format json", "doctor", "memory audit --json")
    assert_clean(planted, "schema infer .ai/GUIDE_TIDES.md DEVLOG.md", "new review", "digest")
    planted.write(MEMORY, "# Agent Memory\n").append(SYSTEM, f"\n{PLANT}\n").delete(COORD)
    assert_clean(planted, *(f"check --format {form}" for form in FORMATS), "gate", "check --diff --unsafe-fixes")
    assert_clean(planted, "memory restore", "check --write-baseline", "init --yes")
    assert_no_token_in_our_files(planted)


def test_the_hook_does_not_repeat_them(planted):
    answers = [
        context(ask(planted, "SessionStart")),
        denial(ask_write(planted, MEMORY, "# Agent Memory\n")),
        denial(ask(planted, "PreToolUse", "SendMessage", {"to": "lead", "text": PLANT})),
    ]
    ask_shell(planted, f'rally-lint memory add "{TOKEN}" --decision d --rationale r')
    planted.write(MEMORY, f"# Agent Memory\n\n### {PLANT}\n")
    answers.append(context(ask_write(planted, MEMORY, event="PostToolUse")))
    assert all(answers)
    assert leaks("\n".join(answers)) == []
    assert_no_token_in_our_files(planted)


def test_next_does_not_repeat_them(planted):
    assert_clean(planted, "next --all", "next --all --json")


def test_no_page_of_the_site_repeats_them(planted, tmp_path):
    planted.write(".ai/handoffs/bare.md", f"{HANDOFF}- Use {TOKEN}, which without its prefix is {BODY}\n")
    done = planted.run("site", "build", "--output", str(tmp_path / "site"))
    assert done.returncode == 0, done.stderr
    pages = [file for file in (tmp_path / "site").rglob("*") if file.suffix in (".html", ".json", ".xml")]
    texts = {str(file): f"{file}\n{decoded(file.read_text('utf-8'))}" for file in pages}
    assert any("ghp_" in text for text in texts.values())
    assert {name: leaks(text)[:2] for name, text in texts.items() if leaks(text)} == {}


@pytest.mark.parametrize(
    "command",
    [
        "memory add Access --decision TOKEN --rationale r",
        "new question --question TOKEN --write",
        "coord send all TOKEN",
        "coord announce TOKEN",
        "coord announce hello --model TOKEN",
        "coord escalate TOKEN",
        "coord init access TOKEN",
        "coord verdict P1 OVERRIDE --evidence TOKEN",
    ],
)
def test_a_command_refuses_to_write_a_token(ferry, command):
    done = ferry.run(*command.replace("TOKEN", TOKEN).split())
    assert done.returncode == 2
    assert "looks like a GitHub token" in done.stderr
    assert leaks(done.stdout + done.stderr) == []
    files = [file for file in ferry.root.rglob("*") if file.is_file() and ".git" not in file.parts]
    assert [file for file in files if TOKEN.encode() in file.read_bytes()] == []
    assert ferry.git("status", "--short") == ""


@pytest.mark.parametrize("path", [MEMORY, ".ai/handoffs/new.md", "CLAUDE.md", "memory-bank/progress.md"])
def test_the_hook_refuses_to_write_a_token(ferry, path):
    ferry.write("memory-bank/activeContext.md", "# Now\n")
    before = ferry.read(MEMORY) if path == MEMORY else ""
    for answer in (
        ask_write(ferry, path, f"{before}\n- Use {TOKEN}\n"),
        ask_shell(ferry, f"echo '- Use {TOKEN}' >> {path}"),
        ask_shell(ferry, f"make-note {TOKEN} | tee -a {path}"),
    ):
        assert "looks like a GitHub token" in denial(answer)
        assert leaks(denial(answer)) == []


def test_the_hook_leaves_other_files_and_a_rule_that_is_off_alone(ferry):
    assert ask_write(ferry, ".env", f"KEY={TOKEN}\n") == {}
    ferry.write("rally-lint.toml", 'rules.secret = "off"\n')
    assert ask_write(ferry, "CLAUDE.md", f"Use {TOKEN}\n") == {}


def test_taking_a_token_out_is_never_refused(ferry):
    entry = f"\n### 2026-05-09: Access by {TOKEN}\n**Decision:** Use {TOKEN}\n**Rationale:** It works\n"
    ferry.append(MEMORY, entry).commit()
    edit = {"file_path": MEMORY, "old_string": TOKEN, "new_string": "the shared token"}
    assert ask(ferry, "PreToolUse", "Edit", edit) == {}
    assert ask(ferry, "PreToolUse", "Edit", edit | {"replace_all": True}) == {}
    assert ask_shell(ferry, f"sed -i 's/{TOKEN}/gone/' {MEMORY}") == {}
    assert ask_write(ferry, MEMORY, ferry.read(MEMORY) + "\n- One more line\n") == {}
    done = ferry.run("memory", "redact", "Access by", "--reason", f"{TOKEN} leaked")
    assert done.returncode == 0, done.stderr
    assert leaks(ferry.read(MEMORY) + done.stdout) == []
    assert [rule for rule in ferry.rules() if rule != "amendment"] == []
