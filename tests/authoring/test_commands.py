import subprocess
import sys

import pytest

from rally_lint.authoring.new_template import option_for
from rally_lint.templates import BLANK
from tests.support import HANDOFF, SYSTEM, THREAD
from tests.test_templates import TEMPLATES

NOTE = (
    "# Session {0}\n\n**Date:** 2026-05-0{0}\n- Author: Codex\n\n## 📋 1. What I Did\nThings.\n\n## Next Actions\n"
    "- More\n\n## Only {0}\nx\n## Links\n"
)


def test_a_handoff_and_its_approval_in_one_call_each_pass_the_gate(repo):
    repo.write("old.py", "").commit()
    repo.write("src/a b.py", "1").delete("old.py")
    assert "{{READY_FOR_REVIEW}}" in repo.run("new", "handoff", "--from", "Codex", "--to", "Cursor").stdout
    repo.run(
        "new", "handoff", "--thread", "tides", "--from", "Codex", "--to=Cursor", "--ready-for-review", "All\n## of it"
    )
    refused = repo.run("new", "review", "--thread", "tides", "--status", "Approved", "--reviewer", "codex")
    assert (refused.returncode, "## Review:" in repo.read(".ai/handoffs/tides.md")) == (1, False)
    refused = repo.run("new", "review", "--thread", "tides", "--status", "Approved", env={"RALLY_TOOL": "codex"})
    assert ("who wrote the handoff" in refused.stderr, "## Review:" in repo.read(".ai/handoffs/tides.md")) == (
        True,
        False,
    )
    assert "{{REVIEWER}}" in repo.run("new", "review", env={"CODEX_THREAD_ID": "1"}).stdout
    repo.run("new", "review", "--thread", "tides", "--status", "Approved")
    assert repo.json("gate")["findings"] == []
    findings = repo.write("src/a b.py", "2").json("gate")["findings"]
    assert [(found["rule"], found["path"]) for found in findings] == [("stale-approval", "src/a b.py")]


@pytest.mark.parametrize("template", TEMPLATES, ids=lambda template: template.name)
def test_every_template_can_be_written_valid_in_one_call(folder, template):
    options = [
        word
        for blank in dict.fromkeys(BLANK.findall(template.text))
        for word in (option_for(blank), template.values[blank])
    ]
    if template.kind == "review":
        folder.write(THREAD, HANDOFF.replace("Codex", "Sherpa"))
    done = folder.run("new", template.name, "--write", *options)
    report = folder.check()
    assert (done.returncode, report.errors, report.files) == (0, 0, 1), done.stderr


def test_values_stay_values_and_nothing_is_replaced(folder):
    arguments = [
        "new",
        "message",
        "--write",
        "--to",
        'a": b',
        "--summary",
        'The "pier" is shut: all day',
        "--message",
        "one\ntwo: [x",
    ]
    assert [folder.run(*arguments).returncode for _ in range(2)] == [0, 2]
    assert folder.rules() == []
    assert "--subject" in folder.run("new", "handoff", "--subjet", "a").stderr


def test_init_in_an_empty_project(repo):
    repo.commit()
    assert ("No active task" in repo.run("init", "--dry-run").stdout, repo.git("status", "--porcelain")) == (True, "")
    repo.run("init", "--ci", "github", "--pre-commit", stdin=subprocess.DEVNULL)
    assert (repo.check().documents, repo.write(SYSTEM, "Use UTC.\n").rules()) == (3, [])
    for command in (
        ["check_jsonschema", "--builtin-schema", "vendor.github-workflows", ".github/workflows/rally-lint.yml"],
        ["pre_commit", "validate-config", ".pre-commit-config.yaml"],
    ):
        assert subprocess.run([sys.executable, "-m", *command], cwd=repo.root).returncode == 0


def test_init_with_documents_makes_the_first_run_quiet_and_replaces_nothing(repo):
    repo.write(".ai/CURRENT_TASK.md", "# Now\nShip.").write(".ai/GUIDE_A.md", "").write(
        "notes/handoffs/1.md", NOTE.format(1)
    )
    repo.write(".gitlab-ci.yml", "mine: 1\n").commit()
    said = repo.run("init", "--ci", "gitlab").stdout
    assert all(words in said for words in ("1 current-task", "relaxed", "hides 1 finding", "GIT_DEPTH"))
    assert repo.git("status", "--porcelain").split() == ["??", "rally-lint-baseline.json", "??", "rally-lint.toml"]
    assert (repo.rules(), repo.check().documents) == ([], 3)
    assert "nothing to add" in repo.run("init").stdout


def test_init_names_what_looks_like_a_memory_but_is_not_protected(repo):
    repo.write("AGENT_MEMORY.md", "# Memory\n\n- No dates\n").write("team/decisions.md", "- One\n").commit()
    repo.write("team/decisions-log.md", "- One\n").commit()
    setting = 'append-only = ["AGENT_MEMORY.md", "team/decisions-log.md"]'
    said = repo.run("init").stdout
    assert setting in said
    assert "Guarded: team/decisions.md." in said
    assert "Not protected" not in repo.write("rally-lint.toml", setting).run("init").stdout
    assert repo.write("AGENT_MEMORY.md", "# Memory\n").rules() == ["memory-rewritten"]


def test_documents_pass_the_schema_inferred_from_them(folder):
    paths = [f"notes/{number}.md" for number in (1, 2, 3)]
    for number, path in enumerate(paths, 1):
        folder.write(path, NOTE.format(number))
    assert folder.run("schema", "infer", *paths, "--write").returncode == 0
    assert (folder.check().documents, folder.rules()) == (3, [])
    assert folder.edit(paths[0], "## Next Actions\n- More\n", "").rules() == ["missing-section"]
    made = folder.run(
        "new", "our-notes", "--title", "Four", "--author", "a", "--what-i-did", "b", "--next-actions", "c", "--write"
    )
    assert (made.returncode, folder.check().documents, folder.rules()) == (0, 4, ["missing-section"])
