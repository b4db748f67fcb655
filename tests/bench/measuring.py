"""Times real processes, in turn, so that a busy machine slows both sides of a ratio alike."""

import os
import re
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

PROGRAM = str(Path(sys.executable).with_name("rally-lint"))
# Another installed rally-lint. If it is given, our jobs are compared with it, and not with their usual references.
AGAINST = os.environ.get("AGAINST")
BARE_PYTHON = [sys.executable, "-c", "pass"]
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith(("CI", "GIT", "RALLY_"))} | {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "NO_MKDOCS_2_WARNING": "1",
    **{f"GIT_{who}_{what}": "dev@example.com" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")},
}


class Cost(NamedTuple):
    wall: float
    cpu: float
    mebibytes: float = 0
    against: "Cost | None" = None


class Job(NamedTuple):
    command: list
    folder: Path
    feed: bytes = b""
    before: object = None


def _start(job):
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(job.command, cwd=job.folder, env=ENVIRONMENT, **streams)
    process.stdin.write(job.feed)
    process.stdin.close()
    return process


def _finish(process):
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"{process.args} exited with {process.returncode}")
    return usage


def once(job):
    if job.before:
        job.before()
    started = time.perf_counter()
    usage = _finish(_start(job))
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime)


def _kibibytes(pid):
    """Of a process and all below it. A page that several share counts once."""
    with suppress(OSError, TypeError):
        own = int(re.search(r"\nPss: *(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[1])
        return own + sum(map(_kibibytes, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))
    return 0


def peak_memory(job):
    """In MiB, from a run of its own, since sampling slows it. Only Linux tells."""
    if job.before:
        job.before()
    process, peak = _start(job), 0
    with ThreadPoolExecutor(1) as pool:
        finished = pool.submit(_finish, process)
        while not finished.done():
            peak = max(peak, _kibibytes(process.pid))
            time.sleep(0.003)
        finished.result()
    return peak / 1024


def _median(costs):
    return Cost(statistics.median(cost.wall for cost in costs), statistics.median(cost.cpu for cost in costs))


def _beside_other_build(job, rounds):
    """The builds take many short turns, and the ratio is the median of those of neighbouring turns.

    Each build replaces the other's cache, so a short job is warmed up in each turn.
    """
    if job.command[0] != PROGRAM:
        return Cost(0, 0)
    is_short = rounds > 7
    turns = {PROGRAM: [], AGAINST: []}
    for number in range(15 if is_short else rounds + 2):
        # Neither always goes first.
        for program in sorted(turns, reverse=number % 2):
            own = job._replace(command=[program, *job.command[1:]])
            costs = [once(own) for _ in range(5 if is_short else 1)]
            turns[program].append(_median(costs[-3:]))
    pairs = zip(turns[PROGRAM], turns[AGAINST], strict=True)
    ratio = _median([Cost(ours.wall / other.wall, ours.cpu / other.cpu) for ours, other in pairs])
    cost = _median(turns[PROGRAM])
    return cost._replace(against=Cost(cost.wall / ratio.wall, cost.cpu / ratio.cpu))


def medians(*jobs, rounds=5):
    if AGAINST:
        return [_beside_other_build(job, rounds) for job in jobs]
    columns = zip(*[[once(job) for job in jobs] for _ in range(rounds)], strict=True)
    return [
        Cost(statistics.median(cost.wall for cost in column), statistics.median(cost.cpu for cost in column), peak)
        for column, peak in zip(columns, map(peak_memory, jobs), strict=True)
    ]


def show(work, ours, reference, name, at_most=None, mebibytes=None):
    """`at_most` is the target for the ratio of wall times, and `mebibytes` for our memory."""
    if AGAINST and not ours.against:
        return
    if AGAINST:
        reference, name, at_most = ours.against, "the other build", 1.1
    wall, sides = ours.wall / reference.wall, [f"{one.wall:.3f} s{_memory(one)}" for one in (ours, reference)]
    line = f"{work} ({sides[0]}): {wall:.2f} wall, {ours.cpu / reference.cpu:.2f} CPU times {name} ({sides[1]})"
    if at_most:
        line += f"; target {at_most:.2f} {'met' if wall <= at_most else 'MISSED'}"
    if mebibytes and ours.mebibytes:
        line += f"; {mebibytes} MiB {'met' if ours.mebibytes <= mebibytes else 'MISSED'}"
    print(line, flush=True)


def _memory(cost):
    return f", {cost.mebibytes:.0f} MiB" if cost.mebibytes else ""


def said(job):
    """What a job prints, to make sure that it does the work that is timed."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(job.command, cwd=job.folder, env=ENVIRONMENT, input=job.feed, check=False, **streams)
    return done.stdout.decode()


def expect(job, text):
    if text not in (output := said(job)):
        sys.exit(f"{job.command} did not print {text!r}, but ended with:\n{output[-400:]}")


def git(folder, *arguments, feed=None):
    subprocess.run(["git", *arguments], cwd=folder, env=ENVIRONMENT, input=feed, check=True, capture_output=True)
