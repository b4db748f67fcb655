"""Installs the hosts of package.json, which take 1.4 GB, in a cache outside the checkout."""

import hashlib
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.hosts.isolation import SYSTEM_PATH, run_isolated

_MANIFEST = Path(__file__).with_name("package.json")
VERSIONS = json.loads(_MANIFEST.read_bytes())["dependencies"]

_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rally-lint-ci"
# Other versions get another folder, so the tests never run what an older checkout installed.
FOLDER = _CACHE / f"hosts-{hashlib.sha256(repr(sorted(VERSIONS.items())).encode()).hexdigest()[:8]}"
PROGRAMS = FOLDER / "node_modules" / ".bin"
_FINISHED = FOLDER / "finished"


def are_installed():
    return _FINISHED.exists()


def install():
    npm, node = shutil.which("npm"), shutil.which("node")
    if not npm or not node:
        raise SystemExit("Install Node 20 or later, with npm.")
    FOLDER.mkdir(parents=True, exist_ok=True)
    shutil.copy(_MANIFEST, FOLDER)
    quietly = ["--no-package-lock", "--no-audit", "--no-fund"]
    subprocess.run([npm, "install", "--prefix", FOLDER, "--ignore-scripts", *quietly], check=True)
    # These two need their install scripts, and one of those starts the host.
    with tempfile.TemporaryDirectory() as home:
        run_isolated(
            [npm, "rebuild", "--offline", "@anthropic-ai/claude-code", "opencode-ai"],
            cwd=FOLDER,
            environment={"HOME": home, "PATH": f"{Path(node).parent}:{SYSTEM_PATH}"},
            folders=[FOLDER, home, Path(node).parents[1]],
        )
    _FINISHED.touch()


if __name__ == "__main__" and not are_installed():
    install()
