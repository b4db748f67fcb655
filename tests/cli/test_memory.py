import json
import re
import shlex
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.history.test_append_only import FIRST, NEW, OLD, SECOND
from tests.support import COORD, MEMORY, PROGRAM, SYSTEM


def add(place, title="Piers", *more, **options):
    return place.run(
        "memory", "add", title, "--decision", "Two piers", "--rationale", "One dries out", *more, **options
    )


def titles(text):
    return re.findall(r"^### [\d-]+: (.*?)\r?$", text, re.MULTILINE)


def test_twenty_at_once_give_twenty_entries(repo):
    with ThreadPoolExecutor(20) as pool:
        assert {done.returncode for done in pool.map(lambda number: add(repo, f"Pier {number}"), range(20))} == {0}
    assert len(set(titles(repo.read(MEMORY)))) == 20
    assert repo.rules() == []
    assert repo.git("status", "--porcelain", "-uall") == f"?? {MEMORY}"


@pytest.mark.parametrize(
    ("log", "order"),
    [
        (FIRST + SECOND, ["Metres", "Rounding", "Piers"]),
        (SECOND + FIRST, ["Piers", "Rounding", "Metres"]),
        ("", ["Piers"]),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_add_keeps_order_encoding_line_endings_and_mode(repo, log, order, encoding):
    before = (OLD.replace(FIRST + SECOND, log) + "- Café").replace("\n", "\r\n")
    repo.write(MEMORY, before.encode(encoding)).commit()
    (repo.root / MEMORY).chmod(0o640)
    assert add(repo, "Piers", "--pattern", "Ask — then\n  sail").returncode == 0
    after = (repo.root / MEMORY).read_bytes().decode(encoding)
    assert titles(after.partition("## Things")[0]) == order
    assert re.sub(r"### [\d-]+: Piers.*?— then\r\n  sail\r\n\r\n", "", after, flags=re.DOTALL) == before
    assert (repo.rules(), (repo.root / MEMORY).stat().st_mode & 0o777) == ([], 0o640)


@pytest.mark.parametrize(
    ("text", "more", "said"),
    [
        (OLD, ["--decision", "TBD"], "placeholder"),
        (OLD, ["--rationale", " "], "Rationale"),
        (OLD, ["--supersedes", "Meters"], "No entry"),
        (OLD, ["--amends", "README.md"], "Only the system rules"),
        (OLD + "```\n", [], "unclosed fence"),
        (OLD + "\0", [], "binary"),
    ],
)
def test_a_refused_add_changes_nothing(repo, text, more, said):
    done = add(repo.write(MEMORY, text), "Piers", *more)
    assert (done.returncode, repo.read(MEMORY)) == (2, text)
    assert said in done.stderr


def test_amending_superseding_listing_and_searching(ferry):
    ferry.edit(SYSTEM, "50 cm", "60 cm")
    assert add(ferry, "Piers", "--supersedes", "heights in centimetres", "--amends", cwd="src").returncode == 0
    assert ferry.rules() == ["amendment"]
    listed = json.loads(ferry.run("memory", "list", "--json").stdout)
    assert [bool(entry["superseded_by"]) for entry in listed] == [False, False, True, True]
    assert "doubled a sailing" in ferry.run("memory", "search", "LOCAL", "database").stdout
    assert ferry.run("memory", "search", "zebra").stdout == "No entries.\n"


@pytest.mark.parametrize("path", [MEMORY, COORD])
def test_the_command_in_the_finding_restores_the_file_exactly(ferry, path):
    before = ferry.read(path)
    ferry.write(path, before.partition("### 2026-05-0")[0]) if path == COORD else ferry.delete(path)
    command = re.search(r"`rally-lint (.*?)`", " ".join(found.help for found in ferry.check().diagnostics))[1]
    assert ferry.run(*shlex.split(command)).returncode == 0
    assert ferry.read(path) == before


def test_restore_keeps_the_new_entry_and_a_copy_of_what_it_replaced(repo):
    repo.write(MEMORY, OLD).commit()
    damaged = OLD.replace(FIRST, "").replace("heights down", "heights up").replace("## Things", f"{NEW}\n## Things")
    said = repo.write(MEMORY, damaged).run("memory", "restore").stdout
    assert repo.read(MEMORY) == OLD.replace("## Things", f"{NEW}\n## Things")
    assert repo.read(re.search(r"is in (\S+)\.$", said)[1]) == damaged


def test_archive(ferry):
    assert "2 entries" in ferry.run("memory", "archive", "--before", "May 5, 2026").stdout
    assert [len(titles(ferry.read(path))) for path in (MEMORY, ".ai/archive/2026.md")] == [1, 2]
    assert ferry.rules() == []
    assert "archive/2026.md" in ferry.run("memory", "list").stdout


@pytest.mark.parametrize(("more", "kept"), [([], False), (["--text", "two sailings"], True)])
def test_redact(ferry, more, kept):
    assert (
        ferry.run("memory", "redact", "Heights in centimetres", "--reason", "It names a skipper", *more).returncode == 0
    )
    assert ("two sailings" in ferry.read(MEMORY), "Floats put" in ferry.read(MEMORY)) == (False, kept)
    assert ferry.rules() == ["amendment"]


def test_audit_names_each_loss_and_how_to_undo_it(repo):
    repo.write(MEMORY, OLD).commit()
    repo.run("memory", "archive", "--before", "2026-05-05")
    repo.commit()
    culprit = repo.edit(MEMORY, SECOND, NEW).commit()
    repo.edit(MEMORY, "Now: tides", "Now: piers").commit()
    done = repo.run("memory", "audit")
    assert (done.returncode, "commits" in done.stderr) == (1, True)
    assert re.findall(r'^(\w{12}) .*?"(.*?)"', done.stdout, re.MULTILINE) == [(culprit[:12], "2026-05-05: Rounding")]
    repo.run(*shlex.split(re.search(r"`rally-lint (.*?)`", done.stdout)[1]))
    assert sorted(titles(repo.read(MEMORY))) == ["Caching", "Rounding"]
    assert repo.run("memory", "audit").returncode == 0


@pytest.fixture
def driven(repo):
    repo.write(MEMORY, OLD).write(".gitattributes", "**/AGENT_MEMORY.md merge=rally-memory\n").commit()
    repo.git("config", "merge.rally-memory.driver", f"{PROGRAM} memory merge %O %A %B")
    repo.git("branch", "other")
    return repo


def test_the_merge_driver_keeps_both_entries_whole(driven):
    for branch, title in (("other", "North"), ("main", "South")):
        driven.git("checkout", "-q", branch)
        add(driven, title, "--pattern", "none")
        driven.commit()
    driven.git("merge", "-q", "--no-edit", "other")
    assert (titles(driven.read(MEMORY)), driven.read(MEMORY).count("**Pattern:** none")) == (
        ["Metres", "Rounding", "South", "North"],
        4,
    )
    assert driven.rules(base="other") == []


def test_the_merge_driver_marks_a_real_conflict(driven):
    for branch in ("other", "main"):
        driven.git("checkout", "-q", branch)
        driven.edit(MEMORY, "Now: tides", f"Now: {branch}").commit()
    assert "CONFLICT" in driven.git("merge", "other", check=False)
    assert driven.rules() == ["merge-conflict"]


@pytest.mark.parametrize(
    "addition", ["\n```sh\nmake {}\n```\n", "- Never use Redis for\n  {}\n", "\n## {0}\n\n### Avoid\n\n- All of {0}\n"]
)
def test_the_merge_driver_keeps_additions_that_start_alike(driven, addition):
    for branch in ("other", "main"):
        driven.git("checkout", "-q", branch)
        driven.append(MEMORY, addition.format(branch)).commit()
    driven.git("merge", "-q", "--no-edit", "other")
    assert driven.read(MEMORY).split() == (OLD + addition.format("main") + addition.format("other")).split()


def test_other_files_are_refused(ferry):
    assert [add(ferry, "Piers", "--file", path).returncode for path in (COORD, SYSTEM, "src/tides.py")] == [2, 2, 2]
    assert ferry.write(".gitignore", "archive/").run("memory", "archive", "--before", "2027-01-01").returncode == 2


def test_restore_after_a_force_push_and_from_a_subfolder(ferry):
    add(ferry)
    dropped = ferry.commit()
    ferry.git("reset", "-q", "--hard", "start")
    ferry.write(COORD, ferry.read(COORD).partition("## Verifier feedback")[0])
    assert ferry.run("memory", "restore", "--file", COORD, cwd="src").returncode == 0
    assert ferry.run("memory", "restore", "--base", dropped, "--commit", dropped).returncode == 0
    assert ("Piers" in titles(ferry.read(MEMORY)), ferry.rules()) == (True, [])


def test_redacting_a_whole_value_leaves_a_valid_entry(repo):
    add(repo)
    add(repo, "Piers", "--pattern", "North first")
    assert repo.run("memory", "redact", "Piers (2)", "--reason", "A secret", "--text", "Two piers").returncode == 0
    assert repo.rules() == []


def test_a_missing_or_mistyped_command_gets_help(folder):
    assert ((done := folder.run("memory")).returncode, "\nCommands:\n  add " in done.stderr) == (2, True)
    assert "Did you mean 'add'?" in folder.run("memory", "ad").stderr
