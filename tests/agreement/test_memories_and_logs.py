"""Each front end takes the same files for the memory, and holds them to the same rules."""

from datetime import date

import pytest

from rally_lint.errors import RallyError
from rally_lint.ops.audit import audit
from rally_lint.ops.memory.add import Decision, add_memory
from rally_lint.ops.memory.archive import archive
from rally_lint.ops.memory.entries import list_entries
from rally_lint.ops.memory.writing import write
from rally_lint.ops.project import open_project
from tests.adoption.logs import ROO, adopted, with_log
from tests.agreement.front_ends import FrontEnds
from tests.hooks.hosts import ask, ask_shell, ask_write, context, denial
from tests.unsafe_text.planted import BODY, TOKEN

CONFIG = "rally-lint.toml"


def memory(*titles):
    entries = (
        f"\n### 2026-03-01: {title}\n**Decision:** Use {title}\n**Rationale:** It is cheap\n" for title in titles
    )
    return "# Memory\n" + "".join(entries)


def add(repo, folder=".", **fields):
    decision = Decision(**{"title": "Buoys", "decision": "Paint them", "rationale": "They rust"} | fields)
    return write(open_project(repo.root), lambda project: add_memory(project, decision, repo.root / folder))


def listed(repo):
    return list_entries(open_project(repo.root), repo.root)


@pytest.mark.parametrize(
    ("folder", "expected"),
    [(".", "notes.md"), ("apps/web/src", "apps/web/notes.md"), ("apps/api", "apps/api/notes.md"), ("apps", "notes.md")],
)
def test_the_nearest_configured_memory_gets_the_entry(repo, folder, expected):
    repo.write(CONFIG, 'kinds.memory.paths = ["**/notes.md"]').write("apps/web/src/main.py", "")
    for path in ("notes.md", "apps/api/notes.md", "apps/web/notes.md"):
        repo.write(path, memory("Ropes"))
    assert add(repo, folder).path == expected


def test_a_package_finds_the_memory_in_its_own_subfolder(repo):
    repo.write(CONFIG, 'kinds.memory.paths = ["apps/*/docs/notes.md"]')
    repo.write("apps/api/docs/notes.md", memory("Ropes")).write("apps/web/docs/notes.md", memory("Flags"))
    assert add(repo, "apps/web").path == "apps/web/docs/notes.md"


def test_every_memory_in_a_configured_folder_is_listed(repo):
    repo.write(CONFIG, 'kinds.memory.paths = ["notes/"]').write(".ai/archive/2026.md", memory("Oars"))
    repo.write("notes/deck.md", memory("Ropes")).write("notes/mast.md", memory("Flags"))
    assert sorted(entry.heading[12:] for entry in listed(repo).entries) == ["Flags", "Oars", "Ropes"]


def test_a_log_that_is_passed_over_is_named(repo):
    with_log(repo, ROO)
    assert f"No entries.\nNot read: {ROO}" in repo.run("memory", "list").stdout
    assert ROO in add(repo).notes[0]
    assert add(repo, title="Bells").notes == []


def test_an_outdated_entry_of_a_log_leaves_the_briefing_and_is_marked_on_the_site(repo, tmp_path_factory):
    adopted(repo, "docs/DECISIONS.md")
    add(repo, supersedes=["Harbour time"])
    assert [entry.heading for entry in listed(repo).entries if entry.superseded_by] == ["ADR-2: Harbour time"]
    assert "Harbour time" not in context(ask(repo, "SessionStart"))
    repo.append("docs/DECISIONS.md", f"\n## ADR-9: Sign in with {TOKEN}\n\nSend {TOKEN} each time.\n")
    page = FrontEnds(repo, tmp_path_factory.mktemp("site")).page("reports/memory.md")
    assert "One ticket queue" in page
    assert "superseded" in page
    assert BODY.lower() not in page.lower()


def test_archiving_does_not_say_that_a_log_has_no_old_entry(repo):
    with pytest.raises(RallyError, match="another convention"):
        archive(open_project(adopted(repo, ROO).root), date(2026, 4, 1), repo.root)


