"""The short forms of `new`, and whole cycles that follow what `next` prints."""

import pytest

from tests.next.support import THREAD, clone, hand_off, handoff, printed, question, shell, turns, waiting, worktree
from tests.support import need


def only_item(repo, name):
    """Its kind, and what is printed under each label."""
    lines = shell(repo, "rally-lint next --fetch", name).splitlines()
    assert f"1 item waits on {name}." in "\n".join(lines)
    labelled = (line.strip().partition(":") for line in lines if line.startswith("    "))
    return lines[0].partition(":")[0], {label: text.strip() for label, _, text in labelled}


def test_two_clones_go_through_a_cycle_with_revisions_by_what_next_prints(remote, tmp_path):
    author, reviewer = clone(remote, tmp_path / "wren"), clone(remote, tmp_path / "lark")
    author.git("switch", "-q", "-c", "tides")
    reviewer.git("switch", "-q", "-c", "sandbox")
    share = "git add -A && git commit -q -m Step && git push -q origin HEAD"
    author.write("tides.py", "height = round(2.5)\n")
    shell(author, 'rally-lint new handoff "Tide lookup" --to lark', "wren")
    assert "Other machines cannot see" in shell(author, "rally-lint next", "wren")
    shell(author, share)

    kind, said = only_item(reviewer, "lark")
    assert kind == "review"
    assert "+height = round(2.5)" in shell(reviewer, said["read"], "lark")
    assert '--status "Needs Revisions" --next-steps' in said["help"]
    shell(reviewer, f'{said["run"]} --status "Needs Revisions" --next-steps "Round down" && {share}', "lark")

    kind, said = only_item(author, "wren")
    assert kind == "revise"
    assert "Round down" in shell(author, said["read"], "wren")
    author.write("tides.py", "height = int(2.5)\n")
    shell(author, f"{said['run']} && {share}", "wren")

    kind, said = only_item(reviewer, "lark")
    assert kind == "review"
    assert "+height = int(2.5)" in shell(reviewer, said["read"], "lark")
    shell(reviewer, f"{said['run']} --status Approved && {share}", "lark")

    kind, said = only_item(author, "wren")
    assert kind == "merge"
    shell(author, said["run"], "wren")
    assert (author.git("branch", "--show-current").strip(), author.read("tides.py")) == ("main", "height = int(2.5)\n")
    shell(author, "rally-lint gate")
    assert printed(author, "--all", "--fetch")["items"] == printed(reviewer, "--as", "lark", "--fetch")["items"] == []
    assert author.git("rev-parse", "origin/main") == reviewer.git("rev-parse", "main")


def test_a_cycle_with_revisions_takes_four_commands_between_two_agents_of_one_tool(project, monkeypatch):
    monkeypatch.setenv("RALLY_TOOL", "claude_code")
    project.git("switch", "-q", "-c", "feature/Tides")
    project.write("tides.py", "height = 1\n")
    shell(project, 'rally-lint new handoff "Tide lookup" --to claude_code', "claude-1")
    assert project.run("new", "review", "--status", "Approved", "--write", "--as", "claude-1").returncode == 2
    shell(project, 'rally-lint new review --status "Needs Revisions" --next-steps "Round down" --write', "claude-2")
    project.write("tides.py", "height = 2\n")
    shell(project, "rally-lint new handoff --write", "claude-1")
    shell(project, "rally-lint new review --status Approved --write && rally-lint gate --strict", "claude-2")
    text = project.read(".ai/handoffs/feature-tides.md")
    assert (text.count("**From:** claude-1"), text.count("**Reviewer:** claude-2")) == (2, 2)


def test_a_question_and_its_answer_join_the_branchs_thread_and_need_no_review(project):
    hand_off(project)
    project.git("switch", "-q", "-c", "second-look", "tides")
    shell(project, 'rally-lint new question "Why round?" --to codex', "claude")
    shell(project, 'rally-lint new question "Which pier?" --to wren', "claude")
    shell(project, 'rally-lint new answer "It is safer."', "codex")
    assert "## Answer: Why round?\n\n**From:** Codex\n\nIt is safer.\n" in project.read(THREAD)
    assert turns(project) == [("question", "wren"), ("answer", "Claude Code"), ("review", "Claude Code")]
    shell(project, "rally-lint new review --status Approved --write && rally-lint gate --strict", "claude")


