import pytest

from tests.adoption.logs import ROO, log, run_init, with_log
from tests.hooks.hosts import ask, context
from tests.unsafe_text.planted import TOKEN

CONFIG = "rally-lint.toml"


@pytest.mark.parametrize(
    "path",
    [
        "memory-bank/activeContext.md",
        ".planning/STATE.md",
        ".squad/decisions.md",
        ".specify/memory/constitution.md",
        ".specify/scripts/setup.sh",
        "docs/adr/0001-use-utc.md",
        "thoughts/shared/handoffs/tides.md",
        "HANDOFF.md",
        "MEMORY.md",
        ".ai/STATE.md",
    ],
)
def test_no_rival_is_made_and_a_second_run_adds_nothing(repo, path):
    repo.write(path, "# Tides\n\nHeights are in centimetres.\n").commit()
    written, notes = run_init(repo)
    assert written == [CONFIG]
    assert "--starter" in notes
    assert "kinds" not in repo.read(CONFIG)
    assert repo.rules() == []
    assert run_init(repo)[0] == []


def test_instructions_alone_are_no_rival(repo):
    repo.write("CLAUDE.md", "# Rules\n").write("AGENTS.md", "# Rules\n")
    assert ".ai/AGENT_MEMORY.md" in run_init(repo)[0]


def test_starter_files_are_made_when_asked_for(repo):
    done = with_log(repo, ROO).run("init", "--starter")
    assert "Wrote .ai/AGENT_MEMORY.md." in done.stdout
    assert f"Guarded: {ROO}." in done.stdout
    assert 'guard-logs = ["cline"]' in repo.read(CONFIG)


def test_a_configuration_is_left_alone_and_the_setting_is_shown(repo):
    with_log(repo, ROO).write(CONFIG, "# Ours\n")
    written, notes = run_init(repo)
    assert written == []
    assert f"Not guarded: {ROO}." in notes
    assert 'guard-logs = ["cline"]' in notes


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (CONFIG, "# Ours\n"),
        (CONFIG, '# Ours\r\n[rules]\r\ndead-path = "error"  # and why\r\n'),
        (CONFIG, 'guard-logs = [\n  "squad",  # Ours\n]\n'),
        (
            "pyproject.toml",
            '[project]\nname = "ferry"\n\n[tool.rally-lint]\nprofile = "relaxed"\n\n[tool.ruff]\nfix = true\n',
        ),
        ("pyproject.toml", '[tool.rally-lint.rules]\ndead-path = "error"\n'),
        (
            "pyproject.toml",
            '[tool.rally-lint.rules]\ndead-path = "error"\n[tool.ruff]\n[tool.rally-lint.gate]\nbound = true\n',
        ),
    ],
)
def test_the_logs_are_guarded_in_a_configuration_on_request(repo, file, text):
    with_log(repo, ROO).write(file, text).commit()
    assert "init --guard-logs" in repo.run("init").stdout
    assert f"Guarded: {ROO}." in repo.run("init", "--guard-logs").stdout
    assert set(text.splitlines(keepends=True)) <= set(repo.read(file).splitlines(keepends=True))
    assert "nothing to add" in repo.run("init", "--guard-logs").stdout
    findings = repo.write(ROO, "# Decisions\n").json("check")["findings"]
    assert {(found["rule"], found["severity"]) for found in findings} == {("memory-rewritten", "error")}


def test_a_log_that_is_pruned_is_not_called_guarded(repo):
    repo.write("MEMORY.md", "# Memory\n\nPrune what is out of date.\n")
    notes = run_init(repo)[1]
    assert "say to prune: MEMORY.md" in notes
    assert "Guarded" not in notes


def test_the_baseline_hides_no_token(repo):
    repo.write("MEMORY.md", f"# Memory\n\n- Use {TOKEN}\n")
    assert "Not hidden: 1 finding" in run_init(repo)[1]
    assert repo.rules() == ["secret"]


def test_an_unknown_convention_is_named(repo):
    done = repo.write(CONFIG, 'guard-logs = ["sqad"]\n').run("check")
    assert (done.returncode, "Did you mean `squad`?" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("memory-bank/activeContext.md", "# Context\n\nAbout this file.\n\n## Current Focus\n\n*\n* Winter tickets\n"),
        ("memory-bank/activeContext.md", "# C\n\n[2026-03-01 10:00] - Set up\n[2026-03-02 10:00] - Winter tickets\n"),
        (".planning/STATE.md", "# State\n\n**Core value:** Ferries\n**Current focus:** Winter tickets\n"),
        (".squad/identity/now.md", "---\nfocus_area: Winter tickets\n---\n\n# Now\n"),
        ("HANDOFF.md", "# Handoff\n\nWinter tickets are half done.\n"),
    ],
)
def test_the_briefing_reads_the_current_state(repo, path, text):
    repo.write(path, text).write(ROO, log(ROO, 0, 1))
    run_init(repo)
    briefing = context(ask(repo, "SessionStart"))
    (state,) = [line for line in briefing.split("\n") if line.startswith("Current state")]
    assert path in state
    assert "Winter tickets" in state
    assert briefing.index("Harbour time") < briefing.index("Centimetres")


def test_the_briefing_leaves_out_starter_text(repo):
    repo.write(".squad/identity/now.md", "---\nfocus_area: Initial setup\n---\n")
    run_init(repo)
    assert "Initial setup" not in context(ask(repo, "SessionStart"))
