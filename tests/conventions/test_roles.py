"""Which role a path gets, and what a team's configuration changes about that."""

import re

import pytest

from rally_lint import RallyError
from rally_lint.ops.gate import gate
from rally_lint.ops.project import open_project
from rally_lint.report.text import last_line
from tests.conventions import manual
from tests.conventions.samples import ENTRY, SAMPLES, task
from tests.support import APPROVAL, HANDOFF, edited

OPEN_FENCE = "```sh\nmake\n"


@pytest.mark.parametrize(
    ("path", "others", "role"),
    [
        ("memory-bank/progress.md", [], "current"),
        ("memory-bank/progress.md", ["memory-bank/decisionLog.md"], "log"),
        ("memory-bank/progress.md", ["app/memory-bank/decisionLog.md"], "current"),
        ("memory-bank/notes.md", [], "record"),
        ("memory-bank/logo.png", [], None),
        ("context/techContext.md", ["context/activeContext.md", "context/productContext.md"], "current"),
        ("context/techContext.md", ["context/activeContext.md"], None),
        ("docs/history/memory-bank/activeContext.md", [], "record"),
        ("docs/history/memory-bank/decisionLog.md", [], "log"),
        ("specs/api.md", [], None),
        ("specs/api.md", ["specs/001/spec.md", "specs/001/plan.md"], "record"),
        ("specs/api.md", ["specs/001/spec.md", "specs/002/plan.md"], None),
        ("specs/api.md", ["tests/fixtures/.specify/memory/constitution.md"], None),
        ("docs/architecture/tech-stack.md", [".bmad-core/core.yaml"], "instructions"),
        ("docs/architecture/tech-stack.md", ["_bmad/core.yaml"], None),
        ("openspec/AGENTS.md", ["openspec/specs/a/spec.md"], None),
        (".planning/HANDOFF.md", [".planning/STATE.md"], "record"),
        (".squad/agents/_alumni/mate/charter.md", [], "record"),
        ("app/CLAUDE.md", [], "instructions"),
        ("docs/agents.md", [], None),
        (".cursorrules", [], "instructions"),
        (".claude/rules/memory.md", [], "instructions"),
        (".claude/rules/legacy-api.md", [], "record"),
        (".claude/commands/handoff.md", [], None),
        (".claude/agents/memory.md", [], None),
        ("vendor/tool/AGENTS.md", [], None),
        ("handoffs/my-template.md", [], None),
        ("docs/session-handoff.md", [], "current"),
        ("docs/HANDOFF-2026-05-04.md", [], "record"),
        (".agents/scout/handoff.md", [], "record"),
        ("TASK.md", [], "current"),
        ("docs/TASK.md", [], None),
        ("AGENT_MEMORY.md", [], "log"),
        ("AGENT_MEMORY_RESEARCH.md", [], None),
        (".ai/README.md", [], "instructions"),
        (".ai/notes/tides.md", [], "record"),
    ],
)
def test_the_role_of_a_path(path, others, role, folder):
    keywords = open_project(folder.root).layout.keywords
    for one in (path, *others):
        folder.write(one, "Text\n")
    assert open_project(folder.root).layout.classify(path).role == role
    # The hook passes over a path with no keyword, also before its convention is detected.
    assert role is None or any(word in path.lower() for word in keywords)


def test_a_link_is_not_reported_beside_its_target(repo):
    repo.write("CLAUDE.md", OPEN_FENCE)
    (repo.root / "AGENTS.md").symlink_to("CLAUDE.md")
    repo.commit()
    assert [found.path for found in repo.check().diagnostics] == ["CLAUDE.md"]
    assert open_project(repo.root, staged=True).layout.classify("AGENTS.md").role is None


def test_a_tool_s_own_settings_move_its_folder_and_name_its_last_status(folder):
    folder.write(".adr-dir", "design/log\r\n").write("design/log/0001-a.md", "A\n").write("design/log/0001-b.md", "B\n")
    folder.write("backlog.config.yml", 'backlog_directory: "work"\nstatuses: ["To Do", "Ready"]\n')
    folder.write("work/completed/a.md", task(1, "Ready")).write("work/completed/b.md", task(2, "To Do"))
    assert folder.rules() == ["duplicate-id", "duplicate-id", "status-mismatch"]


@pytest.mark.parametrize(
    "text",
    [
        "# Handoff: Tides\n**From:** Codex\n**To:** Claude\n**Created:** 2026-05-04\n\nLoad the tables.\n",
        "# Review: Tides\n**Reviewer:** Claude\n**Status:** Waiting for the harbour master\n",
        "## Task Completion Report\n**Task:** Tides\n**Status:** Complete\n",
    ],
)
def test_another_convention_s_document_is_not_judged_by_our_template(text, folder):
    report = folder.write("docs/handoffs/tides.md", text).check()
    assert (report.documents, report.diagnostics) == (1, ())


