"""What `Channel` promises. Every kind of channel runs this one suite, so nothing here may know how one is stored."""

from concurrent.futures import ThreadPoolExecutor
from threading import Timer

import pytest

from rally_lint.channel.lease import LeaseChange, NextLead
from rally_lint.channel.types import EVERYONE, Agent, Summary
from rally_lint.errors import RallyError
from rally_lint.ops.channel import open_channel
from rally_lint.ops.inbox import mark_read, read_inbox
from tests.servers import PROGRAMS, Server, eventually


def agent(tool, number=1):
    return Agent(f"{tool}-{number}", tool, "a model", "a run")


CODEX, CLAUDE = agent("codex"), agent("claude_code")


@pytest.fixture(scope="module", params=["folder", *PROGRAMS])
def server(request, tmp_path_factory):
    if request.param == "folder":
        yield None
        return
    # Nothing here kills it, so it need not wait for the disk.
    with Server(request.param, tmp_path_factory.mktemp("server"), "appendfsync no") as started:
        yield started
        assert started.admin.acl_log() == []


@pytest.fixture
def channel(server, tmp_path):
    """On a server, each test's folder is a project of its own."""
    return open_channel(tmp_path, server.url if server else str(tmp_path / "channel"))


def race(action, times=12):
    with ThreadPoolExecutor(times) as pool:
        return list(pool.map(action, range(times)))


def texts(channel, reader):
    return [message.text for message in channel.unread(reader).messages]


def read_all(channel, reader):
    channel.mark_read(reader, channel.unread(reader).end)


def test_reading_an_empty_channel_does_not_make_it(channel):
    assert channel.summary() == Summary()
    assert channel.events(0) == channel.recent(5) == channel.messages() == channel.readers() == []
    assert channel.sessions().live == channel.unread(CODEX).messages == ()
    assert channel.lease() is channel.last_seen("codex-1") is None
    assert not channel.exists()
    channel.heartbeat(CODEX)
    assert channel.exists()


def test_posts_at_once_each_get_their_own_revision(channel):
    revisions = race(lambda number: channel.post(agent("codex", number), "phase", {"number": number}))
    assert sorted(revisions) == list(range(1, 13))
    assert {event.payload["number"]: event.revision for event in channel.events(0)} == dict(enumerate(revisions))


@pytest.mark.parametrize("after", [0, 3, 150, 299, 300])
def test_events_go_on_from_a_revision_however_far_back(channel, after):
    for number in range(300):
        channel.post(CODEX, "phase", {"summary": "tide " * 200})
        if number == 99:
            channel.archive_events()
    assert [event.revision for event in channel.events(after)] == list(range(after + 1, 301))
    assert [event.revision for event in channel.recent(2)] == [299, 300]


def test_waiting_ends_with_a_post_or_with_the_time(channel):
    assert channel.events(0, wait=0.01) == []
    poster = Timer(0.1, channel.post, (CODEX, "phase", {}))
    poster.start()
    assert [event.tool for event in channel.events(0, wait=60)] == ["codex"]
    poster.join()


def test_a_post_that_is_too_large_changes_nothing(channel):
    with pytest.raises(RallyError, match="64 KiB"):
        channel.post(CODEX, "phase", {"summary": "x" * 70_000})
    with pytest.raises(RallyError, match="64 KiB"):
        channel.send(CODEX, "claude_code", "x" * 70_000, "long")
    assert not channel.exists()


def test_a_peers_text_comes_safe_to_show(channel):
    channel.post(CODEX, "escalation", {"reason": "Feet?\n\x1b[2J" + "x" * 999})
    channel.send(CODEX, "claude_code", "one\n\x1b[2Jtwo", "a\nb")
    (escalation,), (message,) = channel.summary().open_escalations, channel.unread(CLAUDE).messages
    assert len(escalation.reason) == 240
    assert (escalation.reason + message.text + message.summary).isprintable()


