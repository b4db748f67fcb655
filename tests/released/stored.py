"""Has a program write what users keep, and puts that back in a sandbox later.

Each fixture is one JSON file of paths and texts. As loose files, its `.gitignore` would hide it from git, and its
documents and settings would be taken for this repository's own.
"""

import re
import time
from datetime import datetime, timedelta

from tests.released.sandbox import HERE, MEMORY, read_json
from tests.released.scenarios import CLAUDE, CODEX, start_branch_with_handoff


def succeed(box, *lines):
    for line in lines:
        done = box.run(line)
        assert done.returncode == 0, done.stdout + done.stderr


def baseline(box):
    box.add_faulty_examples()
    succeed(box, "check --write-baseline")


def report(box):
    box.add_faulty_examples()
    box.run("check --format json --output report.json")


def channel(box):
    succeed(
        box,
        f"coord announce 'Starting on tides' --owns 'src/**' {CODEX}",
        f"coord lead claim {CODEX}",
        f"coord send claude_code 'This first message has been read already' {CODEX}",
        f"coord inbox {CLAUDE}",
        f"coord send claude_code 'This second message is still waiting there' {CODEX}",
        f"coord send all 'Everyone should know about the fog' {CODEX}",
        f"coord escalate 'The table is missing' {CLAUDE}",
        f"coord verdict P3 BLOCKED --evidence 'No gateway' --requested-action 'Get one' {CLAUDE}",
    )


def digest(box):
    start_branch_with_handoff(box)
    succeed(box, "new review --thread fares --status Approved --reviewer 'Claude Code'")


def last_good(box):
    committed = box.read(MEMORY)
    succeed(box, "memory add 'Fares in cents' --decision 'Keep whole cents' --rationale 'Floats drift'")
    box.write(MEMORY, committed)


def installed(box):
    succeed(box, "install claude codex cursor")


WRITERS = {writer.__name__: writer for writer in (baseline, report, channel, digest, last_good, installed)}


def pack(box, writer):
    before = {path: box.read(path) for path in box.files()}
    writer(box)
    paths = [path for path in box.files() if not path.startswith(".rally-lint-cache/")]
    files = {path: box.read(path) for path in paths if box.read(path) != before.get(path)}
    config = box.start(["git", "config", "--local", "--get-regexp", r"^merge\."]).stdout
    return {
        "written_at": int(time.time()),
        "git_config": dict(line.split(" ", 1) for line in config.splitlines()),
        "files": {path: text.replace(str(box.folder), "/scratch") for path, text in files.items()},
    }


def unpack(box, name, age=None):
    """Given an age, the channel's clock times move so that it was written that many seconds ago."""
    fixture = read_json(HERE / "stored" / f"{name}.json")
    for key, value in fixture["git_config"].items():
        box.git("config", key, value)
    for path, text in fixture["files"].items():
        text = text.replace("/scratch", str(box.folder))
        if age is not None and "/channel/" in path:
            text = moved_in_time(text, int(time.time()) - age - fixture["written_at"])
        box.write(path, text)


def moved_in_time(text, seconds):
    """Every time keeps its length, since a cursor into the log counts bytes."""

    def moved(found):
        return (datetime.fromisoformat(found[0]) + timedelta(seconds=seconds)).isoformat()

    text = re.sub(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d", moved, text)
    return re.sub(r"\b\d{10}(?=\.\d)", lambda found: str(int(found[0]) + seconds), text)
