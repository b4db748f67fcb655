"""`memory audit` on 500 commits of a 500 KB memory, one in ten of which loses an entry.

Also how the comparisons of memories grow with their size.
"""

import json
import random
import shutil
import subprocess

from tests.bench.measuring import AGAINST, ENVIRONMENT, PROGRAM, Job, git, medians, once, show
from tests.support import MEMORY, Folder

WORDS = "tide pier keel sailing harbour board ticket height reading ferry table clock".split()  # noqa: SIM905


def entry(number, chance):
    decision, rationale = (" ".join(chance.choices(WORDS, k=18)) for _ in range(2))
    return f"### 2026-05-04: Decision {number}\n\n**Decision:** {decision}\n**Rationale:** {rationale}\n\n"


def memory(entries):
    return "# Agent Memory\n\n## Design Decisions\n\n" + "".join(entries) + "## Things to Avoid\n\n- Guessing\n"


def after_overwrite(folder, size):
    """The hook, `check`, `memory restore` and the merge driver, once a script has replaced every entry."""
    chance = random.Random(size)
    old = memory([entry(number, chance) for number in range(size)])
    new = memory([entry(size + number, chance) for number in range(size // 10)])
    project = Folder(folder).write(MEMORY, old)
    git(folder, "init", "-qb", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "start")
    event = {
        "hook_event_name": "PostToolUse",
        "session_id": "a",
        "tool_name": "Bash",
        "tool_input": {"command": "tidy"},
    }
    hook = Job([PROGRAM, "hook"], folder, json.dumps(event).encode())
    once(hook)

    def overwrite():
        project.write(MEMORY, new)
        for state in (".rally-lint/hooks", ".rally-lint-cache"):
            shutil.rmtree(folder / state, ignore_errors=True)

    def diverge():
        for name, text in (("base", old), ("ours", new), ("theirs", old + "- Floats\n")):
            project.write(name, text)

    return {
        "the hook": hook._replace(before=overwrite),
        "check": Job([PROGRAM, "check"], folder, before=overwrite),
        "memory restore": Job([PROGRAM, "memory", "restore"], folder, before=overwrite),
        "memory merge": Job([PROGRAM, "memory", "merge", "base", "ours", "theirs"], folder, before=diverge),
    }


def run(folder):
    audit(Folder(folder / "audit").root)
    # The growth is a ratio within one build.
    if AGAINST:
        return
    # Once it is restored, the larger memory is near the limit of 8 MiB.
    small, large = (after_overwrite(folder / str(size), size) for size in (2300, 23000))
    for name in small:
        few, many = medians(small[name], large[name], rounds=3)
        show(f"{name} after an overwrite, 23,000 entries", many, few, "2,300 entries", at_most=11)


def audit(folder):
    chance = random.Random(1)
    entries = [entry(number, chance) for number in range(1500)]
    git(folder, "init", "-q", "-b", "main")
    with subprocess.Popen(
        ["git", "fast-import", "--quiet"], cwd=folder, env=ENVIRONMENT, stdin=subprocess.PIPE
    ) as importer:
        for number in range(500):
            entries.append(entry(1500 + number, chance))
            if number % 10 == 9:
                entries.pop(chance.randrange(1000))
            data = memory(entries).encode()
            head = b"commit refs/heads/main\ncommitter dev <dev@example.com> %d +0000\ndata 0\n" % (
                1_700_000_000 + number
            )
            importer.stdin.write(head + b"M 100644 inline .ai/AGENT_MEMORY.md\ndata %d\n%b\n" % (len(data), data))
    git(folder, "reset", "-q", "--hard")
    ours, log = medians(Job([PROGRAM, "memory", "audit"], folder), Job(["git", "log", "-p"], folder), rounds=3)
    show("memory audit, 500 commits", ours, log, "git log -p")