@pytest.mark.parametrize("is_committed", [True, False])
def test_the_hook_tells_of_a_loss_only_if_check_does(repo, is_committed):
    repo.write(".ai/AGENT_MEMORY.md", memory("Ropes", "Flags")).commit()
    repo.write(CONFIG, 'rules.memory-rewritten = "off"')
    if is_committed:
        repo.commit()
    ask_shell(repo, "ls")
    repo.write(".ai/AGENT_MEMORY.md", memory("Ropes"))
    is_told = "no longer has" in context(ask_shell(repo, "ls"))
    assert is_told == ("memory-rewritten" in repo.rules()) == (not is_committed)


def test_commands_write_a_token_where_the_hook_would(repo):
    repo.write(CONFIG, 'rules.secret = "off"')
    assert TOKEN in repo.read(add(repo, decision=TOKEN).path)
    assert repo.run("new", "question", "--write", "--task", TOKEN).returncode == 0


def test_the_advice_for_an_append_only_file_suits_it(repo):
    repo.write(CONFIG, 'append-only = ["tides.csv", "rulings.md"]')
    repo.write("tides.csv", "day,height\n1,310\n").write("rulings.md", memory("Ropes")).commit()
    assert "rally-lint memory" not in denial(ask_shell(repo, "rm tides.csv"))
    assert "`rally-lint memory redact --file rulings.md`" in denial(ask_shell(repo, "rm rulings.md"))


def test_a_guard_that_the_pinned_conventions_undo_is_said(repo):
    with_log(repo, ROO).write(CONFIG, 'conventions = ["adr"]\nguard-logs = ["cline"]').commit()
    assert "the logs of cline" in repo.run("check").stdout


def test_a_shallow_audit_says_that_it_looked_for_no_lost_entry(repo, tmp_path_factory):
    clone = tmp_path_factory.mktemp("clone")
    with_log(repo, ROO).write("tides.py", "").commit()
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), str(clone))
    assert "whether earlier commits lost entries" in audit(open_project(clone)).not_checked
    assert audit(open_project(repo.root)).not_checked == ()


@pytest.mark.parametrize("path", ["memory-bank/activeContext.md", ".kiro/steering/tech.md"])
def test_a_token_is_refused_in_the_first_file_of_a_convention(repo, path):
    assert "token" in denial(ask_write(repo, path, f"Use {TOKEN}\n"))
    assert repo.write(path, f"Use {TOKEN}\n").rules() == ["secret"]


@pytest.mark.parametrize(("target", "is_lost"), [("old.md", False), ("old.txt", True)])
def test_the_hook_and_check_agree_on_where_a_log_may_move(repo, target, is_lost):
    answer = ask_shell(adopted(repo, ROO), f"mv {ROO} {target}")
    repo.git("mv", ROO, target)
    assert bool(answer) == ("memory-rewritten" in repo.rules()) == is_lost


def test_a_memory_that_is_named_in_full_is_protected_among_templates(repo):
    path = "web/templates/notes.md"
    repo.write(CONFIG, f'kinds.memory.paths = ["{path}"]').write(path, memory("Ropes", "Flags")).commit()
    assert "Flags" in denial(ask_write(repo, path, memory("Ropes")))
    assert repo.write(path, memory("Ropes")).rules() == ["memory-rewritten"]


def test_the_advised_file_is_found_from_a_subfolder(repo):
    repo.write(CONFIG, 'append-only = ["docs/rulings.md"]').write("docs/rulings.md", memory("Ropes"))
    repo.write("src/tides.py", "")
    command = ["memory", "add", "--file", "docs/rulings.md", "Buoys", "--decision", "Paint", "--rationale", "Rust"]
    assert repo.run(*command, cwd="src").returncode == 0
    assert "Buoys" in repo.read("docs/rulings.md")


def test_a_decision_needs_its_fields_and_another_entry_does_not(repo):
    entry = "\n\n### 2026-03-01: Ropes\n**Decision:** Use hemp\n"
    assert repo.write(".ai/AGENT_MEMORY.md", f"## Design Decisions{entry}").rules() == ["missing-field"]
    assert repo.write(".ai/AGENT_MEMORY.md", f"## Lessons{entry}").rules() == []
