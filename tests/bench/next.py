"""`next` with 200 unmerged branches, each with a handoff, beside the same project with none."""

import shutil
import time

from tests.bench.measuring import AGAINST, PROGRAM, Job, expect, git, medians, once, show
from tests.next.support import handoff
from tests.support import EXAMPLE

BRANCHES = 200


def add_branches(project):
    commands = []
    for number in range(BRANCHES):
        code = f"src/part{number}.py"
        files = {code: f"PART = {number}\n", f".ai/handoffs/part{number}.md": handoff(f"Part {number}", path=code)}
        commands += [f"commit refs/heads/part{number}", f"committer dev <dev@example.com> {int(time.time())} +0000"]
        commands += ["data 4", "Part", "from refs/heads/main^0"]
        for path, text in files.items():
            commands += [f"M 644 inline {path}", f"data {len(text)}", text]
    git(project, "fast-import", "--quiet", feed="\n".join(commands).encode())


def run(folder):
    # The last release has no `next`.
    if AGAINST:
        return
    shutil.copytree(EXAMPLE, folder / "none")
    git(folder / "none", "init", "-q", "-b", "main")
    git(folder / "none", "add", "-A")
    git(folder / "none", "-c", "user.name=dev", "-c", "user.email=dev@example.com", "commit", "-q", "-m", "Start")
    shutil.copytree(folder / "none", folder / "many")
    add_branches(folder / "many")
    none, many = (Job([PROGRAM, "next", "--as", "claude", "--json"], folder / name) for name in ("none", "many"))
    once(none)
    first = once(many)
    expect(many, f'"branch": "part{BRANCHES - 1}"')
    with_none, with_many = medians(none, many, rounds=9)
    show(f"next, {BRANCHES} unmerged branches", with_many, with_none, "none", at_most=3)
    show(f"next, reading {BRANCHES} new branches", first, with_none, "a repeated one with none")
