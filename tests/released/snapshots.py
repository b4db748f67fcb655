"""Where results are kept: the release's in `snapshots/`, and each that has changed on purpose in `corrections/`."""

import hashlib
import re
import tempfile
from pathlib import Path

from tests.released.compare import differences
from tests.released.sandbox import HERE, Sandbox, read_json
from tests.released.scenarios import SCENARIOS


def play(scenario, program):
    with tempfile.TemporaryDirectory() as folder:
        box = Sandbox(program, Path(folder))
        SCENARIOS[scenario](box)
        return box.results


def snapshot_file(scenario):
    return HERE / "snapshots" / f"{scenario}.json"


def correction_file(scenario, step):
    """One file for each, so that branches do not conflict."""
    words = "-".join(re.findall(r"[a-z0-9]+", step.lower()))[:40]
    return HERE / "corrections" / f"{scenario}.{words}.{hashlib.sha256(step.encode()).hexdigest()[:6]}.json"


def corrections():
    return [read_json(file) for file in sorted(HERE.glob("corrections/*.json"))]


def released_results(scenario):
    file = snapshot_file(scenario)
    return read_json(file) if file.exists() else {}


def expected_results(scenario):
    corrected = {one["step"]: one["result"] for one in corrections() if one["scenario"] == scenario}
    return released_results(scenario) | corrected


def shortfalls(expected, results):
    """For each step that does not give what is expected, how it differs."""
    found = {step: ["The step is no longer run."] for step in expected if step not in results}
    for step, result in results.items():
        if step not in expected:
            found[step] = ["Nothing is recorded for this step."]
        elif lines := list(differences(expected[step], result, expected[step]["match"])):
            found[step] = lines
    return found