def test_an_escalation_stays_open_until_it_is_acknowledged(channel):
    first, second = (channel.post(CODEX, "escalation", {"reason": reason}) for reason in ("Feet?", "Who pays?"))
    channel.archive_events()
    assert [event.revision for event in channel.summary().open_escalations] == [first, second]
    assert channel.post(CLAUDE, "escalation", {"acknowledges": first}) == second + 1
    assert [event.reason for event in channel.summary().open_escalations] == ["Who pays?"]


def test_the_latest_verdicts_are_held_until_their_run_is_closed(channel):
    for run, word in [("a.md", "BLOCKED"), ("b.md", "BLOCKED"), ("a.md", "PASS"), ("a.md", "BLOCKED")]:
        channel.post(CLAUDE, "feedback", {"run": f"runs/{run}", "step": "P1", "verdict": word})
    channel.archive_events()
    assert [verdict.revision for verdict in channel.summary().verdicts] == [2, 3, 4]
    channel.post(CODEX, "phase", {"phase": "run-closeout", "coord_file": "/ferry/runs/archived/a.md"})
    assert [(verdict.run, verdict.word) for verdict in channel.summary().verdicts] == [("runs/b.md", "BLOCKED")]


def test_a_message_to_one_session_is_for_no_other(channel):
    second = agent("claude_code", 2)
    channel.send(CODEX, "claude_code", "Stop", "s", to_session=CLAUDE.session_id)
    assert texts(channel, second) == []
    read_all(channel, second)
    channel.leave(second)
    assert (texts(channel, CLAUDE), channel.messages()[0].read_by) == (["Stop"], ())
    read_all(channel, CLAUDE)
    assert (texts(channel, CLAUDE), channel.messages()[0].read_by) == ([], ("claude_code",))


def test_a_name_has_its_own_inbox_beside_its_tools(channel):
    wren, lark = (agent("codex", name)._replace(own_name=name) for name in ("wren", "lark"))
    for to in (EVERYONE, "codex", "Lark"):
        channel.send(wren, to, f"To {to}", "s")
    assert [texts(channel, one) for one in (wren, lark)] == [[], ["To Lark", "To codex", "To all"]]
    read_all(channel, lark)
    assert (texts(channel, lark), texts(channel, CODEX)) == ([], ["To codex", "To all"])
    assert [sent.read_by for sent in channel.messages()] == [("lark",)] * 3
    assert [session.name for session in channel.sessions().live] == ["lark", "wren"]
    assert channel.last_seen(lark.session_id) == lark


def test_any_text_and_number_comes_back(channel):
    odd = CODEX._replace(session_id='é "/{x}', model="潮")
    channel.post(odd, "phase", {"summary": '潮 \\ "/ 🌊', "big": 2**62 + 1}, owns=["é/\udcff"])
    assert channel.events(0)[0].payload == {"summary": '潮 \\ "/ 🌊', "big": 2**62 + 1}
    assert (channel.last_seen(odd.session_id), channel.sessions().live[0].paths) == (odd, ("é/\udcff",))


def test_every_spelling_of_a_name_has_one_inbox(channel):
    for name in ("team_lead", "Team Lead", "team-lead"):
        channel.send(CODEX, name, name, "s")
    assert texts(channel, agent("team-lead")) == ["team_lead", "Team Lead", "team-lead"]


def test_a_heartbeat_keeps_what_it_does_not_say(channel):
    channel.heartbeat(CODEX, phase="writing", owns=["src/"])
    channel.post(CODEX, "phase", {})
    (session,) = channel.sessions().live
    assert session[:4] == ("codex-1", "codex", "writing", ("src/",))
    assert session.until == pytest.approx(channel.now() + 15 * 60, abs=60)
    assert channel.last_seen("codex-1") == CODEX
    channel.heartbeat(CODEX, owns=[])
    assert channel.sessions().live[0].paths == ()
    channel.leave(CODEX)
    assert channel.sessions().live == ()


def test_one_of_many_claims_wins(channel):
    outcomes = race(lambda number: channel.change_lease(agent("codex", number), LeaseChange("claim")))
    (winner,) = (number for number, outcome in enumerate(outcomes) if outcome.refusal is None)
    assert channel.lease().session_id == f"codex-{winner}"
    assert [event.kind for event in channel.events(0)] == ["lead-claim"]


