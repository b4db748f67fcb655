"""`memory audit` on 500 commits of a 500 KB memory, one in ten of which loses an entry."""

import random
import subprocess

from tests.bench.measuring import ENVIRONMENT, PROGRAM, Job, git, medians, show

WORDS = "tide pier keel sailing harbour board ticket height reading ferry table clock".split()  # noqa: SIM905


def entry(number, chance):
    decision, rationale = (" ".join(chance.choices(WORDS, k=18)) for _ in range(2))
    return f"### 2026-05-04: Decision {number}\n\n**Decision:** {decision}\n**Rationale:** {rationale}\n\n"


def memory(entries):
    return "# Agent Memory\n\n## Design Decisions\n\n" + "".join(entries) + "## Things to Avoid\n\n- Guessing\n"


def run(folder):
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
