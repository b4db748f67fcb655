import pytest

from tests.support import MEMORY, SYSTEM, edited

FIRST = (
    "### 2026-05-04: Metres\n**Decision:** Keep heights in metres\n**Rationale:** The charts use them\n"
    "**Pattern:** none\n\n"
)
SECOND = (
    "### 2026-05-05: Rounding\n**Decision:** Round heights down\n**Rationale:** It errs on the safe side\n"
    "**Pattern:** none\n\n"
)
NEW = "### 2026-05-06: Caching\n**Decision:** Cache tables for a day\n**Rationale:** They change yearly\n"
TOPICS = "## Things to Avoid\n\n- Local time\n- Guessing\n\n## Preferences\n\n- Short names\n"
STATUS = "<!-- rally-lint: mutable -->\nNow: tides\n<!-- rally-lint: end -->\n\n"
OLD = f"# Memory\n\n{STATUS}## Design Decisions\n\n{FIRST}{SECOND}{TOPICS}"


def judged(repo, old, new, path=MEMORY):
    repo.write(path, old).commit()
    found = repo.write(path, new).check().diagnostics
    return [one for one in found if one.rule in ("memory-rewritten", "system-modified")]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (FIRST, NEW + FIRST),
        (FIRST + SECOND, SECOND + FIRST),
        ("use them\n", "use them\nAnd so do the pilots.\n"),
        ("Keep heights in", "Keep   heights\n  in"),
        ("metres\n**Rationale:** The", "metres **Rationale:** The"),
        ("- Local time\n- Guessing", "1. Local time  \n\n\n2. Guessing"),
        ("- Local time\n- Guessing", "* Guessing\n* Floats\n* Local time"),
        ("- Guessing", "\n## New topic\n\n- Guessing"),
        ("### 2026-05-04: Metres", "<!-- rally-lint: ignore future-date -->\n#### 2026-05-04: Metres"),
        ("Now: tides", "Next: the board"),
    ],
)
def test_what_is_no_change(repo, old, new):
    assert judged(repo, OLD, edited(OLD, old, new)) == []


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (SECOND, "", 'entry "2026-05-05: Rounding" was removed'),
        (SECOND, NEW, 'entry "2026-05-05: Rounding" was removed'),
        ("heights down", "heights up", 'it said "**Decision:** Round heights down"'),
        ("Round heights down", "Round heights down sometimes", "was changed"),
        ("Round heights down", "Round heights\nnever\ndown", "Round heights down"),
        ("Round heights down", "~~Round heights down~~", "Round heights down"),
        ("Round heights down", "Round heights <!-- down -->", "Round heights down"),
        ("05: Rounding", "05: Flooring", 'it said "2026-05-05: Rounding"'),
        ("them\n**Pattern:** none", "them", 'entry "2026-05-04: Metres" lost "**Pattern:** none"'),
        (SECOND, f"<!--\n{SECOND}-->\n", "inside a comment"),
        (SECOND, f"```\n{SECOND}```\n", "inside a comment or fence"),
        ("- Guessing\n\n## Preferences\n", "\n## Preferences\n- Guessing\n", 'topic "Things to Avoid" lost "Guessing"'),
        ("- Local time", "<!-- rally-lint: mutable -->\n- UTC\n<!-- rally-lint: end -->", "Local time"),
        ("- Local time", "<!-- rally-lint: ignore-file memory-rewritten -->", "Local time"),
    ],
)
def test_one_loss_is_one_finding_that_names_it(repo, old, new, said):
    (found,) = judged(repo, OLD, edited(OLD, old, new))
    assert said in found.message
    assert "rally-lint memory restore" in found.help


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("_No entries yet._\n", FIRST),
        (FIRST + "**Decision:** Feet\n", FIRST),
        ("- TBD\n", "- Guessing\n"),
        ("- Ask {{NAME}} first\n", "- Ask the harbour master first\n"),
        ("[... earlier entries unchanged ...]\n", ""),
        ("<<<<<<< a\n- One\n=======\n- Two\n>>>>>>> b\n", "- One\n- Two\n"),
        (FIRST.replace("05-04", "02-30"), FIRST),
        (FIRST.replace("2026", "2926"), FIRST),
        (FIRST.replace("2026-05-04: ", ""), FIRST),
        (FIRST.replace(" The charts use them", ""), FIRST),
        (f"```sh\n# build\nmake\n{FIRST}", f"```sh\n# build\nmake\n```\n{FIRST}"),
        (f"{FIRST}---\nAdd entries above.\n", f"{FIRST}{SECOND}---\nAdd entries above.\n"),
        ("潮位は常に\n切り捨てる\n", "潮位は常に切り捨てる\n"),
        ("- cafe\u0301\n", "- café\n"),
    ],
)
def test_mending_is_no_change(repo, old, new):
    assert judged(repo, f"## Design Decisions\n{old}", f"## Design Decisions\n{new}") == []


