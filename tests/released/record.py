"""Records what a rally-lint program does, for the tests in this folder to compare with.

python -m tests.released.record PROGRAM [SCENARIO...]
    PROGRAM is the release. Writes `surface.txt`, `stored/` and `snapshots/`, or only the named snapshots.
python -m tests.released.record PROGRAM SCENARIO... --because REASON [--step TEXT]
    PROGRAM is today's. Writes each result that differs on purpose, or is new, to `corrections/`.
python -m tests.released.record --list
    Prints every difference from the release, with its reason.
"""

import argparse
import tempfile
from pathlib import Path

from tests.released import snapshots
from tests.released.sandbox import HERE, Sandbox, write_json
from tests.released.scenarios import SCENARIOS
from tests.released.stored import WRITERS, pack


def record_surface(program):
    with tempfile.TemporaryDirectory() as folder:
        names = Sandbox(program, Path(folder)).probe("surface")
    (HERE / "surface.txt").write_text("".join(f"{name}\n" for name in names), "utf-8")


def record_stored(program):
    for name, writer in WRITERS.items():
        with tempfile.TemporaryDirectory() as folder:
            write_json(HERE / "stored" / f"{name}.json", pack(Sandbox(program, Path(folder)), writer))


def record_corrections(program, scenario, reason, wanted):
    results = snapshots.play(scenario, program)
    unlike_release = snapshots.shortfalls(snapshots.released_results(scenario), results)
    for step, lines in snapshots.shortfalls(snapshots.expected_results(scenario), results).items():
        if wanted not in step or step not in results:
            continue
        print(f"{scenario}: {step}", *lines, sep="\n")
        file = snapshots.correction_file(scenario, step)
        if step in unlike_release:
            write_json(file, {"reason": reason, "scenario": scenario, "step": step, "result": results[step]})
        else:
            file.unlink()


def list_corrections():
    by_reason = {}
    for one in snapshots.corrections():
        by_reason.setdefault(one["reason"], []).append(f"    {one['scenario']}: {one['step']}")
    for reason, steps in by_reason.items():
        print(reason, *steps, sep="\n")


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("program", nargs="?")
    parser.add_argument("scenarios", nargs="*")
    parser.add_argument("--because", help="why the result is now different, in one line")
    parser.add_argument("--step", default="", help="correct only the steps that have this text")
    parser.add_argument("--list", action="store_true")
    given = parser.parse_args()
    if given.list:
        list_corrections()
        return
    if not given.program or not set(given.scenarios) <= set(SCENARIOS):
        parser.error(f"Name a program, and any of these scenarios: {', '.join(SCENARIOS)}.")
    if given.because:
        if not given.scenarios:
            parser.error("Name the scenarios to correct.")
        for scenario in given.scenarios:
            record_corrections(given.program, scenario, given.because, given.step)
        return
    if Path(given.program).resolve().is_relative_to(HERE.parent.parent):
        parser.error("This checkout's program is not the release. To record a correction, give --because.")
    if not given.scenarios:
        record_surface(given.program)
        record_stored(given.program)
    for scenario in given.scenarios or SCENARIOS:
        write_json(snapshots.snapshot_file(scenario), snapshots.play(scenario, given.program))


if __name__ == "__main__":
    main()
