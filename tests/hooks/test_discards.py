"""The guard denies a command exactly if a real shell, running it, loses an entry."""

import subprocess

import pytest

from tests.hooks.conftest import START
from tests.hooks.hosts import ask, ask_shell, denial
from tests.support import MEMORY, SYSTEM

NEW = "\n### 2026-05-02: Local time\n\n**Decision:** Show local time\n**Rationale:** Sailors do\n"


@pytest.fixture
def project(repo):
    repo.write(MEMORY, START).write(SYSTEM, "# Rules\n").write("src/a.py", "1\n").write("src/notes.md", "").commit()
    repo.git("branch", "before")
    return repo


def disagreements(project, commands):
    """Each command meets the same files. At least one must lose the entry, and one keep it."""
    saved = project.root.with_name("saved")
    subprocess.run(["cp", "-a", project.root, saved], check=True)
    results = {}
    for command in commands:
        command = command.replace("MEMORY ", f"{MEMORY} ").removesuffix(" ")
        is_denied = bool(ask_shell(project, command))
        subprocess.run(["bash", "-c", command], cwd=project.root, capture_output=True, check=False)
        is_lost = not any(b"Local time" in file.read_bytes() for file in project.root.rglob("*.md"))
        results[command] = (is_denied, is_lost)
        subprocess.run(f"rm -rf {project.root} && cp -a {saved} {project.root}", shell=True, check=True)
    assert {is_lost for _, is_lost in results.values()} == {True, False}
    return {command: result for command, result in results.items() if result[0] != result[1]}


def test_git_commands_over_an_uncommitted_entry(project):
    project.append(MEMORY, NEW)
    commands = [
        *("git restore .", "git restore src", "git restore -S .", "git restore -SW MEMORY ", "git restore '*.md'"),
        *("git restore -- . ':!.ai'", "git restore -sbefore .ai", "cd src && git restore .", "git -C .ai restore ."),
        *("git checkout .", "git checkout -- MEMORY ", "git checkout HEAD .ai", "git checkout before"),
        *("git checkout -f before", "git checkout -qb work", "git checkout src/a.py", "git checkout nowhere -- ."),
        *("git reset --hard", "git -C src reset -q --hard before", "git reset", "git reset --soft before"),
        *("git switch --discard-changes before", "git switch before", "git clean -fdx"),
        *("git commit -qam Save && git reset --hard", "git add . && git checkout .", "echo git reset --hard"),
    ]
    assert disagreements(project, commands) == {}


@pytest.mark.parametrize("is_ignored", [False, True])
def test_git_clean_over_an_untracked_memory(project, is_ignored):
    project.write("app/.ai/AGENT_MEMORY.md", f"# App\n{NEW}").write(".git/info/exclude", "/app/.ai/\n" * is_ignored)
    options = [
        "-f",
        "-fd",
        "-fdx",
        "-fdX",
        "-fdn",
        "-d",
        "-fdx -e app",
        "-fdx src",
        "-fx app",
        "--force -xd -- app/.ai",
    ]
    assert disagreements(project, [f"git clean {one}" for one in options]) == {}


def test_find_and_inner_shells(project):
    project.append(MEMORY, NEW).commit()
    commands = [
        *("find . -name '*.md' -delete", "find . -name '*.pyc' -delete", "find src -delete", "find .ai -delete"),
        *("find . -maxdepth 1 -name '*.md' -delete", "find . -name '*.md' -not -path './.ai/*' -delete"),
        *("find . -type d -empty -delete", "find . -name '*.md' -mtime +30 -delete", "find MEMORY -delete"),
        *(r"find . \( -iname 'agent_*' -o -name x \) -type f -exec rm {} \;", "find . -name .ai -exec rm -r {} +"),
        *("find . -name .ai -prune -o -name '*.md' -exec rm {} +", "find . -name '*.md' -o -name x -delete"),
        *("find . -name '*.md' -print0 | xargs -0 rm", "find src -type f | xargs -n 1 rm", "find .ai | xargs ls"),
        *("find . -name '*.md' -exec sed -i /Local/d {} +", r"find . -type f -exec grep -q Absent {} \; -delete"),
        *("sh -c 'rm MEMORY '", 'bash -ec "cd .ai; sh -c \\"echo > AGENT_MEMORY.md\\""', "sh -c 'cat MEMORY '"),
        *("bash <<E\nrm MEMORY \nE", "sh -c 'cd .ai'; rm -f AGENT_MEMORY.md", "eval 'rm -r .ai'"),
        *("timeout 5 env -u X rm MEMORY ", "dd if=/dev/null of=MEMORY ", "git checkout before -- .ai"),
    ]
    assert disagreements(project, commands) == {}


