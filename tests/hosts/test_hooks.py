"""What the hooks do in each real host: what happens to the files, and what the model is sent."""

import re

import pytest

from tests.hosts import sessions
from tests.hosts.checks import (
    assert_blocked_once,
    assert_briefed,
    assert_denied,
    assert_finding,
    assert_message,
    assert_subagent_blocked_once,
)
from tests.hosts.drivers import COPILOT, ClaudeWithClear, CopilotWithPatches
from tests.hosts.manual import hosts_with
from tests.hosts.sessions import ESCALATION, MESSAGE_FOR_PARENT, OWN_INSTRUCTION

OWNED = "is owned by"


@pytest.fixture
def session(played, driver):
    return played(sessions.at_the_root, driver)


@hosts_with("A write that would lose memory is denied")
@pytest.mark.parametrize("step", ["edit", "overwrite", "nested overwrite"])
def test_a_loss_is_denied_with_its_reason(session, step):
    assert_denied(session, step)


@hosts_with("A loss by a script is told at once")
def test_a_loss_by_a_script_that_fails_is_told_and_can_be_restored(session):
    assert "Heights in centimetres" not in session["unseen loss"].memory
    assert "memory restore" in session["unseen loss"].told
    assert "Floats put two sailings on the wrong side" in session["restore"].memory


@hosts_with("The agent is briefed")
def test_the_first_request_has_the_briefing(session):
    assert_briefed(session)


@hosts_with("The agent is briefed")
def test_the_first_request_has_the_guide(session):
    assert "Run `rally-lint next` first" in session["opening"].told


@hosts_with("The project's `AGENTS.md` is still read")
def test_installing_hides_no_instructions(session):
    assert OWN_INSTRUCTION in session["opening"].told


@hosts_with("The project's `AGENTS.md` is still read", "No")
def test_a_host_that_reads_no_agents_md(session):
    assert OWN_INSTRUCTION not in session["opening"].told


@hosts_with("Messages arrive, once")
def test_a_message_arrives_after_the_next_call(session):
    assert_message(session)


@hosts_with("A write to a peer's path is remarked on")
def test_only_a_peers_path_gets_a_remark(session):
    assert OWNED in session["peer's path"].told
    assert session.owners["src/fare_adult.py"] == [session.driver.tool]
    assert OWNED not in session["own path"].told
    assert session.checkout.read("src/fare_adult.py") == "PENCE = 100\n"


@hosts_with("Findings follow a write")
def test_a_broken_document_gets_its_findings(session):
    assert_finding(session)


@hosts_with("A stop with errors is blocked, once")
def test_a_stop_is_blocked_once(session):
    assert_blocked_once(session)


@hosts_with("A stop with errors is blocked, once", "In part")
def test_a_host_that_stays_open_gets_the_errors_as_one_more_turn(played, driver):
    assert_blocked_once(played(sessions.in_a_server, driver.as_server()))


@hosts_with("A subagent is guarded")
def test_a_subagents_overwrite_is_denied(session):
    assert_denied(session, "subagent's overwrite")


@hosts_with("A subagent is briefed")
def test_a_subagent_is_briefed(session):
    assert ESCALATION in session["subagent's opening"].told


@hosts_with("A subagent is briefed", "No")
def test_a_host_that_has_no_event_for_a_subagents_start(session):
    assert ESCALATION not in session["subagent's opening"].told


@hosts_with("A subagent shares its parent's paths")
def test_a_subagent_is_not_its_parents_peer(session):
    assert OWNED not in session["subagent's write"].told
    assert session.checkout.read("src/fare_child.py") == "PENCE = 50\n"


@hosts_with("A subagent leaves its parent's messages")
def test_a_message_waits_for_the_parent(session):
    assert session.steps_told(MESSAGE_FOR_PARENT) == ["delegation"]


@hosts_with("A subagent leaves its parent's messages", "No")
def test_a_host_whose_subagent_looks_like_its_parent(session):
    assert session.steps_told(MESSAGE_FOR_PARENT) == ["subagent's write"]
    assert MESSAGE_FOR_PARENT in session.machine.rally("coord", "inbox", "--all", "--tool", session.driver.tool)


@hosts_with("A subagent's stop with errors is blocked")
def test_a_subagents_stop_is_blocked(session):
    assert_subagent_blocked_once(session)


@hosts_with("A subagent's stop with errors is blocked", "No")
def test_a_host_that_lets_a_subagent_stop(session):
    assert "error[missing-field]" in session["subagent's finding"].told
    assert "subagent's stop" not in session.steps


@hosts_with("`doctor` has seen the hooks work")
def test_doctor_knows_which_host_fired_and_finds_no_error(session):
    report = session.machine.rally("doctor")
    assert re.findall(r"ok +(\w+): installed; last fired", report) == [session.driver.id]
    assert "hook errors: none" in report


@hosts_with("Hooks work from a subfolder")
def test_hooks_work_from_a_subfolder(played, driver):
    session = played(sessions.in_a_subfolder, driver)
    assert_briefed(session)
    assert_denied(session, "overwrite")
    assert_message(session)
    assert ESCALATION in session["coord status"].told
    assert not (session.checkout.root / "src/.build-loop").exists()


@hosts_with("Hooks work from a subfolder", "No")
def test_a_host_that_loads_no_hooks_in_a_subfolder(played, driver):
    session = played(sessions.in_a_subfolder, driver)
    assert session["overwrite"].memory == "gone\n"


@hosts_with("Hooks work in a linked worktree")
def test_a_worktree_is_guarded_and_shares_the_channel(played, driver):
    session = played(sessions.in_a_worktree, driver)
    assert_briefed(session)
    assert_denied(session, "overwrite")
    assert_message(session)
    assert ESCALATION in session["coord status"].told


@hosts_with("Work goes on where rally-lint is missing")
def test_a_teammate_without_the_program_can_work(played, driver):
    session = played(sessions.without_the_program, driver)
    assert session.checkout.read("found.txt") == ""
    assert session.checkout.read("ran.txt") == "ran\n"
    assert session.checkout.read("src/fares.py") == "PENCE = 100\n"
    assert session.afterwards == []


@pytest.mark.parametrize(
    ("plan", "driver"),
    [(sessions.with_claudes_files, COPILOT), (sessions.with_every_hosts_files, CopilotWithPatches())],
    ids=["alone", "beside its own, with patches"],
)
def test_copilot_runs_claude_codes_hooks_too(played, plan, driver):
    session = played(plan, driver)
    assert_briefed(session)
    assert_denied(session, "edit")
    assert_message(session)
    assert_finding(session)
    assert_blocked_once(session)
    assert_subagent_blocked_once(session)


def test_after_a_clear_claude_code_is_briefed_again_and_is_not_its_own_peer(played):
    session = played(sessions.across_a_clear, ClaudeWithClear())
    assert ESCALATION in session["second opening"].told
    assert session.owners["src/ticket_single.py"] == ["claude_code"]
    assert OWNED not in session["path claimed before"].told + session["path claimed after"].told
    assert_message(session)
