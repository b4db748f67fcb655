"""Runs the benchmarks that are named, or all, on two cores."""

import compileall
import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

BENCHMARKS = (
    *("peers", "scale", "branch", "status", "server", "next", "hook"),
    *("keystrokes", "gate", "audit", "history", "site"),
)

if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
    sys.exit(f"There is no benchmark {min(unknown)}. Choose from {', '.join(BENCHMARKS)}.")
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
# pip compiles what it installs, and an editable install may never be compiled.
compileall.compile_dir(Path(__file__).parents[2] / "rally_lint", quiet=1)
for name in sys.argv[1:] or BENCHMARKS:
    with tempfile.TemporaryDirectory() as folder:
        import_module(f"tests.bench.{name}").run(Path(folder))
