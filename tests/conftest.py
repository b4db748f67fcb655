import os
import shutil

import pytest
from hypothesis import HealthCheck, Phase, settings

from tests.support import EXAMPLE, Folder, Repo

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.explicit, Phase.generate],
)
settings.load_profile("seeded")

if os.environ.get("CI"):
    os.environ["RALLY_TESTS_IN_CI"] = "1"

_HOST_VARIABLES = (
    "CI",
    "GIT",
    "RALLY_",
    "NO_COLOR",
    "CLAUDE",
    "CODEX",
    "CURSOR",
    "COPILOT",
    "GEMINI",
    "OPENCODE",
    "AGENT_RALLY",
    "BUILD_LOOP",
)


@pytest.fixture(autouse=True)
def _scratch_environment(monkeypatch, tmp_path_factory):
    """No test sees the machine's home folder, git settings, CI or agent host."""
    for name in list(os.environ):
        if name.startswith(_HOST_VARIABLES) and name != "RALLY_TESTS_IN_CI":
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("TMPDIR", str(tmp_path_factory.mktemp("tmp")))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("NO_MKDOCS_2_WARNING", "1")
    for who in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{who}_NAME", "dev")
        monkeypatch.setenv(f"GIT_{who}_EMAIL", "dev@example.com")


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "project")


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo").init()


@pytest.fixture
def ferry(tmp_path):
    """The example project, committed on main and tagged `start`."""
    shutil.copytree(EXAMPLE, tmp_path / "ferry", ignore=shutil.ignore_patterns("channel", "cache", "__pycache__"))
    repo = Repo(tmp_path / "ferry").init()
    repo.commit()
    repo.git("tag", "start")
    return repo
