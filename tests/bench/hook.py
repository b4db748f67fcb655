"""The hook on a write to a file that has nothing to do with the protocol, and on an edit of a long memory."""

import json
import subprocess
from itertools import count

from tests.bench.measuring import BARE_PYTHON, ENVIRONMENT, PROGRAM, Job, expect, git, medians, show
from tests.bench.projects import Writer, committed
from tests.support import COORD, MEMORY, Folder, example


def measure(folder, situation):
    for name in ("PreToolUse", "PostToolUse"):
        given = {"file_path": str(folder / "src/a.py"), "content": "1"}
        event = json.dumps({"hook_event_name": name, "session_id": "a", "tool_name": "Write", "tool_input": given})
        jobs = Job([PROGRAM, "hook"], folder, event.encode()), Job(BARE_PYTHON, folder)
        show(f"{name}, {situation}", *medians(*jobs, rounds=21), "a bare Python start", at_most=4)


def edit_of_memory(folder, name, old, new):
    given = {"file_path": str(folder / MEMORY), "old_string": old, "new_string": new}
    event = {"hook_event_name": name, "session_id": "a", "tool_name": "Edit", "tool_input": given}
    return Job([PROGRAM, "hook"], folder, json.dumps(event).encode())


def measure_long_memory(folder):
    """The edit adds an entry. The hook guards it beforehand, and afterwards checks the whole file."""
    writer, end, numbers = Writer(), "## Things to Avoid", count()
    project = committed(Folder(folder).write(MEMORY, writer.memory(500_000 * 1000 // len(writer.memory(1000)))))
    expect(edit_of_memory(folder, "PreToolUse", end, ""), "would lose")

    def add_entry():
        project.edit(MEMORY, end, writer.entry(f"new {next(numbers)}") + end)

    before = edit_of_memory(folder, "PreToolUse", end, writer.entry("next") + end)
    after = edit_of_memory(folder, "PostToolUse", end, writer.entry("last") + end)._replace(before=add_entry)
    guarding, checking, python = medians(before, after, Job(BARE_PYTHON, folder), rounds=21)
    show("PreToolUse, an edit of a 500 KB memory", guarding, python, "a bare Python start", at_most=12)
    show("PostToolUse, an edit of a 500 KB memory", checking, python, "a bare Python start", at_most=12)


def run(folder):
    measure_unrelated(folder / "unrelated")
    measure_long_memory(folder / "memory")


def measure_unrelated(folder):
    Folder(folder).write(MEMORY, example(MEMORY))
    git(folder, "init", "-qb", "main")
    measure(folder, "no channel")
    announce = [PROGRAM, "coord", "announce", "--tool", "codex", "--owns", "web/**"]
    subprocess.run(announce, cwd=folder, env=ENVIRONMENT | {"HOME": str(folder)}, check=True, capture_output=True)
    measure(folder, "a live peer")
    Folder(folder).write(COORD, example(COORD))
    measure(folder, "a live peer and a run")
