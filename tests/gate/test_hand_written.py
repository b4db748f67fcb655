import pytest

from tests.support import APPROVAL, COORD, HANDOFF, THREAD, edited

CODE = "src/tides.py"


def handoff(*paths, sender="Codex"):
    claims = "\n- ".join(f"`{path}`" for path in paths or [CODE])
    return "\n" + edited(edited(HANDOFF, "Heights are in centimetres", claims), "From:** Codex", f"From:** {sender}")


@pytest.fixture
def work(repo):
    repo.write(CODE, "a = 1\n").write("src/other.py", "b = 1\n").commit()
    repo.git("checkout", "-q", "-b", "work")
    repo.write(CODE, "a = 2\n").commit()
    return repo


def gate(repo, *flags):
    return [found["rule"] for found in repo.json("gate", *flags)["findings"]]


def approve_with_digest(repo):
    repo.write(THREAD, handoff())
    return repo.append(THREAD, f"{APPROVAL}**Reviewed:** {repo.run('digest', THREAD).stdout}")


@pytest.mark.parametrize(
    ("thread", "rules"),
    [
        (handoff() + APPROVAL, []),
        (handoff("src/") + APPROVAL, []),
        (handoff("src/*.py") + APPROVAL, []),
        (handoff(), ["unreviewed-change"]),
        (handoff() + APPROVAL + handoff(), ["unreviewed-change"]),
        (handoff() + edited(APPROVAL, "Approved", "Not approved\n**Next Steps:** Redo it"), ["unreviewed-change"]),
        (handoff() + edited(APPROVAL, "Claude Code", "Codex"), ["self-review", "unreviewed-change"]),
        (handoff(sender="Claude Code") + HANDOFF + APPROVAL, ["unreviewed-change"]),
        (handoff(CODE, "src/tide.py") + APPROVAL, ["missing-file"]),
        (
            "<!-- rally-lint: ignore-file unreviewed-change -->\n" + handoff(),
            ["unused-suppression", "unreviewed-change"],
        ),
    ],
)
def test_threads(work, thread, rules):
    work.write(THREAD, thread).commit()
    assert gate(work) == rules


def test_text_shows_each_file_with_its_thread_reviewer_and_state(work):
    done = work.write(THREAD, handoff() + APPROVAL).delete("src/other.py").write("new file.txt", "").run("gate")
    rows = [line.split("  ") for line in done.stdout.partition("State")[2].splitlines()[1:5]]
    assert [[cell.strip() for cell in row if cell] for row in rows] == [
        ["exempt", THREAD],
        ["unreviewed", "new file.txt"],
        ["unreviewed", "src/other.py"],
        ["approved", CODE, THREAD, "Claude Code"],
    ]
    assert "Not checked: escalations" in done.stdout


@pytest.mark.parametrize("cover", ["none", "move", "edit", "rewrap"])
def test_an_edit_after_approval_is_stale_whatever_happens_to_the_thread(work, cover):
    work.write(THREAD, handoff() + APPROVAL).commit()
    work.write(CODE, "a = 3\n")
    if cover == "move":
        work.git("mv", THREAD, ".ai/handoffs/moved.md")
    elif cover != "none":
        work.edit(THREAD, "Approved", "Approved, with thanks" if cover == "edit" else "Approved\n\n")
    assert gate(work) == ["stale-approval"]
    work.commit()
    assert gate(work) == ["stale-approval"]


def test_a_second_approval_covers_the_edit(work):
    work.write(THREAD, handoff() + APPROVAL).commit()
    work.write(CODE, "a = 3\n").append(THREAD, handoff() + APPROVAL).commit()
    assert gate(work) == []


def test_a_claim_slipped_in_after_approval_is_not_covered(work):
    work.write("src/other.py", "b = 2\n").write(THREAD, handoff() + APPROVAL).commit()
    work.write(THREAD, handoff(CODE, "src/other.py") + APPROVAL).commit()
    assert gate(work) == ["stale-approval"]


def test_an_approval_from_the_base_does_not_count_again(work):
    work.write(THREAD, handoff() + APPROVAL).commit()
    work.git("tag", "merged")
    work.write(CODE, "a = 3\n").append(THREAD, "\nThanks.\n").commit()
    assert gate(work, "--base", "merged") == ["unreviewed-change"]


