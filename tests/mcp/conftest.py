from contextlib import ExitStack

import pytest

from tests.mcp.client import connected


@pytest.fixture
def connect():
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(connected(*arguments, **options))


@pytest.fixture
def project(repo):
    repo.write("src/tides.py", "HIGH = 1\n").commit()
    return repo
