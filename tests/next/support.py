import json
import os
import subprocess
from pathlib import Path

from rally_lint.ops.channel import identify, open_channel
from rally_lint.ops.next_items import next_items
from rally_lint.ops.project import open_project
from tests.support import PROGRAM, Repo

THREAD = ".ai/handoffs/tides.md"


def handoff(subject="Tide lookup", author="Codex", to="Claude Code", path="tides.py"):
    return (
        f"## Handoff: {subject}\n\n**From:** {author}\n**To:** {to}\n\n"
        f"**Changes Made:**\n\n- `{path}`\n\n**Ready for Review:**\n\n- The rounding\n\n"
    )


def review(status, reviewer="Claude Code"):
    fields = f"**Reviewer:** {reviewer}\n**Status:** {status}"
    return f"## Review: Tide lookup\n\n{fields}\n\n**Next Steps:**\n\n- Round down\n\n"


def question(text="Which height counts?", author="Codex", to=None, task="Tides"):
    addressee = f"**To:** {to}\n" if to else ""
    return f"## Question\n\n**From:** {author}\n{addressee}**Task:** {task}\n\n### Question\n\n{text}\n\n"


def answer(subject="", author="Claude Code", text="The lower one."):
    return f"## Answer{': ' + subject if subject else ''}\n\n**From:** {author}\n\n{text}\n\n"


def hand_off(repo, branch="tides", thread=THREAD, **fields):
    """Leaves the repository on main."""
    repo.git("switch", "-q", "-c", branch, "main")
    repo.write("tides.py", f"height = {len(branch)}\n").write(thread, handoff(**fields)).commit()
    repo.git("switch", "-q", "main")


def add_on(repo, branch, text, path=THREAD):
    repo.git("switch", "-q", branch)
    repo.append(path, text).commit()
    repo.git("switch", "-q", "main")


def waiting(repo, name=None, tool=None, **options):
    """With no name and no tool, everyone's."""
    channel = open_channel(repo.root)
    agent = identify(repo.root, channel, name=name, tool=tool) if name or tool else None
    return next_items(open_project(repo.root), channel, agent, **options)


def turns(repo, *who):
    return [(item.kind, item.waits_on) for item in waiting(repo, *who).items]


def printed(repo, *arguments):
    done = repo.run("next", "--json", *arguments)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def shell(repo, line, name=None, program="sh"):
    environment = os.environ | {"PATH": f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"}
    if name:
        environment["RALLY_AGENT"] = name
    done = subprocess.run(
        [program, "-c", line], cwd=repo.root, env=environment, capture_output=True, errors="replace", check=False
    )
    assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
    return done.stdout


def clone(remote, folder, *options):
    subprocess.run(["git", "clone", "-q", *options, remote.as_uri(), folder], check=True)
    return Repo(folder)


def worktree(repo, name):
    repo.git("worktree", "add", "-q", "-b", name, str(repo.root.parent / name))
    return Repo(repo.root.parent / name)
