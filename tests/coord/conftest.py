import pytest

from tests.coord.support import Agent


@pytest.fixture
def codex(repo):
    repo.commit()
    return Agent(repo, "codex")


@pytest.fixture
def claude(repo):
    return Agent(repo, "claude_code")