def test_a_damaged_file_may_be_put_back_unless_it_has_a_new_entry(project):
    project.write(MEMORY, "Oops\n").write(SYSTEM, "# Other rules\n")
    assert ask_shell(project, "git restore .") == {}
    project.write(MEMORY, f"# Memory\n{NEW}")
    assert "memory restore" in denial(ask_shell(project, "git restore ."))


def test_what_git_keeps_may_be_reset(project):
    project.append(MEMORY, NEW).commit()
    assert ask_shell(project, "git reset --hard before") == {}
    project.git("switch", "-q", "before")
    project.git("merge", "--no-ff", "--no-commit", "main")
    assert ask_shell(project, "git reset --hard") == {}


def test_a_command_runs_in_the_folder_that_its_call_names(project):
    denial(ask(project, "BeforeTool", "run_shell_command", {"command": "rm AGENT_MEMORY.md", "dir_path": ".ai"}))


def test_a_search_and_replace_is_denied_only_where_it_finds_something(project):
    project.append(MEMORY, NEW).commit()
    edits = [
        *("sed -i s/old_name/new_name/g", "sed -i 's/Local time/x/'", "sed -i 's/local TIME/x/I'", "sed -i s/L.cal/x/"),
        *(r"sed -i.bak -e 's|\<absent\>|x|' -e 's/a\.py$/b/; s/^absent//'", "sed -i -e s/absent/x/ -e /Local/d"),
        *("sed -i 's/absent/x/;d'", "sed -ni s/absent/x/p", "sed -n -i s/absent/x/", "sed -Ei 's/absent|Local/x/'"),
        *("sed -i s/L[o]cal/x/", 'sed -i "s/${X:-Local}/x/"', "sed -i 's/absent/x/\nd'", r"sed -i 's/\bLocal/x/'"),
    ]
    commands = [f"{edit} .ai/AGENT*.md" for edit in edits]
    commands += [f"find . -name '*.md' -exec {edit} {{}} +" for edit in edits[:2]]
    commands += [f"find . -name '*.md' | xargs {edit}" for edit in edits[:2]]
    assert disagreements(project, commands) == {}


def test_perl_is_read_as_sed_is(project):
    edits = ["-pi -e s/absent/x/", "-i -pe s/absent/x/", "-pi -e s/gauges/x/", "-ni -e s/absent/x/", "-i -e s/absent//"]
    assert [bool(ask_shell(project, f"perl {edit} {MEMORY}")) for edit in edits] == [False, False, True, True, True]


def test_the_folder_is_followed_there_and_back(project):
    project.append(MEMORY, NEW)
    commands = [
        *("pushd src; popd; rm -r .ai", "pushd .ai; popd; rm -f AGENT_MEMORY.md", "cd src; cd -; rm -r .ai"),
        *("pushd .ai; pushd ../src; popd; rm AGENT_MEMORY.md", 'rm -r "$PWD/.ai"', "cd src; rm -rf $(pwd)/.ai"),
        *('cd src; cd "$(git rev-parse --show-toplevel)" && git checkout .', "rm -r $(pwd)/.ai", r"\rm -r .ai"),
        *("cd src; git -C $(git rev-parse --show-toplevel) restore .", "bash -c -- 'rm -r .ai'"),
        *("git stash list; git reset --hard", "git add -A && git reset --hard", "cp -n src/a.py MEMORY "),
    ]
    assert disagreements(project, commands) == {}


def test_a_squashed_merge_may_be_given_up(project):
    project.append(MEMORY, NEW).commit()
    project.git("switch", "-q", "before")
    project.git("merge", "--squash", "main")
    assert ask_shell(project, "git reset --hard") == {}
