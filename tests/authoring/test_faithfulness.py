"""Fixes and new documents keep what their writer meant."""

import subprocess

import pytest
import yaml

from tests.support import COORD, HANDOFF, PROGRAM, THREAD, edited


@pytest.mark.parametrize("label", ["Not Ready for Review", "Unready for Review"])
def test_a_safe_fix_never_reverses_a_label(folder, label):
    folder.write(THREAD, text := edited(HANDOFF, "Ready for Review", label))
    assert (folder.run("check", "--fix").returncode, folder.read(THREAD)) == (1, text)


@pytest.mark.parametrize(
    ("verdict", "remark"),
    [("VARIANCE: -1 returned", "-1 returned"), ("⛔ VARIANCE — .env", ".env"), ("⛔ VARIANCE - --force", "--force")],
)
def test_a_moved_remark_keeps_its_first_characters(ferry, verdict, remark):
    entry = f"\n### 2026-05-08 10:00 UTC — claude_code VARIANCE\n\n**Step:** P2\n**Verdict:** {verdict}\n"
    ferry.append(COORD, entry + "**Evidence:** e\n**Requested action:** x\n").run("check", "--fix")
    assert f"**Verdict:** VARIANCE\n**Note:** {remark}\n" in ferry.read(COORD)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_git_applies_the_diff(repo, ending):
    good = (HANDOFF + "- a\tb").replace("\n", ending)
    repo.write(THREAD, edited(good, "for Review", "for Reveiw"))
    patch = subprocess.run([PROGRAM, "check", "--diff"], cwd=repo.root, capture_output=True, check=False).stdout
    repo.write("fix.patch", patch).git("apply", "fix.patch")
    assert repo.read(THREAD) == good


def test_new_keeps_a_message_and_a_code_block_as_given(repo):
    text = "a: b\n# c\n---"
    printed = repo.run("new", "message", "--to", "a", "--summary", "one two three four five", "--message", text).stdout
    assert yaml.safe_load(printed)["SendMessage"]["message"].strip() == text
    code = "```sh\n# check\nmake\n```"
    assert code in repo.run("new", "review", "--status", "Approved", "--security", code).stdout


def test_a_review_goes_to_the_thread_that_it_answers(repo):
    repo.write(THREAD, HANDOFF).commit()
    assert repo.run("new", "review", "--thread", "wrok", "--status", "Approved").returncode == 2
    assert repo.run("new", "review", "--status", "Banana").returncode == 1
    assert repo.run("new", "review", "--write", "--status", "Approved").returncode == 0
    assert (repo.git("status", "--short"), "## Review: Tides" in repo.read(THREAD)) == (f"M {THREAD}", True)


@pytest.mark.parametrize("kind", ["agent", "command", "guide", "handoff", "coord", "message"])
def test_a_bare_template_is_printed_and_written(repo, kind):
    assert [repo.run("new", kind, *more).returncode for more in ([], ["--write"])] == [0, 0]


def test_a_kind_inferred_from_configured_handoffs_is_enforced(repo):
    for name in "ab":
        repo.write(f"docs/handoffs/{name}.md", f"# Session {name}\n\n## Done\n\nx\n\n## Next\n\ny\n").commit()
    repo.write("rally-lint.toml", 'profile = "relaxed"\n[kinds.handoff]\npaths = ["docs/handoffs/*.md"]\n')
    said = repo.run("schema", "infer", "docs/handoffs/a.md", "docs/handoffs/b.md", "--write").stdout
    assert "no longer get the rules of `handoff`" in said
    assert repo.write("docs/handoffs/c.md", "# Session c\n\n## Done\n\nx\n").rules() == ["missing-section"]


def test_building_the_site_again_keeps_the_users_files(repo):
    repo.run("site", "export", "out")
    repo.write("out/CNAME", "mine").write("out/notes/a.md", "mine")
    assert repo.run("site", "build", "--output", "out").returncode == 0
    assert (repo.read("out/CNAME"), repo.read("out/notes/a.md")) == ("mine", "mine")
    assert (repo.root / "out/index.html").exists()
    assert [file.name for file in (repo.root / "out").rglob("*.md")] == ["a.md"]
