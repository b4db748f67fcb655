"""Times real processes, in turn, so that a busy machine slows both sides of a ratio alike."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

PROGRAM = str(Path(sys.executable).with_name("rally-lint"))
BARE_PYTHON = [sys.executable, "-c", "pass"]
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith(("CI", "GIT", "RALLY_"))} | {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "NO_MKDOCS_2_WARNING": "1",
    **{f"GIT_{who}_{what}": "dev@example.com" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")},
}


class Cost(NamedTuple):
    wall: float
    cpu: float
    mebibytes: float


class Job(NamedTuple):
    command: list
    folder: Path
    feed: bytes = b""
    before: object = None


def once(job):
    if job.before:
        job.before()
    started = time.perf_counter()
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(job.command, cwd=job.folder, env=ENVIRONMENT, **streams)
    process.stdin.write(job.feed)
    process.stdin.close()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"{job.command} exited with {process.returncode}")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def medians(*jobs, rounds=5):
    costs = [[once(job) for job in jobs] for _ in range(rounds)]
    return [Cost(*map(statistics.median, zip(*column, strict=True))) for column in zip(*costs, strict=True)]


def show(work, ours, reference, name):
    ratios = f"{ours.wall / reference.wall:.2f} wall, {ours.cpu / reference.cpu:.2f} CPU"
    print(
        f"{work}: {ours.wall:.3f} s, {ours.mebibytes:.0f} MiB; times {name} ({reference.wall:.3f} s): {ratios}",
        flush=True,
    )


def git(folder, *arguments, feed=None):
    subprocess.run(["git", *arguments], cwd=folder, env=ENVIRONMENT, input=feed, check=True, capture_output=True)
