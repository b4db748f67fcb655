"""Fuzzes one reader with atheris: `python -m tests.fuzz NAME [SECONDS]`. Faults are kept in build/fuzz/."""

import random
import sys
import time
import traceback
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["rally_lint"]):
    from tests.fuzz.targets import TARGETS

SLOW_SECONDS = 2
STRETCHED_BYTES = 30_000
NAME, SECONDS = sys.argv[1], sys.argv[2] if len(sys.argv) > 2 else "600"
FOLDER = Path("build", "fuzz", NAME)
READER, SEEDS = TARGETS[NAME]


def stretched(data):
    """Now and then a short run is repeated, since quadratic work does not show in a small input."""
    chance = random.Random(data)
    if len(data) < 2 or chance.random() > 0.03:
        return data
    start = chance.randrange(1, len(data))
    run = data[start : start + chance.choice((1, 1, 2, 3, 5, 8, 20, 60))]
    return data[:start] + run * (STRETCHED_BYTES // len(run)) + data[start:]


def keep(fault, data):
    """The shortest input for each fault. The run goes on, so that one fault does not hide the next."""
    file = FOLDER / fault
    if not file.exists() or len(data) < file.stat().st_size:
        file.write_bytes(data)
        print(f"FAULT {file}", flush=True)


def attempt(data):
    data, started = stretched(data), time.process_time()
    try:
        READER(data)
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        keep(f"{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}", data)
    if (took := time.process_time() - started) > SLOW_SECONDS:
        keep(f"slow-{took:.1f}", data)


(FOLDER / "corpus").mkdir(parents=True, exist_ok=True)
for number, seed in enumerate(SEEDS):
    (FOLDER / "corpus" / f"seed-{number}").write_bytes(seed)
options = [f"-max_total_time={SECONDS}", "-max_len=3000", "-timeout=120", f"-artifact_prefix={FOLDER}/"]
atheris.Setup([sys.argv[0], str(FOLDER / "corpus"), *options, "-print_final_stats=1"], attempt)
atheris.Fuzz()