@pytest.mark.parametrize(("edit", "rules"), [("", []), ("c = 1\n", ["stale-approval"])])
def test_a_digest_survives_rebase_squash_and_line_endings_and_sees_through_them(work, edit, rules):
    approve_with_digest(work).commit()
    work.append(CODE, edit).commit()
    work.git("checkout", "-q", "main")
    work.write("src/other.py", "b = 2\n").commit()
    work.git("checkout", "-q", "work")
    work.git("rebase", "-q", "main")
    work.git("reset", "-q", "--soft", "main")
    work.commit()
    work.git("config", "core.autocrlf", "true")
    work.write(CODE, work.read(CODE).replace("\n", "\r\n"))
    assert gate(work) == rules


def test_only_the_bases_exemptions_count(work):
    work.write("rally-lint.toml", '[gate]\nexempt = ["src/", "rally-lint.toml"]').commit()
    assert sorted(set(gate(work))) == ["guard-weakened", "unreviewed-change"]
    work.git("tag", "agreed")
    assert gate(work.write(CODE, "a = 3\n"), "--base", "agreed") == []


def test_a_thread_outside_its_folder_needs_no_review_but_a_page_with_one_added_does(work):
    assert gate(work.write("notes/a.md", handoff() + APPROVAL)) == []
    assert gate(work.write("README.md", "# Ferry\n\nNew text.\n" + HANDOFF)) == ["unreviewed-change"]


def test_archiving_does_not_lift_an_open_verdict(ferry):
    assert gate(ferry) == ["open-verdict"]
    ferry.write(COORD.replace("coordination/", "coordination/archived/"), ferry.read(COORD)).delete(COORD)
    assert gate(ferry) == ["open-verdict"]
    ferry.commit()
    assert gate(ferry) == []


def test_no_base_is_no_pass(folder):
    assert folder.run("gate").returncode == 2


@pytest.mark.parametrize(
    ("claim", "rule", "guess"),
    [
        ("src/tide.py", "missing-file", CODE),
        ("tides.py", "missing-file", CODE),
        ("src/other.py", "unchanged-file", ""),
        ("./src/tides.py", None, ""),
        ("build/out.js", None, ""),
        ("src/gone.py", None, ""),
    ],
)
def test_claims(work, claim, rule, guess):
    work.write("src/gone.py", "").commit()
    work.delete("src/gone.py").write(".gitignore", "build/").write(THREAD, handoff(claim))
    assert [(found.rule, guess in found.help) for found in work.check().diagnostics] == [(rule, True)] * bool(rule)


def test_old_claims_are_not_judged_even_when_their_thread_moves(ferry):
    ferry.git("mv", CODE, "src/water.py")
    ferry.git("mv", ".ai/handoffs/tide-lookup.md", ".ai/handoffs/old.md")
    assert ferry.rules(base="start") == []


def test_a_packages_claims_start_at_the_package(work):
    assert work.write("pkg/src/a.py", "").write(f"pkg/{THREAD}", handoff("src/a.py", CODE)).rules() == []


def test_an_author_cannot_renew_the_approval_of_its_own_file(work):
    work.write(THREAD, handoff() + APPROVAL).commit()
    other = handoff("src/other.py", sender="Claude Code") + edited(APPROVAL, "Claude Code", "Codex")
    work.write("src/other.py", "b = 2\n").append(THREAD, other).commit()
    assert gate(work) == []
    assert gate(work.write(CODE, "a = 3\n")) == ["stale-approval"]


@pytest.mark.parametrize("trick", ["retitle", "copy"])
def test_an_old_approval_is_not_renewed(work, trick):
    work.write(THREAD, handoff() + APPROVAL).commit()
    work.edit(THREAD, "Review: Tides", "Review: Tide") if trick == "retitle" else work.write(
        ".ai/handoffs/b.md", work.read(THREAD)
    )
    assert gate(work.write(CODE, "a = 3\n"), "--base", "HEAD") == ["unreviewed-change"]


def test_a_digest_does_not_cover_a_later_deletion(work):
    approve_with_digest(work).commit()
    assert gate(work.delete("src/other.py").edit(THREAD, "tides.py`", "tides.py`, `src/other.py`")) == [
        "stale-approval"
    ]


def test_with_no_default_branch_the_gate_does_not_pass(work):
    work.git("branch", "-m", "main", "trunk")
    assert (work.run("gate").returncode, "no default branch" in work.check().not_checked[0]) == (2, True)
