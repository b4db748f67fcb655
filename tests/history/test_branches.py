import pytest

from tests.history.test_append_only import FIRST, NEW, OLD, SECOND
from tests.support import COORD, MEMORY, SYSTEM

ARCHIVE = ".ai/archive/2026.md"
TOPIC = "## Things to Avoid"
OTHER = "### 2026-05-07: Board\n**Decision:** Refresh every minute\n**Rationale:** Passengers trust it\n"
VARIANCE = "### 2026-05-07 15:05 UTC — claude_code VARIANCE"
PASS = "\n### 2026-05-08 10:00 UTC — claude_code PASS\n**Step:** P2\n**Verdict:** PASS\n**Evidence:** it shows\n"


@pytest.fixture
def branch(repo):
    repo.write(MEMORY, OLD).write(SYSTEM, "Use UTC.\n").commit()
    repo.git("checkout", "-q", "-b", "work")
    return repo


def add(repo, entry):
    return repo.edit(MEMORY, TOPIC, f"{entry}\n{TOPIC}")


def record(field):
    return f"### 2026-05-09: Exception\n**Decision:** a\n**Rationale:** b\n{field}\n"


@pytest.mark.parametrize(
    ("later", "is_lost"),
    [
        ("", True),
        (OTHER, True),
        (NEW.replace("for a day", "until they change"), False),
        (NEW.replace("Caching", "Keeping tables"), False),
    ],
)
@pytest.mark.parametrize("committed", [True, False])
def test_a_branchs_own_entry_may_be_edited_but_not_lost(branch, later, is_lost, committed):
    commit = add(branch, NEW).commit()
    branch.edit(MEMORY, NEW, later)
    if committed:
        branch.commit()
    assert [commit[:12] in found.message for found in branch.check().diagnostics] == [True] * is_lost


def test_a_branchs_own_list_item_and_memory_can_be_lost(repo):
    repo.commit()
    repo.git("checkout", "-q", "-b", "work")
    repo.write(MEMORY, OLD).commit()
    assert repo.edit(MEMORY, "- Guessing\n", "").rules() == ["memory-rewritten"]
    repo.delete(MEMORY).commit()
    assert set(repo.rules()) == {"memory-rewritten"}


@pytest.mark.parametrize("side", ["--ours", "--theirs"])
@pytest.mark.parametrize("committed", [True, False])
def test_a_merge_that_keeps_one_side_loses_the_other(branch, side, committed):
    add(branch, NEW).commit()
    branch.git("checkout", "-q", "main")
    add(branch, OTHER).commit()
    branch.git("checkout", "-q", "work")
    branch.git("merge", "main", check=False)
    branch.git("checkout", side, MEMORY)
    if committed:
        branch.commit()
    (found,) = branch.check().diagnostics
    assert ("Board" if side == "--ours" else "Caching") in found.message
    assert branch.run("memory", "restore").returncode == 0
    assert branch.rules() == []


def test_what_main_redacted_is_not_the_branchs_loss(branch):
    branch.append(MEMORY, "- Long tests\n").commit()
    branch.git("checkout", "-q", "main")
    branch.edit(MEMORY, FIRST, record("**Redacts:** 2026-05-04: Metres")).commit()
    branch.git("checkout", "-q", "work")
    branch.git("merge", "-q", "--no-edit", "main")
    assert branch.rules() == []


@pytest.mark.parametrize(("archived", "rules"), [(FIRST, []), (FIRST.replace("metres", "feet"), ["memory-rewritten"])])
def test_archiving(branch, archived, rules):
    assert branch.edit(MEMORY, FIRST, "").write(ARCHIVE, archived).rules() == rules


def test_an_archive_and_a_configured_file_are_append_only(repo):
    log = "## D-1\n### Context\nOne\n## D-2\n### Context\nTwo\n"
    repo.write(ARCHIVE, FIRST + SECOND).write("docs/log.md", log).write(
        "rally-lint.toml", 'append-only = ["docs/log.md"]'
    ).commit()
    repo.write(ARCHIVE, FIRST).write("docs/log.md", "## D-1\n### Context\nTwo\n## D-2\n### Context\nOne\n")
    assert {found.path for found in repo.check().diagnostics} == {ARCHIVE, "docs/log.md"}


@pytest.mark.parametrize(
    ("field", "rules"),
    [
        ("**Redacts:** 2026-05-04: Metres", ["amendment"]),
        ("**Redacts:** `### 2026-05-04 — Metres` (it named a customer)", ["amendment"]),
        ("**Redacts:** 2026-05-05: Rounding", ["amendment", "memory-rewritten"]),
        ("**Redacts:** Memory", ["amendment", "memory-rewritten"]),
        ("**Supersedes:** 2026-05-04: Metres", ["memory-rewritten"]),
    ],
)
def test_redaction(branch, field, rules):
    assert sorted(add(branch, record(field)).edit(MEMORY, FIRST, "").rules()) == rules


