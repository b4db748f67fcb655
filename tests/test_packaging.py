"""Installs the package as users do, and uses it far from the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from tests.support import CHECKOUT, THREAD, Repo

_NOT_SOURCE = shutil.ignore_patterns(
    ".git", ".venv*", ".*cache", ".hypothesis", "__pycache__", "node_modules", "build", "dist"
)


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def package_by(route, tmp_path):
    """A wheel's path or a git URL, made from a copy of the checkout in `clone`."""
    shutil.copytree(CHECKOUT, tmp_path / "clone", ignore=_NOT_SOURCE)
    clone = Repo(tmp_path / "clone").init()
    clone.commit()
    # An older pip wants a host in the address of a package with extras.
    package = f"git+{clone.root.as_uri().replace('///', '//localhost/')}"
    if route != "git URL":
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path / "dist", clone.root)
        (package,) = (tmp_path / "dist").glob("*.whl")
    return package


@pytest.mark.parametrize("route", ["wheel from the sdist", "git URL"])
def test_an_installed_copy_lints_and_publishes(route, tmp_path, ferry):
    package = package_by(route, tmp_path)
    target = tmp_path / "installed"
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "--no-build-isolation",
        "--target",
        target,
        package,
    )
    shutil.rmtree(tmp_path / "clone")
    # With -S no .pth file is read, so the checkout's editable install is out of sight.
    python = [sys.executable, "-S", "-m"]
    options = {
        "cwd": ferry.root,
        "env": os.environ | {"PYTHONPATH": f"{target}{os.pathsep}{sysconfig.get_path('purelib')}"},
    }
    assert "no problems" in run(*python, "rally_lint", "--strict", **options)
    assert "{{FROM}}" in run(*python, "rally_lint", "explain", "handoff", **options)
    run(*python, "mkdocs", "build", "--strict", "-d", tmp_path / "site", **options)
    assert "rally-banner" in (tmp_path / "site/rally/index.html").read_text("utf-8")
    assert (tmp_path / "site/rally/assets/rally.js").exists()
    assert (tmp_path / "site/rally/protocol/review-cycle/index.html").exists()
    ferry.write(THREAD, "## Handoff: a\n")
    assert subprocess.run([*python, "rally_lint"], capture_output=True, check=False, **options).returncode == 1