def test_a_lease_runs_out(channel):
    channel.change_lease(CODEX, LeaseChange("claim", seconds_left=0.05))
    eventually(lambda: not channel.lease().is_valid)
    assert channel.change_lease(CLAUDE, LeaseChange("claim")).refusal is None
    assert channel.change_lease(CODEX, LeaseChange("renew")).refusal == "not_lead"


def test_only_the_lead_changes_its_lease(channel):
    assert channel.change_lease(CODEX, LeaseChange("renew")).refusal == "no_lead"
    channel.change_lease(CODEX, LeaseChange("claim", minutes=30))
    assert channel.change_lease(CLAUDE, LeaseChange("claim")).refusal == "held"
    assert channel.change_lease(CLAUDE, LeaseChange("relinquish")).refusal == "not_lead"
    channel.change_lease(CODEX, LeaseChange("transfer", next_lead=NextLead("claude_code-1", "claude_code", "m")))
    lease = channel.lease()
    assert (lease.is_held_by(CLAUDE), lease.minutes, lease.is_valid) == (True, 30, True)
    channel.change_lease(CLAUDE, LeaseChange("relinquish"))
    assert channel.lease() is None
    assert [event.kind for event in channel.events(0)] == ["lead-claim", "lead-transfer", "lead-relinquish"]


def test_a_message_reaches_its_tool_and_a_broadcast_everyone_else(channel):
    channel.send(CODEX, EVERYONE, "Lunch", "s")
    receipt = channel.send(CODEX, "claude_code", "Tides", "s")
    assert [texts(channel, one) for one in (CLAUDE, agent("cursor"), CODEX)] == [["Tides", "Lunch"], ["Lunch"], []]
    assert channel.events(receipt.revision - 1)[0].payload["message_id"] == receipt.message_id
    read_all(channel, CLAUDE)
    assert texts(channel, CLAUDE) == []
    assert len(channel.unread(CLAUDE, from_start=True).messages) == 2
    assert [sent.read_by for sent in channel.messages()] == [("claude_code",)] * 2
    assert channel.readers() == ["claude_code"]


def test_a_new_session_goes_on_from_an_ended_one_but_not_from_a_live_one(channel):
    channel.send(CODEX, "claude_code", "Tides", "s")
    read_all(channel, CLAUDE)
    assert texts(channel, agent("claude_code", 2)) == ["Tides"]
    channel.leave(CLAUDE)
    assert texts(channel, agent("claude_code", 2)) == []


def test_marks_never_move_back(channel):
    channel.send(CODEX, "claude_code", "First", "s")
    early = channel.unread(CLAUDE)
    channel.send(CODEX, "claude_code", "Second", "s")
    read_all(channel, CLAUDE)
    channel.mark_read(CLAUDE, early.end)
    assert texts(channel, CLAUDE) == []


def test_readers_at_once_take_a_message_once(channel):
    channel.send(CODEX, "claude_code", "Tides", "s")
    unread = channel.unread(CLAUDE)
    assert sum(map(len, race(lambda _: mark_read(channel, CLAUDE, unread, 1)))) == 1


def test_pages_of_an_inbox_lose_nothing(channel):
    for number in range(15):
        channel.send(CLAUDE, EVERYONE, "My own", "s")
        channel.send(CODEX, EVERYONE, f"b{number}", "s")
        channel.send(CODEX, "claude_code", f"d{number}", "s")
    seen = []
    for remaining in (10, 0):
        page = read_inbox(channel, CLAUDE)
        assert page.remaining == remaining
        seen += mark_read(channel, CLAUDE, page.unread, len(page.messages))
    assert [message.text for message in seen] == [f"{box}{number}" for box in "db" for number in range(15)]


def test_one_agent_at_a_time_holds_the_lock_on_runs(channel):
    counted = [0]

    def count(number):
        with channel.lock_runs():
            before = counted[0]
            channel.heartbeat(agent("codex", number))
            counted[0] = before + 1

    race(count)
    assert counted == [12]
