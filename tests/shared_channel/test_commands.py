"""The tutorial, `move`, `watch` and `doctor`, and the other ways of reaching a server."""

import json
import os
import re
import subprocess
import time

import pytest

from rally_lint.channel.lease import LeaseChange
from rally_lint.channel.types import EVERYONE, Agent
from rally_lint.ops.channel import open_channel
from rally_lint.ops.move_channel import move_channel
from tests.coord.support import PACKET
from tests.hooks.hosts import ON_PATH
from tests.servers import HOST, MANUAL, PASSWORD, Server, eventually, free_port
from tests.shared_channel.conftest import on_both_servers
from tests.support import PROGRAM, need

WREN, LARK, TERN = (Agent(f"{name}-1", "codex", "m", "r", name) for name in ("wren", "lark", "tern"))


def texts(channel, reader):
    return [message.text for message in channel.unread(reader).messages]


@on_both_servers
def test_the_tutorial_plays(server, clone):
    machines = {name: clone(name) for name in ("laptop", "desktop")}
    blocks = "".join(re.findall(r"(?s)```console\n(.*?)```", MANUAL))
    steps = re.findall(r"(?m)^(\w+)\$ (.*)\n((?:(?!\w+\$ ).+\n)*)", blocks)
    assert {machine for machine, _, _ in steps} == set(machines)
    environment = os.environ | ON_PATH | {"HOST": HOST, "PORT": str(server.port), "PASSWORD": PASSWORD}
    for machine, command, shown in steps:
        folder = machines[machine].root
        done = subprocess.run(command, shell=True, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == int(command.partition("# exits with ")[2] or 0), (command, done.stdout, done.stderr)
        assert PASSWORD not in done.stdout + done.stderr
        for part in re.split(r"…|\n", shown):
            assert part.strip() in done.stdout, command
    assert not (machines["desktop"].root / ".build-loop").exists()
    assert server.admin.acl_log() == []


def test_a_verdict_blocks_a_clone_that_lacks_its_coord_file(wren, lark):
    wren.coord("init", "tides", "Heights")
    wren.coord("piece", "P1", "Lookup", "--owns", "src/", *PACKET)
    verdict = ("--evidence", "The tests ran", "--as", "tern")
    wren.coord("verdict", "P1", "BLOCKED", "--requested-action", "Use metres", *verdict)
    assert lark.coord("status")["status"] == "blocked"
    wren.coord("verdict", "P1", "PASS", *verdict)
    assert lark.coord("status")["status"] == "clear"
    wren.coord("lead", "claim")
    wren.coord("close")
    assert lark.channel.summary().verdicts == ()


def test_a_move_copies_what_is_open_once_and_leaves_the_folder(server, clone, lark):
    wren = clone("wren")
    folder = wren.channel
    folder.change_lease(WREN, LeaseChange("claim", minutes=30, seconds_left=300))
    settled = folder.post(WREN, "escalation", {"reason": "Settled"}, owns=["src/"])
    folder.post(LARK, "escalation", {"acknowledges": settled})
    folder.post(WREN, "escalation", {"reason": "Feet?"})
    folder.post(TERN, "feedback", {"run": "runs/a.md", "step": "P1", "verdict": "BLOCKED"})
    for to in ("lark", EVERYONE):
        folder.send(WREN, to, f"Old, to {to}", "s")
    folder.mark_read(LARK, folder.unread(LARK).end)
    folder.send(WREN, "lark", "New", "s")
    folder.send(WREN, "lark", "For one session", "s", to_session=LARK.session_id)
    before = wren.files()

    first, second = (move_channel(wren.root, WREN, server.url) for _ in range(2))
    assert (len(first.escalations), first.verdicts, first.messages) == (1, 1, 3)
    assert (second.escalations, second.verdicts, second.messages) == ((), 0, 0)
    assert wren.files() == before
    moved = lark.channel
    assert [(event.name, event.reason) for event in moved.summary().open_escalations] == [("wren", "Feet?")]
    (verdict,), (original,) = moved.summary().verdicts, folder.summary().verdicts
    assert verdict._replace(revision=0, ts=0) == original._replace(revision=0, ts=0, is_moved=True)
    assert abs(verdict.ts - original.ts) < 1e-5
    assert texts(moved, LARK) == ["New", "For one session"]
    assert texts(moved, LARK._replace(session_id="lark-2")) == ["New"]
    assert texts(moved, TERN) == ["Old, to all"]
    assert [session.paths for session in moved.sessions().live] == [("src/",)]
    lease = moved.lease()
    assert (lease.is_held_by(WREN), lease.minutes) == (True, 30)
    assert lease.until == pytest.approx(folder.lease().until, abs=30)

    assert wren.use(server.url).channel.location.others == ()
    folder.post(TERN, "escalation", {"reason": "From an agent that has no address"})
    assert wren.channel.location.others == (folder.location.address,)


def test_a_move_leaves_the_servers_lead_in_place(server, clone, lark):
    wren = clone("wren")
    wren.channel.change_lease(WREN, LeaseChange("claim"))
    lark.channel.change_lease(LARK, LeaseChange("claim"))
    assert "was not copied" in wren.coord("move", server.url)["not_checked"][0]
    assert lark.channel.lease().is_held_by(LARK)


def test_a_watch_blocks_on_the_stream_and_outlives_the_server(server, wren, lark):
    def calls(command):
        return server.admin.info("commandstats").get(f"cmdstat_{command}", {}).get("calls", 0)

    def watch(interval):
        command = [PROGRAM, "coord", "watch", "--jsonl", "--interval", interval]
        return subprocess.Popen(command, cwd=wren.root, stdout=subprocess.PIPE)

    def state(watcher):
        return json.loads(watcher.stdout.readline())["status"]

    lark.channel.heartbeat(LARK)
    with watch("86400") as patient, watch("0.05") as eager:
        try:
            assert state(patient) == state(eager) == "clear"
            scripts, blocks = calls("eval"), calls("xread")
            eventually(lambda: calls("xread") > blocks + 6)
            # At most the rereading that is due every ten seconds, and not five calls for each look.
            assert calls("eval") <= scripts + 5
            lark.channel.post(LARK, "escalation", {"reason": "Feet?"})
            assert state(patient) == state(eager) == "blocked"
            server.kill()
            assert state(eager) == "warn"
            server.start()
            eventually(lambda: state(eager) == "blocked")
        finally:
            patient.kill()
            eager.kill()


def test_next_waits_on_the_stream_and_says_when_it_cannot(server, wren, lark):
    lark.channel.heartbeat(LARK)
    with subprocess.Popen([PROGRAM, "next", "--wait", "--json"], cwd=wren.root, stdout=subprocess.PIPE) as waiting:
        try:
            eventually(lambda: server.admin.info("clients")["blocked_clients"], seconds=60)
            lark.channel.send(LARK, "wren", "Tides", "s")
            assert [item["kind"] for item in json.loads(waiting.communicate(timeout=60)[0])["items"]] == ["message"]
        finally:
            waiting.kill()
    server.kill()
    assert "cannot be reached" in " ".join(json.loads(wren.run("next", "--json").stdout)["not_checked"])


def test_the_doctor_names_settings_that_lose_records(server, wren):
    wren.write("rally-lint.toml", "[coord]\nshared = true\n").channel.heartbeat(WREN)
    assert re.search(r"ok +channel: redis://\S+, Redis \d", wren.run("doctor").stdout)
    for name, value in {"appendonly": "no", "maxmemory-policy": "allkeys-lru", "maxmemory": "1gb"}.items():
        server.admin.config_set(name, value)
    assert re.search(r"note +channel.*\n.*`appendonly` is off.*evict", wren.run("doctor").stdout)


def test_projects_are_kept_apart_by_name_or_by_remote(server, wren, lark):
    wren.git("remote", "set-url", "origin", f"https://dev:{PASSWORD}@example.com/Harbour/ferry.git")
    wren.coord("escalate", "Feet?")
    for remote, revision in (("git@example.com:harbour/ferry", 1), ("git@example.com:harbour/tug", 0)):
        lark.git("remote", "set-url", "origin", remote)
        assert lark.channel.summary().revision == revision
    for clone in (wren, lark):
        clone.write("pyproject.toml", '[tool.rally-lint.coord]\nname = "fleet"\n').channel.post(WREN, "phase", {})
    assert [event.kind for event in wren.channel.events(0)] == ["phase", "phase"]


def test_old_sessions_and_messages_do_not_pile_up(server, wren):
    channel = wren.channel
    channel.send(WREN, "lark", "First", "s")
    channel.mark_read(LARK, channel.unread(LARK).end)
    live, marks, inbox = (channel.script.key(name) for name in ("live", "marks:lark", "inbox:lark"))
    server.admin.zadd(live, {LARK.session_id: time.time() - 8 * 86400})
    server.admin.hset(marks, LARK.session_id, json.dumps({"named": 1, "direct": 0, "broadcast": 0, "at": 0}))
    successor = LARK._replace(session_id="lark-2")
    channel.mark_read(successor, channel.unread(successor).end)
    assert channel.last_seen(LARK.session_id) is None
    assert sorted(server.admin.hkeys(marks)) == [b"", b"lark-2"]

    with server.admin.pipeline() as many:
        for position in range(2, 11_000):
            many.xadd(inbox, {"at": 0, "record": '{"to": "lark"}'}, id=f"{position}-0")
        many.execute()
    channel.send(WREN, "lark", "Last", "s")
    assert server.admin.xlen(inbox) < 10_200
    unread = channel.unread(successor)
    assert (unread.damaged, unread.messages[-1].text) == (1, "Last")


def test_a_socket_and_tls(wren, tmp_path, tmp_path_factory):
    path, port, certificate = tmp_path_factory.mktemp("s") / "s", free_port(), tmp_path / "certificate"
    request = f"req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:{HOST} -keyout key"
    subprocess.run([need("openssl"), *request.split(), "-out", certificate], cwd=tmp_path, capture_output=True)
    tls = (f"tls-port {port}", f"tls-cert-file {certificate}", f"tls-key-file {tmp_path}/key", "tls-auth-clients no")
    with Server("redis-server", tmp_path / "other", f"unixsocket {path}", *tls):
        secure = f"rediss://rally:{PASSWORD}@{HOST}:{port}/3"
        urls = (f"unix://{path}?db=3&username=rally&password={PASSWORD}", f"{secure}?ssl_ca_certs={certificate}")
        assert [open_channel(wren.root, url).post(WREN, "phase", {}) for url in urls] == [1, 2]
        assert "CERTIFICATE_VERIFY_FAILED" in wren.coord("escalate", "Feet?", "--channel", secure, exits=2)


def test_any_node_of_a_cluster_serves(wren, tmp_path):
    def node(name, bus):
        return Server("redis-server", tmp_path / name, "cluster-enabled yes", f"cluster-port {bus}")

    bus = free_port()
    with node("full", bus) as full, node("empty", free_port()) as empty:
        full.admin.execute_command("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
        empty.admin.execute_command("CLUSTER", "MEET", HOST, full.port, bus)
        eventually(lambda: all(b":ok" in one.admin.execute_command("CLUSTER", "INFO") for one in (full, empty)))
        channel = wren.use(empty.url).channel
        channel.send(WREN, "lark", "Tides", "s")
        channel.mark_read(LARK, channel.unread(LARK).end)
        assert [sent.read_by for sent in channel.messages()] == [("lark",)]
        assert len(channel.events(0, wait=1)) == 1


def test_a_message_that_was_left_in_the_folder_is_not_passed_over(server, clone, lark):
    wren = clone("wren")
    wren.coord("send", "lark", "The tables came")
    lark.coord("announce")
    assert "`coord move` copies" in wren.use(server.url).coord("status")["problems"][0]
    wren.coord("move", server.url)
    assert (wren.coord("status")["status"], lark.coord("status")["direct_inbox_unread_count"]) == ("clear", 1)


def test_whoever_moves_an_empty_channel_makes_it_and_is_no_peer(server, clone, lark):
    clone("wren").coord("move", server.url)
    now = lark.coord("status")
    assert (now["status"], now["active_peers"]) == ("clear", [])


@pytest.mark.parametrize("is_well_formed", [True, False])
def test_the_commands_of_next_have_no_password_and_never_act_on_another_channel(server, clone, lark, is_well_formed):
    wren = clone("wren")
    wren.coord("escalate", "In the folder", "--as", "tern")
    wren.run("new", "question", "Which pier?", "--to", "wren", "--as", "tern")
    lark.coord("escalate", "On the server")
    address = server.url if is_well_formed else server.url.removeprefix("redis://")
    items = json.loads(wren.run("next", "--json", "--channel", address).stdout)["items"]
    assert [item["kind"] for item in items] == ["escalation", "question"][not is_well_formed :]
    subprocess.run(items[0]["command"], shell=True, cwd=wren.root, env=os.environ | ON_PATH, capture_output=True)
    assert wren.coord("status")["status"] == "blocked"
