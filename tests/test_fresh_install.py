"""Installs into an empty environment with only the declared dependencies, so it needs the package index."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.support import CHECKOUT, Repo
from tests.test_packaging import package_by, run

# Read now, because pip's settings and cache are in the real home folder, which no test sees.
FOR_PIP = dict(os.environ)


@pytest.mark.parametrize("route", ["wheel from the sdist", "git URL"])
def test_a_fresh_install_audits_lists_serves_and_publishes(route, tmp_path):
    package = package_by(route, tmp_path)
    address = package.as_uri() if isinstance(package, Path) else package
    programs = tmp_path / "venv/bin"
    run(sys.executable, "-m", "venv", programs.parent)
    run(programs / "pip", "install", "--quiet", "--no-compile", f"rally-lint[site,mcp] @ {address}", env=FOR_PIP)
    shutil.rmtree(tmp_path / "clone")

    run(sys.executable, CHECKOUT / "examples/drifted.py", tmp_path / "project")
    project = Repo(tmp_path / "project")
    environment = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": ""}

    def installed(program, *arguments):
        return run(programs / program, *arguments, cwd=project.root, env=environment)

    assert installed("python", "-c", "import rally_lint; print(rally_lint.__file__)").startswith(str(programs.parent))
    assert "was renamed to src/harbour/tides.js" in installed("rally-lint", "audit")

    project.git("switch", "-qc", "fares")
    project.write("src/fares.js", "export const adult = 4;\n")
    installed("rally-lint", "new", "handoff", "Winter fares", "--from", "Codex", "--to", "claude_code")
    assert '"Winter fares" from Codex' in installed("rally-lint", "next", "--as", "claude_code")

    waiting = json.loads(installed("python", CHECKOUT / "examples/call_tool.py", "claude", "next"))
    assert [item["call"]["tool"] for item in waiting["items"]] == ["review"]

    installed("rally-lint", "site", "build", "--output", tmp_path / "site")
    assert "Winter fares" in (tmp_path / "site/index.html").read_text("utf-8")
    assert (tmp_path / "site/protocol/review-cycle/index.html").exists()
