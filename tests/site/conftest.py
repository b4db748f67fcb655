import runpy

import pytest

from tests.support import CHECKOUT, Repo


@pytest.fixture
def demo(tmp_path):
    runpy.run_path(str(CHECKOUT / "examples/demo.py"))["play"](tmp_path / "demo")
    return Repo(tmp_path / "demo")


@pytest.fixture
def project(repo):
    repo.write("tides.py", "height = 0\n").write(".ai/SYSTEM.md", "# System\n\nRound down.\n").commit()
    return repo
