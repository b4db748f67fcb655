"""The MCP server in each real host."""

from tests.hosts import sessions
from tests.hosts.checks import assert_decision_added, assert_server_knows_its_caller
from tests.hosts.manual import hosts_with
from tests.support import MEMORY


@hosts_with("The MCP server works")
def test_a_call_writes_the_memory(played, driver):
    assert_decision_added(played(sessions.at_the_root, driver))


@hosts_with("The MCP server works")
def test_the_server_and_the_hooks_know_the_caller_as_one_agent(played, driver):
    session = played(sessions.at_the_root, driver)
    assert_server_knows_its_caller(session)
    assert session.owners["src/ticket_single.py"] == [driver.tool]
    assert "is owned by" not in session["path claimed through MCP"].told
    assert session.checkout.read("src/ticket_single.py") == "LEGS = 1\n"


@hosts_with("The MCP server works")
def test_in_a_worktree_it_writes_the_files_there_and_the_channel_of_all(played, driver):
    session = played(sessions.in_a_worktree, driver)
    assert_decision_added(session)
    assert session.machine.project.read(MEMORY) == session.first_memory
    assert sessions.REPLY in session.machine.as_peer("inbox", "--all")


@hosts_with("The MCP server works from a subfolder")
def test_from_a_subfolder_it_finds_the_project(played, driver):
    assert_decision_added(played(sessions.in_a_subfolder, driver))


@hosts_with("The MCP server works from a subfolder", "No")
def test_a_host_that_finds_no_server_from_a_subfolder(played, driver):
    session = played(sessions.in_a_subfolder, driver)
    assert session["memory_add"].memory == session.first_memory
