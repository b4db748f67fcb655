"""Runs the benchmarks that are named, or all."""

import sys
import tempfile
from importlib import import_module
from pathlib import Path

BENCHMARKS = ("audit", "status", "site", "keystrokes", "hook")

for name in sys.argv[1:] or BENCHMARKS:
    with tempfile.TemporaryDirectory() as folder:
        import_module(f"tests.bench.{name}").run(Path(folder))
