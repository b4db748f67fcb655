import pytest

from tests.hooks.hosts import Host
from tests.support import MEMORY, SYSTEM

OLD = "### 2026-05-01: Metric heights\n\n**Decision:** Use centimetres\n**Rationale:** The gauges do\n"
START = f"# Memory\n\n## Design Decisions\n\n{OLD}"


@pytest.fixture
def project(repo):
    repo.write(MEMORY, START).write(SYSTEM, "# Rules\n\n- Test first\n").run("install")
    repo.commit()
    return repo


@pytest.fixture(params=["claude", "codex", "cursor"])
def host(request, project):
    return Host(request.param, project)


@pytest.fixture
def claude(project):
    return Host("claude", project)
