import os

import pytest

from rally_lint.errors import RallyError
from rally_lint.history.lost_entries import lost_entries, says_to_prune
from rally_lint.ops.memory.add import Decision, add_memory
from rally_lint.ops.memory.entries import list_entries, search_entries
from rally_lint.ops.memory.merge import merge
from rally_lint.ops.memory.restore import restore
from rally_lint.ops.memory.writing import write
from rally_lint.ops.project import open_project
from tests.adoption.logs import FACTS, PATHS, ROO, adopted, log, run_init, with_log
from tests.hooks.hosts import ON_PATH, ask, ask_shell, ask_write, context, denial
from tests.unsafe_text.planted import PRIVATE_KEY

ADRS = "docs/DECISIONS.md"
LOST = ["memory-rewritten"]
each_form = pytest.mark.parametrize("path", PATHS)


def restored(repo, path):
    write(open_project(repo.root), restore)
    assert repo.rules() == []
    return repo.read(path)


def test_nothing_is_guarded_before_init(repo):
    with_log(repo, ROO)
    assert ask_write(repo, ROO, log(ROO, 3)) == {}
    assert not repo.write(ROO, log(ROO, 3)).check().failed()


@each_form
def test_a_lost_entry_is_denied_reported_and_put_back_in_its_place(repo, path):
    adopted(repo, path)
    assert "Harbour time" in denial(ask_write(repo, path, log(path, 0, 2)))
    assert ask_write(repo, path, log(path, 0, 1, 2, 3)) == {}
    (found,) = repo.write(path, log(path, 0, 2)).check().diagnostics
    assert (found.rule, found.severity, found.path) == ("memory-rewritten", "error", path)
    assert restored(repo, path) == log(path, 0, 1, 2)


@each_form
def test_an_overwritten_log_gets_its_entries_back_and_keeps_the_new_one(repo, path):
    adopted(repo, path).write(path, log(path, 3))
    assert repo.rules() == LOST * 3
    assert restored(repo, path) == log(path, 0, 1, 2, 3)


@each_form
def test_entries_are_listed_and_searched(repo, path):
    project = open_project(adopted(repo, path).root)
    listed = list_entries(project, repo.root).entries
    assert len(listed) == 3
    assert all(FACTS[n][0] in entry.heading for n, entry in zip((2, 1, 0), listed, strict=True))
    (found,) = search_entries(project, "summer clock", repo.root).entries
    assert "Harbour time" in repo.read(found.path).split("\n")[found.line - 1]


@each_form
def test_what_two_branches_add_is_merged_whole(path):
    def merged(*versions):
        result = merge(*(log(path, *numbers).encode() for numbers in versions))
        assert not result.has_conflict
        return result.data.decode()

    assert merged((0, 1, 2), (0, 1, 2, 3), (0, 1, 2, 4)) == log(path, 0, 1, 2, 3, 4)
    assert merged((2, 1, 0), (3, 2, 1, 0), (4, 2, 1, 0)) == log(path, 3, 4, 2, 1, 0)


@each_form
def test_editing_reordering_and_archiving_lose_nothing(repo, path):
    adopted(repo, path)
    edited = log(path, 2, 0, 1).replace("whole centimetres", "integers").replace("Harbour time", "Harbour time (kept)")
    assert repo.write(path, edited.replace("\n", "\r\n")).rules() == []
    assert repo.write(path, log(path, 2)).rules() == LOST * 2
    assert repo.write("notes/spring.md", log(path, 0, 1)).rules() == []
    assert repo.delete("notes/spring.md").rules() == LOST * 2


def test_the_hook_lets_entries_go_once_they_are_in_an_archive(repo):
    adopted(repo, ADRS).write("docs/older.md", log(ADRS, 0))
    assert ask_write(repo, ADRS, log(ADRS, 1, 2)) == {}
    assert ask_shell(repo, f"git mv {ADRS} docs/choices.md") == {}
    assert "ADR-2" in denial(ask_shell(repo, f"rm {ADRS}"))


def test_deleting_the_whole_folder_is_seen(repo):
    repo.write("memory-bank/progress.md", log(ROO, 3))
    adopted(repo, ROO).git("rm", "-rq", "memory-bank")
    assert [found.path for found in repo.check().diagnostics] == [ROO, "memory-bank/progress.md"]
    assert restored(repo, ROO) == log(ROO, 0, 1, 2)


