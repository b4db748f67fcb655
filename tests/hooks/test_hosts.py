import pytest

from rally_lint.hosts.catalog import all_hosts, host_in
from rally_lint.hosts.names import agent_key
from tests.support import HANDOFF, THREAD


def test_all_names_of_a_host_are_one_agent_and_no_other_hosts():
    groups = [["claude", "Claude Code", "claude_code", "CLAUDE-CODE"], ["codex", "Codex CLI"], ["Cursor"], ["Claudia"]]
    keys = [{agent_key(name) for name in group} for group in groups]
    assert [len(one) for one in keys] == [1, 1, 1, 1]
    assert len(set.union(*keys)) == len(groups)
    for host in all_hosts():
        assert {agent_key(name) for name in host.names} == {agent_key(host.tool)}


@pytest.mark.parametrize(
    ("variables", "tool"),
    [
        (["CLAUDE_CODE_SESSION_ID"], "claude_code"),
        (["CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID"], "codex"),
        (["CLAUDE_CODE_SESSION_ID", "CODEX_SANDBOX"], "claude_code"),
        (["CURSOR_AGENT"], "cursor"),
    ],
)
def test_the_environment_tells_the_host(variables, tool):
    assert host_in(dict.fromkeys(variables, "1")).tool == tool


@pytest.mark.parametrize(("reviewer", "is_own"), [("Codex CLI", True), ("claude", False)])
def test_a_host_cannot_approve_its_own_work_under_another_name(repo, reviewer, is_own):
    repo.write(THREAD, f"{HANDOFF}\n## Review: Tides\n\n**Reviewer:** {reviewer}\n**Status:** Approved\n")
    assert ("self-review" in repo.rules()) == is_own
