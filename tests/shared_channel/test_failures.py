"""A server or a network that fails gives no second lead, no lost or doubled post, and no "clear"."""

import json
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from rally_lint.channel.lease import LeaseChange
from rally_lint.channel.types import Agent, ChannelUnavailable
from tests.coord.support import PACKET
from tests.servers import HOST, PASSWORD, Server, eventually
from tests.shared_channel.conftest import on_both_servers
from tests.support import PROGRAM, need

WREN, LARK = (Agent(f"{name}-1", "codex", "m", "r", name) for name in ("wren", "lark"))
CLAIM = LeaseChange("claim")


def kinds(clone):
    return [event.kind for event in clone.channel.events(0)]


def assert_warns(clone, words):
    status = clone.coord("status")
    assert status["status"] == "warn"
    assert words in " ".join(status["problems"])


@on_both_servers
def test_a_killed_server_comes_back_with_everything(server, wren, lark):
    wren.channel.change_lease(WREN, CLAIM)
    wren.channel.post(WREN, "escalation", {"reason": "Feet?"})
    wren.channel.send(WREN, "lark", "Tides", "s")
    server.kill()
    assert_warns(lark, "cannot be reached")
    assert "cannot be reached" in lark.coord("lead", "claim", exits=2)
    server.start()
    status = lark.coord("status")
    assert (status["status"], status["direct_inbox_unread_count"], "problems" in status) == ("blocked", 1, False)
    assert lark.channel.change_lease(LARK, CLAIM).refusal == "held"
    assert kinds(wren) == ["lead-claim", "escalation", "message"]


@on_both_servers
def test_posts_that_are_repeated_across_a_crash_each_appear_once(server, wren):
    def try_to_post(number):
        try:
            return wren.channel.post(WREN, "phase", {"number": number})
        except ChannelUnavailable:
            return None

    with ThreadPoolExecutor(4) as pool:
        posts = pool.map(lambda number: eventually(lambda: try_to_post(number)), range(120))
        eventually(lambda: wren.channel.summary().revision > 10)
        server.kill()
        server.start()
        answered = sorted(zip(posts, range(120), strict=True))
    assert [(event.revision, event.payload["number"]) for event in wren.channel.events(0)] == answered


def test_with_the_server_down_no_file_changes_and_nothing_passes_unsaid(server, wren, tmp_path):
    wren.coord("init", "tides", "Heights")
    wren.coord("piece", "P1", "Lookup", "--owns", "src/", *PACKET)
    server.kill()
    before = wren.files()
    for line in ("verdict P1 PASS --evidence Ran", "init other Scope", "close", "escalate Feet?", "send lark Hi"):
        assert "cannot be reached" in wren.coord(*line.split(), exits=2)
    assert wren.files() == before
    wren.coord("status", "--check", exits=2)
    assert wren.coord("where")["channel_dir"] == f"redis://{HOST}:{server.port}/0"
    assert any("escalations" in why and "cannot be reached" in why for why in wren.json("gate")["not_checked"])
    doctor = wren.run("doctor")
    assert (doctor.returncode, "cannot be reached" in doctor.stdout) == (1, True)
    assert wren.run("site", "build", "--output", str(tmp_path / "site")).returncode == 0
    assert "cannot be reached" in (tmp_path / "site/index.html").read_text("utf-8")


@on_both_servers
def test_an_emptied_server_is_noticed_and_gives_no_second_lead(server, clone, wren, lark):
    wren.channel.change_lease(WREN, CLAIM)
    lark.channel.summary()
    wren.channel.post(WREN, "escalation", {"reason": "Feet?"})
    server.admin.flushall()
    assert_warns(lark, "came back empty")
    assert lark.coord("lead", "claim", exits=1)["reason"] == "records_lost"
    # Even a clone that never saw the old records is now told, and the second witness adds no second report.
    assert clone("tern").use(server.url).coord("status")["status"] == "blocked"
    assert wren.channel.change_lease(WREN, LeaseChange("renew")).refusal == "no_lead"
    (report,) = wren.channel.summary().open_escalations
    assert "lost records" in report.reason
    lark.coord("ack", str(report.revision))
    assert lark.coord("lead", "claim")["claimed"]
    assert wren.coord("status")["status"] == "clear"


def test_the_user_can_accept_a_loss_at_once(server, wren):
    wren.channel.post(WREN, "escalation", {"reason": "Feet?"})
    server.admin.flushall()
    wren.coord("ack", "--damage", "--by", "user")
    assert wren.coord("status")["status"] == "clear"


def test_a_loss_is_noticed_after_others_have_used_its_revisions_again(server, clone, wren):
    wren.channel.change_lease(WREN, CLAIM)
    server.admin.flushall()
    tern = clone("tern").use(server.url)
    assert tern.coord("status")["status"] == "warn"
    tern.channel.change_lease(LARK, CLAIM)
    tern.channel.post(LARK, "phase", {})
    assert wren.channel.summary().problems
    assert wren.channel.change_lease(WREN, LeaseChange("renew")).refusal == "no_lead"
    assert tern.channel.lease() is None