def test_a_change_cannot_switch_the_guard_off_for_itself(repo):
    adopted(repo, ROO).write("rally-lint.toml", "guard-logs = []\n").write(ROO, log(ROO, 0, 1))
    assert sorted(repo.rules()) == ["guard-weakened", "memory-rewritten"]


def test_an_entry_that_the_branch_added_and_dropped(repo):
    commit = adopted(repo, ADRS).write(ADRS, log(ADRS, 0, 1, 2, 3)).commit()
    repo.write(ADRS, log(ADRS, 0, 1, 2, 4)).commit()
    (found,) = repo.check().diagnostics
    assert commit[:12] in found.message
    assert restored(repo, ADRS) == log(ADRS, 0, 1, 2, 3, 4)


def test_an_entry_that_was_never_committed_comes_back_from_the_hooks_copy(repo):
    adopted(repo, ROO).write(ROO, log(ROO, 0, 1, 2, 3))
    ask(repo, "SessionStart")
    repo.git("checkout", "-q", ROO)
    assert "Gale warnings" in context(ask(repo, "PostToolUse", "Bash", {"command": "git checkout ."}))
    assert restored(repo, ROO) == log(ROO, 0, 1, 2, 3)


def test_a_heading_that_a_new_entry_replaced(repo):
    long_entry = f"## ADR-4: Gale warnings\n\n{FACTS[3][1]} {FACTS[4][1]}\n"
    adopted(repo, ADRS).edit(ADRS, "## ADR-2: Harbour time\n", long_entry)
    (found,) = repo.check().diagnostics
    assert "lost its heading" in found.message
    assert restored(repo, ADRS) == log(ADRS, 0, 1, 2).replace("## ADR-2", f"{long_entry}\n## ADR-2")


def test_text_that_went_from_under_its_heading(repo):
    adopted(repo, ADRS).edit(ADRS, f"### Context\n\n{FACTS[1][1]}", "Local.")
    assert repo.rules() == LOST
    assert FACTS[1][1] in restored(repo, ADRS)


def test_a_line_in_the_log_permits_a_removal(repo):
    adopted(repo, ADRS).write(ADRS, log(ADRS, 0, 2))
    line = repo.check().diagnostics[0].help.split("`")[-2]
    assert repo.append(ADRS, f"\n{line}\n").rules() == []


def test_taking_a_key_out_is_no_loss():
    old = f"## 2026-03-01: Access\n\nThe key:\n{PRIVATE_KEY}\n"
    assert lost_entries(old, "## 2026-03-01: Access\n\nThe key:\n", closely=True) == []


@pytest.mark.parametrize(
    "old",
    [
        "# Log\n\n2026-03-01 09:00:00 - Log of updates made.\n",
        f"# Log\n\n## Current status (2026-03-01)\n\n{FACTS[0][1]}\n",
        f"# Log\n\n## Next Steps\n\n* [2026-03-01 09:00:00] - {FACTS[0][1]}\n",
        f"# Log\n\nKeep this file under 200 lines.\n\n## 2026-03-01: Heights\n\n{FACTS[0][1]}\n",
        "# Log\n\nNo decisions recorded yet.\n",
    ],
    ids=["header", "status", "next steps", "size limit", "starter"],
)
def test_what_is_rewritten_by_design(old):
    assert lost_entries(old, "# Log\n", closely=True) == []


def test_only_an_instruction_to_prune_frees_a_log():
    assert says_to_prune("# Memory\n\nPrune stale entries.\n")
    assert not says_to_prune("# Memory\n\nNever prune this file.\n")
    assert not says_to_prune("# Memory\n\n## 2026-03-01: Disk\n\nWe prune old images nightly.\n")


def test_squad_may_summarise_and_shrink_but_not_replace(repo):
    history, decisions = ".squad/agents/bosun/history.md", ".squad/decisions.md"
    repo.write(history, log(ADRS, 0, 1)).write(decisions, log(ADRS, 0, 1, 2)).commit()
    run_init(repo)
    repo.commit()
    repo.git("switch", "-qc", "work")
    assert repo.write(history, "# History\n\n## Core Context\n\nHeights and clocks.\n").rules() == []
    assert repo.write(decisions, log(ADRS, 1, 2, 3, 4)).rules() == LOST
    assert repo.write(decisions, "Only my note.\n").rules() == LOST * 3
    repo.write(decisions, log(ADRS, 2)).commit()
    assert repo.write(decisions, log(ADRS, 2, 3, 4) + "\nMore. " * 20).rules() == []
    assert repo.delete(history).rules() == LOST


