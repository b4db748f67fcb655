import pytest


@pytest.fixture
def project(repo):
    repo.write("tides.py", "height = 0\n").write(".ai/SYSTEM.md", "# System\n\nRound down.\n").commit()
    return repo


@pytest.fixture
def remote(project, tmp_path):
    """A bare copy of the project, which is its origin."""
    bare = tmp_path / "remote.git"
    project.git("clone", "-q", "--bare", ".", str(bare))
    project.git("remote", "add", "origin", bare.as_uri())
    project.git("fetch", "-q")
    return bare
