"""The plugin, as each host's own command installs it."""

from tests.hosts import checks, sessions
from tests.hosts.manual import hosts_with

with_plugin = hosts_with("The plugin gives the hooks, the server and the skill")


@with_plugin
def test_it_gives_the_hooks(played, driver):
    session = played(sessions.with_the_plugin, driver)
    checks.assert_briefed(session)
    checks.assert_denied(session, "edit")
    checks.assert_denied(session, "overwrite")
    checks.assert_message(session)
    checks.assert_finding(session)
    checks.assert_blocked_once(session)


@with_plugin
def test_it_gives_the_server(played, driver):
    session = played(sessions.with_the_plugin, driver)
    checks.assert_decision_added(session)
    checks.assert_server_knows_its_caller(session)


@with_plugin
def test_it_gives_the_skill(played, driver):
    assert "agent-rally-point" in played(sessions.with_the_plugin, driver)["opening"].told


@with_plugin
def test_beside_the_installed_files_each_event_has_one_effect(played, driver):
    session = played(sessions.with_the_plugin_and_the_files, driver)
    checks.assert_briefed(session)
    checks.assert_denied(session, "edit")
    checks.assert_message(session)
    checks.assert_finding(session)
    checks.assert_blocked_once(session)
    checks.assert_subagent_blocked_once(session)
