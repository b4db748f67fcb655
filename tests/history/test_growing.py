"""A large memory: searching it, and keeping one file for each entry."""

import pytest

from rally_lint import RallyError
from rally_lint.ops.memory.entries import list_entries, search_entries
from rally_lint.ops.project import open_project
from tests.history.memories import add, audit, redact, restore
from tests.history.test_append_only import OLD
from tests.hooks.hosts import ask_shell
from tests.support import MEMORY, SYSTEM


def titles(found):
    return [entry.heading[12:] for entry in found.entries]


def test_search_puts_the_best_first_and_the_superseded_last(folder):
    add(folder, "Cache tables", "Keep the cache for a day")
    add(folder, "Fares", "Work them out anew", "A cache hid a new price, and many passengers paid the old one")
    add(folder, "Cache", "Keep the cache for an hour", supersedes=["Cache tables"])
    add(folder, "Tickets", "Print them", "Cached pages go stale")
    project = open_project(folder.root)
    assert titles(search_entries(project, "cache", folder.root)) == ["Cache", "Fares", "Tickets", "Cache tables"]
    best = search_entries(project, "cache", folder.root, limit=1)
    assert (titles(best), best.left_out) == (["Cache"], 3)
    assert "3 more not shown" in folder.run("memory", "search", "cache", "--limit", "1").stdout


@pytest.mark.parametrize(
    ("text", "is_fenced"),
    [
        ("So:\n```python\nif tide:\n    sail()\n```", False),
        ("```sh\n# check\nmake\n```", False),
        ("- one\n  - two", False),
        ("First.\n\nSecond.", False),
        ("Ask\n## then sail", True),
        ("Ask\n**Amends:** .ai/SYSTEM.md", True),
        ("Ask **Redacts:** Things to Avoid", True),
        ("Ask\n```\nopen", True),
    ],
)
def test_given_text_keeps_its_lines_and_starts_nothing(repo, text, is_fenced):
    repo.write(MEMORY, OLD).commit()
    added = add(repo, "Piers", text)
    assert (text in repo.read(MEMORY), bool(added.notes), repo.rules()) == (True, is_fenced, [])


@pytest.fixture(params=[".ai/memory", "docs/decisions"])
def split(repo, request):
    repo.write("rally-lint.toml", f'memory-folder = "{request.param}"').write(SYSTEM, "Use UTC.\n").commit()
    return repo


def test_two_branches_merge_with_no_driver(split):
    split.git("branch", "work")
    for branch in ("work", "main"):
        split.git("switch", "-q", branch)
        add(split, "Piers", f"As {branch} says")
        split.commit()
    split.git("merge", "--no-edit", "work")
    assert titles(list_entries(open_project(split.root), split.root)) == ["Piers", "Piers"]
    assert (split.check(base="HEAD~1").errors, (split.root / MEMORY).exists()) == (0, False)


def test_an_entry_s_file_has_the_memory_s_guarantees(split):
    path = add(split, "Piers").path
    text = split.read(path)
    split.git("clean", "-qfdx")
    restore(split)
    assert split.read(path) == text
    assert split.edit(path, "**Rationale:** Piers won\n", "").rules() == ["missing-field"]
    split.write(path, text).commit()
    assert "deny" in str(ask_shell(split, f"rm {path}"))
    assert split.edit(path, "Use", "Avoid").rules() == ["memory-rewritten"]
    assert split.delete(path).rules() == ["memory-rewritten"]
    assert split.write(path.replace("piers", "renamed"), text).rules() == []
    split.delete(path.replace("piers", "renamed")).commit()
    assert audit(split).missing == 1


def test_records_get_files_too(split):
    path = add(split, "Piers").path
    split.commit()
    redact(split, "Piers")
    add(split.edit(SYSTEM, "UTC", "local time"), "Clocks", amends=".")
    assert (split.rules(), (split.root / path).exists(), restore(split).drafts) == (["amendment"] * 2, False, [])


def test_the_folder_must_be_inside_the_project(repo):
    with pytest.raises(RallyError, match="memory-folder"):
        add(repo.write("rally-lint.toml", 'memory-folder = "../notes"'), "Piers")