def test_a_document_in_our_template_is_checked_and_counts_at_the_gate(repo):
    repo.commit()
    repo.git("switch", "-qc", "work")
    handoff = edited(HANDOFF, "Heights are in centimetres", "`tides.py`")
    repo.write("tides.py", "").write("docs/handoffs/tides.md", handoff + APPROVAL).commit()
    assert {one.path: one.state for one in gate(open_project(repo.root)).reviews}["tides.py"] == "approved"
    repo.write("docs/handoffs/tides.md", edited(handoff, "**To:** Claude Code\n", ""))
    assert [(found.rule, found.severity) for found in repo.check().diagnostics] == [("missing-field", "error")]


def test_a_message_in_a_host_s_file_is_still_an_error(folder):
    folder.write("CLAUDE.md", f'```yaml\nSendMessage:\n  type: message\n  recipient: "tester\n```\n\n{OPEN_FENCE}')
    found = {(one.rule, one.severity) for one in folder.check().diagnostics}
    assert found == {("invalid-syntax", "error"), ("unclosed-fence", "warning")}


def test_a_team_raises_a_rule(folder):
    folder.write("CLAUDE.md", OPEN_FENCE).write("rally-lint.toml", '[rules]\nunclosed-fence = "error"\n')
    assert folder.check().errors == 1


@pytest.mark.parametrize(
    ("setting", "names"),
    [("", ("gsd", "instructions")), ('conventions = ["gsd", "kiro"]', ("gsd",)), ("conventions = []", ())],
)
def test_the_configuration_pins_the_conventions(setting, names, folder):
    folder.write(".planning/STATE.md", OPEN_FENCE).write("CLAUDE.md", OPEN_FENCE).write("rally-lint.toml", setting)
    report = folder.check()
    assert (report.conventions, len(report.diagnostics)) == (names, len(names))
    assert last_line(report).count(f"Conventions: {', '.join(names)}.") == bool(names)


def test_a_pinned_convention_needs_no_sign(folder):
    folder.write("specs/tides.md", OPEN_FENCE).write("rally-lint.toml", 'conventions = ["spec-kit"]')
    assert folder.json("check")["conventions"] == ["spec-kit"]


def test_the_manual_s_own_convention_works(folder):
    configuration = re.search(r"```toml\n(\[custom.*?)```", manual.PAGE.read_text("utf-8"), re.DOTALL)[1]
    folder.write("rally-lint.toml", configuration).write("docs/concepts/memory.md", OPEN_FENCE)
    folder.write("notes/NOW.md", "- Item\n" * 81).write("notes/journal/may.md", ENTRY + ENTRY)
    folder.write("notes/tickets/7.md", SAMPLES["kiro"].files[".kiro/specs/tides/tasks.md"] + "- [ ] 3. Ship\n")
    report = folder.check()
    assert [found.rule for found in report.diagnostics] == ["oversize", "duplicate-entry", "unfinished-work"]
    assert report.conventions == ("notebook",)


@pytest.mark.parametrize("written", ["notes", "./notes/", "notes\\**", "/Notes/*.md"])
def test_a_folder_may_be_written_in_several_ways(written, folder):
    folder.write("rally-lint.toml", f"[custom-conventions.ours]\nfiles = [{{ path = '{written}', role = 'log' }}]")
    assert folder.write("notes/a.md", OPEN_FENCE).rules() == ["unclosed-fence"]


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ('conventions = ["speckit"]', "Did you mean `spec-kit`?"),
        ('conventions = "gsd"', "`conventions` "),
        ("[conventions.ours]", "[custom-conventions.NAME]"),
        ("[custom-conventions.ours]", "names no file"),
        ('[custom-conventions.gsd]\nskip = ["a/"]', "built-in"),
        ('[custom-conventions."a b"]\nskip = ["a/"]', "needs a name"),
        ('[custom-conventions.ours]\nfiles = [{ path = "a/" }]', "needs `path` and `role`"),
        ('[custom-conventions.ours]\nfiles = [{ path = "a/", role = "logs" }]', "ours.files.role"),
        ('[custom-conventions.ours]\nfiles = [{ path = "a/", role = "log", kind = "memory" }]', "ours.files.kind"),
        ('[custom-conventions.ours]\nskip = ["a/"]\ntraits = { max-sise = {} }', "Did you mean `max-size`?"),
        ('[custom-conventions.ours]\nskip = ["a?.md"]', "may have only"),
        ('[custom-conventions.ours]\nskip = ["*a*a*a*a*a"]', "wildcards"),
        (f'[custom-conventions.ours]\nskip = ["{"{a,b}" * 30}"]', "alternatives"),
    ],
)
def test_a_mistake_in_the_configuration_is_named(setting, cause, folder):
    with pytest.raises(RallyError, match=re.escape(cause)):
        folder.write("rally-lint.toml", setting).check()