def test_mending_a_value_frees_nothing_else(repo):
    old = "## Design Decisions\n" + FIRST.replace("05-04", "02-30")
    assert len(judged(repo, old, "## Design Decisions\n" + FIRST.replace("in metres", "in feet"))) == 1


def test_entries_with_one_heading_are_told_apart(repo):
    assert len(judged(repo, "## 2026-05-04\nOne\n## 2026-05-04\nTwo\n", "## 2026-05-04\nOne\nTwo\n")) == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_saving_on_windows_is_no_change(repo, encoding):
    text = OLD + "- Café names — always\n"
    repo.write(SYSTEM, text).write(MEMORY, text).commit()
    for path in (SYSTEM, MEMORY):
        repo.write(path, text.replace("\n", "\r\n").encode(encoding))
    assert repo.rules() == []


@pytest.mark.parametrize("named", [(), (".ai",), (MEMORY,)])
def test_a_deleted_memory_is_one_finding(ferry, named):
    (found,) = ferry.delete(MEMORY).check(*named).diagnostics
    assert (found.rule, found.path) == ("memory-rewritten", MEMORY)
    assert "3 entries" in found.message


@pytest.mark.parametrize(("path", "rule"), [(MEMORY, "memory-rewritten"), (SYSTEM, "system-modified")])
def test_emptying_a_file_is_reported_as_the_loss(ferry, path, rule):
    assert set(ferry.write(path, "").rules()) == {rule}


def test_a_memory_elsewhere_protects_only_its_dated_entries(repo):
    old = f"# Status\nBusy\n\n{FIRST}"
    assert judged(repo, old, old.replace("Busy", "Idle"), "docs/AGENT_MEMORY.md") == []
    assert repo.write("docs/AGENT_MEMORY.md", "# Status\n").rules() == ["memory-rewritten"]


RULES = f"# Rules\n\n{STATUS}- Store every time in UTC.\n- Never guess.\n- Ask {{{{NAME}}}} first.\n"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("- Store every time", "* Store every\n  time", None),
        ("Now: tides", "Now: the board", None),
        ("{{NAME}}", "the harbour master", None),
        ("every time", "most times", 'they said "Store every time in UTC."'),
        ("- Never guess.\n", "", 'lost "Never guess."'),
        ("first.\n", "first.\n- Guess.\n", 'gained "Guess."'),
        ("- Never guess.", "<!--\n- Never guess.\n-->", "Never guess."),
        ("- Never guess.", "<!-- rally-lint: mutable -->\n- Never guess.\n<!-- rally-lint: end -->", "Never guess."),
    ],
)
def test_system_rules(repo, old, new, said):
    found = judged(repo, RULES, edited(RULES, old, new), SYSTEM)
    assert [said in one.message for one in found] == [True] * bool(said)


@pytest.mark.parametrize("path", [MEMORY, SYSTEM])
@pytest.mark.parametrize(("old", "new"), [("- floats", "+ floats"), ("    stop()", "stop()")])
def test_signs_and_indentation_matter_in_a_fence(repo, path, old, new):
    text = "# Rules\n```\n- floats\nif low:\n    stop()\n```\n"
    assert len(judged(repo, text, edited(text, old, new), path)) == 1