def test_only_a_new_entry_amends(branch):
    branch.write(SYSTEM, "Use local time.\n").edit(MEMORY, "use them\n", "use them\n**Amends:** .ai/SYSTEM.md\n")
    assert branch.rules() == ["system-modified"]
    add(branch, record("**Amends:** `.ai/SYSTEM.md`")).commit()
    assert branch.rules() == ["amendment"]
    assert branch.write(SYSTEM, "Use any time.\n").rules(base="HEAD") == ["system-modified"]


def test_a_packages_memory_cannot_amend_the_root(branch):
    branch.write(SYSTEM, "Use local time.\n").write(f"pkg/{MEMORY}", record("**Amends:** .ai/SYSTEM.md"))
    assert "system-modified" in branch.rules()


@pytest.mark.parametrize(
    "config",
    ['exclude = [".ai/**"]', '[rules]\nmemory-rewritten = "info"'],
)
def test_a_change_cannot_switch_off_its_guard_but_the_base_can(branch, config):
    branch.write("rally-lint.toml", config).edit(MEMORY, FIRST, "")
    found = {(one.rule, one.severity) for one in branch.check().diagnostics}
    assert found == {("memory-rewritten", "error"), ("guard-weakened", "warning")}
    branch.commit()
    assert not branch.edit(MEMORY, SECOND, "").check(base="HEAD").failed()


@pytest.mark.parametrize(
    ("line", "is_note"),
    [
        ("<!-- previous entries omitted for brevity -->", True),
        ("- [... existing content ...]", True),
        ("*(rest of the file remains the same)*", True),
        ("Earlier entries unchanged.", True),
        ("- Existing entries are preserved", False),
        ("Older entries are in .ai/archive/", False),
        ("The public API is unchanged.", False),
        ("```\n// ... rest unchanged\n```", False),
    ],
)
def test_elision_notes(folder, line, is_note):
    assert (
        folder.write(MEMORY, f"{OLD}\n{line}\n").write(ARCHIVE, f"{FIRST}{line}\n").rules()
        == ["elided-content"] * 2 * is_note
    )


def test_a_verdict_survives_archiving_but_not_deleting(ferry):
    text = ferry.read(COORD)
    assert ferry.delete(COORD).rules() == ["verdict-rewritten"]
    archived = COORD.replace("coordination/", "coordination/archived/")
    assert ferry.write(archived, text).rules() == []
    assert ferry.write(archived, text.partition(VARIANCE)[0]).rules() == ["verdict-rewritten"]


def test_verdicts_keep_their_order_and_the_rest_of_the_file_is_free(ferry):
    before = ferry.read(COORD)
    ferry.append(COORD, PASS).commit()
    assert ferry.edit(COORD, "Refunds are left", "Kiosks are left").rules() == []
    head, _, tail = before.partition(VARIANCE)
    assert ferry.write(COORD, f"{head}{PASS}\n{VARIANCE}{tail}").rules() == ["verdict-rewritten"]


def test_a_branch_cannot_turn_its_own_variance_into_a_pass(ferry):
    ferry.git("checkout", "-q", "-b", "work")
    before = ferry.read(COORD)
    ferry.append(COORD, PASS.replace("PASS", "BLOCKED") + "**Requested action:** show it\n").commit()
    assert ferry.write(COORD, before + PASS).rules() == ["verdict-rewritten"]


def test_staged_reads_the_index_alone(ferry):
    text = ferry.read(MEMORY)
    ferry.write(MEMORY, "# Agent Memory\n")
    assert ferry.run("--staged").returncode == 0
    ferry.git("add", "-A")
    ferry.write(MEMORY, text).write(".ai/handoffs/draft.md", "")
    assert {found["rule"] for found in ferry.json("--staged")["findings"]} == {"memory-rewritten"}


def test_an_ignored_memory_is_said_to_have_no_history(repo):
    repo.write(".gitignore", ".ai/").write(MEMORY, OLD).commit()
    assert "git ignores it" in repo.check().not_checked[0]


def test_a_branch_cannot_swap_its_own_verdicts(ferry):
    ferry.git("checkout", "-q", "-b", "work")
    before, blocked = ferry.read(COORD), PASS.replace("PASS", "BLOCKED") + "**Requested action:** show it\n"
    ferry.write(COORD, before + PASS + blocked).commit()
    assert ferry.write(COORD, before + blocked + PASS).rules() == ["verdict-rewritten"]


def test_making_old_entries_mutable_is_reported(branch):
    assert branch.edit(MEMORY, FIRST, f"<!-- rally-lint: mutable -->\n{FIRST}<!-- rally-lint: end -->\n").rules() == [
        "guard-weakened"
    ]
