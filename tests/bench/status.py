"""`coord status` on 100,000 records that another tool wrote, beside an empty channel and a bare Python; `--version`."""

import json
import shutil

from tests.bench.measuring import BARE_PYTHON, PROGRAM, Job, git, medians, once, show
from tests.support import EXAMPLE


def write_records(channel, count):
    channel.mkdir(parents=True, exist_ok=True)
    with (channel / "changes.jsonl").open("w") as file:
        for revision in range(1, count + 1):
            record = {
                "ts": 1.7e9 + revision,
                "kind": "phase",
                "tool": f"tool{revision % 3}",
                "model": "m",
                "run_id": "r",
            }
            file.write(json.dumps(record | {"payload": {"summary": "tide " * 80}, "revision": revision}) + "\n")


def run(folder):
    shutil.copytree(EXAMPLE, folder / "project")
    git(folder / "project", "init", "-q")
    write_records(folder / "empty", 0)
    write_records(folder / "full", 100_000)
    empty, full = (
        Job([PROGRAM, "coord", "status", "--channel", folder / name], folder / "project") for name in ("empty", "full")
    )
    once(empty)
    first = once(full)
    shutil.copytree(folder / "project", folder / "configured")
    (folder / "configured/.build-loop/coordination").rename(folder / "configured/runs")
    (folder / "configured/rally-lint.toml").write_text('[kinds.coord]\npaths = ["runs/*.md"]\n')
    configured = Job([PROGRAM, "coord", "status", "--channel", folder / "empty"], folder / "configured")
    once(configured)
    jobs = empty, full, configured, Job([PROGRAM, "--version"], folder), Job(BARE_PYTHON, folder)
    on_empty, on_full, on_configured, version, python = medians(*jobs, rounds=21)
    show("coord status, 100,000 records", on_full, on_empty, "an empty channel")
    show("coord status, building its index", first, on_empty, "an empty channel")
    show("coord status", on_empty, python, "a bare Python", at_most=10)
    show("coord status, configured path", on_configured, on_empty, "the usual path")
    show("--version", version, python, "a bare Python", at_most=6)