def test_an_entry_is_added_to_the_log_and_not_to_a_new_memory(repo):
    decision = Decision(title="Fares", decision="Round up", rationale="No coins")
    write(open_project(adopted(repo, ADRS).root), lambda project: add_memory(project, decision, repo.root))
    assert (repo.git("status", "--short"), repo.rules()) == (f"M {ADRS}", [])
    repo.write("LESSONS.md", log("LESSONS.md", 0))
    with pytest.raises(RallyError, match="Name one with `--file`"):
        add_memory(open_project(repo.root), decision, repo.root)


def test_install_makes_git_merge_the_logs(repo, monkeypatch):
    monkeypatch.setitem(os.environ, "PATH", ON_PATH["PATH"])
    repo.write("LESSONS.md", log("LESSONS.md", 0)).write(".gitattributes", "LESSONS.md merge=union\n")
    assert adopted(repo, ROO).run("install", "claude").returncode == 0
    assert repo.git("check-attr", "merge", "LESSONS.md").endswith("union")
    repo.commit()
    repo.git("branch", "other")
    repo.write(ROO, log(ROO, 0, 1, 2, 3)).commit()
    repo.git("switch", "-q", "other")
    repo.write(ROO, log(ROO, 0, 1, 2, 4)).commit()
    repo.git("merge", "-q", "--no-edit", "work")
    assert repo.read(ROO) == log(ROO, 0, 1, 2, 4, 3)


def test_one_new_entry_does_not_stand_for_several_with_its_heading():
    old = "".join(f"## 2026-03-01\n\n{text}\n\n" for _, text in FACTS[:3])
    assert len(lost_entries(old, f"## 2026-03-01\n\n{FACTS[3][1]}\n", closely=True)) == 2


# Roo's logs as agents write them: the parts of an entry are headings, above or below its stamped line.
TITLE_FIRST = "[2026-05-0{day} 09:00:00] - {title}\n\n## Decision\n{text}\n\n## Rationale\n- {title} was asked for.\n"
HEADING_FIRST = "## Decision\n\n[2026-05-0{day} 09:00:00] - {title}: {text}\n\n## Rationale\n\n{title} was asked for.\n"


def in_parts(form, *numbers):
    entries = [form.format(day=n + 1, title=FACTS[n][0], text=FACTS[n][1]) for n in numbers]
    return "\n".join(["# Decision Log\n", *entries])


def guarding(repo, text):
    run_init(repo.write(ROO, text))
    repo.commit()
    return repo


@pytest.mark.parametrize("form", [TITLE_FIRST, HEADING_FIRST], ids=["title first", "heading first"])
@pytest.mark.parametrize("left", [(), (0, 2), (1, 2), (0, 1), (3,)], ids=str)
def test_an_entry_comes_back_with_the_parts_that_have_headings(repo, form, left):
    guarding(repo, in_parts(form, 0, 1, 2)).write(ROO, in_parts(form, *left))
    assert repo.rules() == LOST * len({0, 1, 2} - set(left))
    assert restored(repo, ROO) == in_parts(form, *sorted({0, 1, 2, *left}))


def test_a_stamped_title_does_not_stand_for_its_parts(repo):
    whole = in_parts(TITLE_FIRST, 0, 1, 2)
    guarding(repo, whole).write(ROO, in_parts(TITLE_FIRST.partition("\n")[0] + "\n", 0, 1, 2))
    assert repo.rules() == LOST * 3
    assert restored(repo, ROO) == whole


def test_the_next_steps_below_an_entry_are_no_part_of_it(repo):
    steps = "\n## Next steps\n\n" + "".join(f"- Paint buoy {number} of the north channel.\n" for number in range(30))
    guarding(repo, in_parts(TITLE_FIRST, 0, 1) + steps)
    assert repo.write(ROO, in_parts(TITLE_FIRST, 0, 1)).rules() == []
    assert restored(repo.write(ROO, in_parts(TITLE_FIRST, 0)), ROO) == in_parts(TITLE_FIRST, 0, 1)
