"""Every front end gives one answer to each question, wherever the files are kept."""

from typing import NamedTuple

import pytest

from rally_lint import RallyError, lint_paths
from tests.agreement.front_ends import FrontEnds
from tests.support import APPROVAL, COORD, HANDOFF, MEMORY, SYSTEM, THREAD, edited, example

CONFIG = "rally-lint.toml"
RULES = "# Rules\n\n- Test first\n"
ENTRY = "### 2026-05-01: Metric heights\n\n**Decision:** Use centimetres\n**Rationale:** The gauges do\n"
EMPTY_MEMORY = "# Memory\n\n## Design Decisions\n"
NO_SENDER = edited(HANDOFF, "**From:** Codex\n", "")
CLAIM = edited(HANDOFF, "Heights are in centimetres", "`src/tides.py`")


class Paths(NamedTuple):
    memory: str
    system: str
    thread: str
    run: str
    kinds: str


USUAL = Paths(MEMORY, SYSTEM, THREAD, COORD, "")
CONFIGURED = Paths(
    "team/KNOWN.md",
    "team/RULES.md",
    "team/passed-on/work.md",
    "team/runs/tides-2026-05-04.md",
    '[kinds.memory]\npaths = ["team/KNOWN.md"]\n[kinds.system]\npaths = ["team/RULES.md"]\n'
    '[kinds.handoff]\npaths = ["team/passed-on/"]\n[kinds.coord]\npaths = ["team/runs/*.md"]\n',
)


@pytest.fixture(params=[USUAL, CONFIGURED], ids=["usual", "configured"])
def paths(request):
    return request.param


@pytest.fixture
def project(repo, paths):
    repo.write(paths.memory, f"{EMPTY_MEMORY}\n{ENTRY}").write(paths.system, RULES).write(CONFIG, paths.kinds)
    repo.write("src/tides.py", "HIGH = 1\n").commit()
    return repo


@pytest.fixture
def ask(project, tmp_path):
    return FrontEnds(project, tmp_path / "site")


def all_say(answers, expected):
    assert answers == dict.fromkeys(answers, expected)


def test_a_faulty_document(project, paths, ask):
    project.write(paths.thread, NO_SENDER + edited(APPROVAL, "Approved", "Aproved"))
    all_say(ask.rules(paths.thread), {"missing-field", "invalid-value"})


def test_a_finding_in_the_baseline_and_a_rule_that_is_off(project, paths, ask):
    project.write(CONFIG, f'[rules]\ninvalid-value = "off"\n{paths.kinds}').write(paths.thread, NO_SENDER)
    assert project.run("--write-baseline").returncode == 0
    project.append(paths.thread, edited(APPROVAL, "Approved", "Aproved") + "\n{{LEFT_IN}}\n")
    all_say(ask.rules(paths.thread), {"unfilled-placeholder"})


def test_a_lost_entry_whose_file_the_same_change_excludes(project, paths, ask):
    project.write(CONFIG, f'exclude = ["{paths.memory}"]\n{paths.kinds}')
    assert ask.denies_writing(paths.memory, EMPTY_MEMORY)
    project.write(paths.memory, EMPTY_MEMORY)
    all_say(ask.rules(paths.memory), {"memory-rewritten"})


@pytest.mark.parametrize(("level", "expected"), [("error", {"system-modified"}), ("off", set())])
def test_a_change_to_the_rules(project, paths, ask, level, expected):
    project.write(CONFIG, f'[rules]\nsystem-modified = "{level}"\n{paths.kinds}').commit()
    changed = edited(RULES, "first", "last")
    assert ask.denies_writing(paths.system, changed) == bool(expected)
    project.write(paths.system, changed)
    all_say(ask.rules(paths.system), expected)


@pytest.mark.parametrize("is_blocked", [True, False])
def test_a_blocking_verdict(project, paths, ask, is_blocked):
    run = example(COORD)
    project.write(paths.run, run if is_blocked else run.partition("### 2026-05-07 15:05")[0]).commit()
    status, gate = ask.tools("status", "gate")
    answers = {
        "MCP status": status["status"] == "blocked",
        "MCP gate": any(one["rule"] == "open-verdict" for one in gate["findings"]),
        "status": project.run("coord", "status", "--check").returncode == 1,
        "gate": any(one["rule"] == "open-verdict" for one in project.json("gate")["findings"]),
        "hook": "VARIANCE" in ask.briefing(),
        "site": ">Blocked<" in ask.page("index.md"),
    }
    all_say(answers, is_blocked)


@pytest.mark.parametrize(
    ("then", "is_awaited"), [("\n## Task for Claude Code\n\n**Type:** Review\n\nRead it.\n", True), (APPROVAL, False)]
)
def test_a_review_that_is_awaited(project, paths, ask, then, is_awaited):
    project.git("switch", "-qc", "work")
    project.write("src/tides.py", "HIGH = 2\n").write(paths.thread, CLAIM).commit()
    project.append(paths.thread, then).commit()
    waiting, gate = ask.tools("next", "gate")
    answers = {
        "MCP next": any(item["kind"] == "review" for item in waiting["items"]),
        "MCP gate": not gate["passed"],
        "gate": project.run("gate").returncode == 1,
        "next": '"kind": "review"' in project.run("next", "--all", "--json").stdout,
        "hook": paths.thread in ask.briefing(),
        "site": "waits on Claude Code" in ask.page("index.md"),
    }
    all_say(answers, is_awaited)


def test_a_damaged_baseline(project, paths, ask):
    project.write("rally-lint-baseline.json", "<<<<<<< HEAD\n").write(paths.thread, NO_SENDER)
    with pytest.raises(RallyError) as refusal:
        lint_paths(project.root)
    diagnostics, said = ask.editor(paths.thread)
    answers = {
        "command line": project.run("check").stderr,
        "doctor": project.run("doctor").stdout,
        "API": str(refusal.value),
        "hook": ask.told_after_writing(paths.thread),
        "editor": said,
        "MCP": ask.tools("check")[0],
        "site": ask.page("reports/health.md"),
    }
    all_say({name: "rally-lint-baseline.json is damaged" in text for name, text in answers.items()}, True)
    # Those that go on still check the documents.
    assert [one["code"] for one in diagnostics] == ["missing-field"]
    assert "missing-field" in answers["hook"]
    assert "missing-field" in answers["site"]


def test_new_text_goes_where_its_kind_is_kept(project, paths):
    project.git("switch", "-qc", "work")
    project.write("src/tides.py", "HIGH = 2\n").write(paths.system, edited(RULES, "first", "last"))
    commands = [
        ("memory", "add", "Order", "--decision", "Test last", "--rationale", "It is a prototype", "--amends"),
        ("new", "handoff", "--thread", "work", "--from", "Codex", "--to", "Cursor", "--ready-for-review", "All of it"),
        ("check",),
    ]
    for command in commands:
        done = project.run(*command)
        assert done.returncode == 0, done.stdout + done.stderr
    changed = {line[2:].strip() for line in project.git("status", "--porcelain", "-uall").splitlines()}
    assert changed == {"src/tides.py", paths.system, paths.memory, paths.thread}