@on_both_servers
def test_a_server_that_goes_back_in_time_does_not_bring_back_an_old_lead(server, wren, lark, tmp_path):
    wren.channel.change_lease(WREN, CLAIM)
    shutil.copytree(server.folder, tmp_path / "backup")
    wren.channel.change_lease(WREN, LeaseChange("relinquish"))
    lark.channel.change_lease(LARK, CLAIM)
    server.kill()
    shutil.copytree(tmp_path / "backup", server.folder, dirs_exist_ok=True)
    server.start()
    assert wren.channel.lease() is lark.channel.lease() is None
    assert wren.channel.change_lease(WREN, LeaseChange("renew")).refusal == "no_lead"
    assert [event.revision for event in lark.channel.summary().open_escalations] == [3]


@on_both_servers
def test_a_write_whose_reply_is_dropped_happens_once(proxy, wren):
    channel = wren.use(proxy.url).channel
    writes = {
        "post": lambda: channel.post(WREN, "escalation", {"reason": "Feet?"}) == 1,
        "send": lambda: channel.send(WREN, "lark", "Tides", "s").revision == 2,
        "change_lease": lambda: channel.change_lease(WREN, CLAIM).refusal is None,
        "mark_read": lambda: not any(channel.mark_read(LARK, channel.unread(LARK).end).values()),
    }
    for operation, gives_the_first_answer in writes.items():
        proxy.drop_replies(operation)
        assert gives_the_first_answer()
        assert proxy.drops_left == 0
    assert kinds(wren) == ["escalation", "message", "lead-claim"]
    assert len(channel.messages()) == 1


@pytest.mark.parametrize(("operation", "line"), [("post", "escalate Feet?"), ("send", "send lark Tides")])
def test_a_command_that_got_no_answer_can_be_run_again(proxy, wren, operation, line):
    proxy.drop_replies(operation, times=3)
    assert "may have arrived" in wren.use(proxy.url).coord(*line.split(), exits=2)
    wren.coord(*line.split())
    assert len(kinds(wren)) == 1
    # Once it has been answered, the same words are a new post.
    wren.coord(*line.split())
    assert len(kinds(wren)) == 2


def test_a_stalled_connection_is_waited_for_once(proxy, wren):
    proxy.is_stalled = True
    assert_warns(wren.use(proxy.url), "did not answer in time")
    assert proxy.connections == 1


@on_both_servers
def test_a_wrong_password(server, wren):
    wren.use(server.url.replace(PASSWORD, f"{PASSWORD}x"))
    assert_warns(wren, "refused the user name or password")
    assert wren.run("coord", "escalate", "Feet?").returncode == 2
    assert server.admin.keys() == []


def test_a_full_server_is_read_and_takes_no_part_of_a_write(server, wren):
    wren.channel.post(WREN, "escalation", {"reason": "Feet?"})
    server.admin.config_set("maxmemory", 1)
    with pytest.raises(ChannelUnavailable, match="maxmemory"):
        wren.channel.send(WREN, "lark", "Tides", "s")
    assert (len(wren.channel.summary().open_escalations), wren.channel.messages()) == (1, [])


def test_a_replica_is_not_believed(server, wren, tmp_path):
    with Server("redis-server", tmp_path / "replica", f"replicaof {HOST} {server.port}") as replica:
        assert_warns(wren.use(replica.url), "is a replica")


@pytest.mark.parametrize("skew", ["+3d", "-3d"])
def test_a_wrong_clock_neither_takes_nor_keeps_the_lead(server, wren, lark, skew):
    def skewed(*arguments):
        command = [need("faketime"), "-m", "--exclude-monotonic", "-f", skew, PROGRAM, "coord", *arguments, "--json"]
        return json.loads(subprocess.run(command, cwd=lark.root, capture_output=True, timeout=60, check=False).stdout)

    wren.channel.change_lease(WREN, CLAIM)
    assert skewed("lead", "claim")["reason"] == "held"
    assert len(skewed("status")["active_peers"]) == 1
    wren.channel.change_lease(WREN, LeaseChange("relinquish"))
    assert skewed("lead", "claim")["claimed"]
    channel = wren.channel
    assert channel.lease().until == pytest.approx(time.time() + 15 * 60, abs=120)
    assert [one.until for one in channel.sessions().live] == pytest.approx([time.time() + 15 * 60] * 2, abs=120)
    assert channel.recent(1)[0].ts == pytest.approx(time.time(), abs=120)


@on_both_servers
def test_one_of_twenty_claims_from_two_clones_wins(wren, lark):
    def claim(number):
        return (wren, lark)[number % 2].run("coord", "lead", "claim", "--as", f"agent{number}", "--json")

    with ThreadPoolExecutor(20) as pool:
        claims = list(pool.map(claim, range(20)))
    assert sorted(done.returncode for done in claims) == [0] + [1] * 19
    leads = {json.loads(done.stdout)["lead"]["lead"]["session_id"] for done in claims}
    assert leads == {wren.channel.lease().session_id}
    assert kinds(lark) == ["lead-claim"]


def test_claims_that_all_saw_no_lead_give_one(proxy, wren, lark):
    channels = [one.use(proxy.url).channel for one in (wren, lark) for _ in range(10)]
    # Every reply is late, so all have read the lease before any writes it.
    proxy.delay = 0.3
    with ThreadPoolExecutor(20) as pool:
        outcomes = pool.map(lambda at: channels[at].change_lease(WREN._replace(session_id=str(at)), CLAIM), range(20))
        assert sorted(str(outcome.refusal) for outcome in outcomes) == ["None"] + ["held"] * 19
    assert sum(b'"operation":"change_lease"' in request for request in proxy.requests) > 1