def test_an_answer_that_could_be_to_either_question_is_refused(project):
    project.write(THREAD, question("Which height?") + question("Which pier?"))
    done = project.run("new", "answer", "The north one.")
    assert (done.returncode, "Several questions are open" in done.stderr) == (2, True)


def test_the_rest_of_an_unquoted_value_is_not_taken_for_a_subject(project):
    assert project.run("new", "handoff", "--to", "Claude", "Code").returncode == 2


def test_a_review_in_another_worktree_is_signed_by_the_caller_and_replaces_its_own_blank_form(project):
    other = worktree(project, "tides")
    project.git("config", "extensions.worktreeConfig", "true")
    project.git("config", "--worktree", "rally.agent", "lark")
    other.git("config", "--worktree", "rally.agent", "wren")
    shell(other.write("tides.py", "height = 1\n"), 'rally-lint new handoff "Tide lookup" --to lark')
    shell(project, printed(project)["items"][0]["command"])
    assert "**Status:** {{STATUS}}" in other.read(THREAD)
    shell(project, printed(project)["items"][0]["command"] + " --status Approved")
    assert (other.read(THREAD).count("**Reviewer:** lark"), "{{" in other.read(THREAD)) == (1, False)
    other.commit()
    shell(other, printed(other)["items"][0]["command"])
    assert (project.read("tides.py"), turns(project)) == ("height = 1\n", [])


def test_a_stale_approval_goes_back_to_the_author_by_way_of_its_reviewer(project):
    project.git("switch", "-q", "-c", "tides")
    shell(project.write("tides.py", "height = 1\n"), 'rally-lint new handoff "Tide lookup" --to lark', "wren")
    shell(project, "rally-lint new review --status Approved --write", "lark")
    project.commit()
    project.write("tides.py", "height = 2\n").commit()
    for name, kind in (("lark", "review"), ("wren", "revise")):
        (item,) = waiting(project, name).items
        assert item.kind == kind
        shell(project, item.command, name)
    assert turns(project) == [("review", "lark")]


@pytest.mark.parametrize(
    ("program", "branch", "name", "subject"),
    [
        ("sh", "a;touch${IFS}ran", "$(touch ran)", "`touch ran` $(touch ran); 'it' \"is\""),
        ("bash", "--output=ran", "-x'y\"%s\\n", "--write"),
        ("sh", "tides\u202e\u009b", "line\nbreak\x1b[2J\u202e$(touch ran)", "Tides\x1b[2J\x07"),
    ],
)
def test_commands_work_and_run_nothing_else_whatever_a_branch_holds(project, program, branch, name, subject):
    path = f".ai/handoffs/{name}.md"
    project.git("switch", "-q", "--detach")
    project.write("tides.py", "height = 1\n").write(path, handoff(subject) + question(subject, to="claude")).commit()
    project.git("update-ref", f"refs/heads/{branch}", "HEAD")
    project.git("switch", "-q", "main")
    assert project.run("next", "--all").stdout.replace("\n", "").isprintable()
    for kind, reply in (("question", "'It is so.'"), ("review", "--status Approved")):
        item = printed(project, "--as", "claude")["items"][0]
        assert item["kind"] == kind
        shell(project, f"{item['read']} && {item['command']} {reply}", program=need(program))
        project.commit()
    project.git("switch", "-q", "main")
    for item in printed(project, "--as", "codex")["items"]:
        shell(project, item["command"], program=need(program))
    assert (turns(project), project.read("tides.py")) == ([], "height = 1\n")
    assert "**Status:** Approved" in project.read(path)
    assert list(project.root.parent.rglob("ran")) == []
