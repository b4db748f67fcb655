"""The hook on a write to a file that has nothing to do with the protocol."""

import json
import subprocess

from tests.bench.measuring import BARE_PYTHON, ENVIRONMENT, PROGRAM, Job, git, medians, show
from tests.support import COORD, MEMORY, Folder, example


def measure(folder, situation):
    for name in ("PreToolUse", "PostToolUse"):
        given = {"file_path": str(folder / "src/a.py"), "content": "1"}
        event = json.dumps({"hook_event_name": name, "session_id": "a", "tool_name": "Write", "tool_input": given})
        jobs = Job([PROGRAM, "hook"], folder, event.encode()), Job(BARE_PYTHON, folder)
        show(f"{name}, {situation}", *medians(*jobs, rounds=21), "a bare Python start", at_most=4)


def run(folder):
    Folder(folder).write(MEMORY, example(MEMORY))
    git(folder, "init", "-qb", "main")
    measure(folder, "no channel")
    announce = [PROGRAM, "coord", "announce", "--tool", "codex", "--owns", "web/**"]
    subprocess.run(announce, cwd=folder, env=ENVIRONMENT | {"HOME": str(folder)}, check=True, capture_output=True)
    measure(folder, "a live peer")
    Folder(folder).write(COORD, example(COORD))
    measure(folder, "a live peer and a run")
