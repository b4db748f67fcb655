"""Runs the benchmarks that are named, or all."""

import compileall
import sys
import tempfile
from importlib import import_module
from pathlib import Path

BENCHMARKS = ("audit", "status", "site", "keystrokes", "hook")

# pip compiles what it installs, and an editable install may never be compiled.
compileall.compile_dir(Path(__file__).parents[2] / "rally_lint", quiet=1)
for name in sys.argv[1:] or BENCHMARKS:
    with tempfile.TemporaryDirectory() as folder:
        import_module(f"tests.bench.{name}").run(Path(folder))
