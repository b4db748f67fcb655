"""Real processes racing, dying and running out of room."""

import fcntl
import json
import os
import resource
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from tests.coord.support import CHANNEL, Agent, records
from tests.support import PROGRAM, need

OPEN_CHANNEL = """
import os, signal, sys
from pathlib import Path
from rally_lint.ops.channel import identify, open_channel
channel = open_channel(Path.cwd())
agent = identify(Path.cwd(), channel, sys.argv[1])
"""
POST_50 = OPEN_CHANNEL + "for n in range(50): channel.post(agent, 'phase', {'from': sys.argv[1], 'number': n})"
# Dies just before or after its nth call into the system.
POST_AND_DIE = (
    OPEN_CHANNEL
    + """
left = int(sys.argv[1])
def step(frame, event, function):
    global left
    if event.startswith("c_") and function.__name__ in ("write", "flock", "replace", "close", "__exit__"):
        left -= 1
        if left < 0:
            os.kill(os.getpid(), signal.SIGKILL)
sys.setprofile(step)
print(channel.post(agent, "phase", {}), flush=True)
"""
)


def race(action):
    with ThreadPoolExecutor(20) as pool:
        return list(pool.map(action, range(20)))


def test_twenty_writers_lose_nothing_and_repeat_no_revision(repo):
    race(lambda number: subprocess.run([sys.executable, "-c", POST_50, str(number)], cwd=repo.root, check=True))
    posted = records(repo)
    assert [one["revision"] for one in posted] == list(range(1, 1001))
    assert len({(one["payload"]["from"], one["payload"]["number"]) for one in posted}) == 1000
    assert repo.read(f"{CHANNEL}/revision") == "1000"


def test_one_claim_wins(repo):
    assert Counter(race(lambda number: Agent(repo, f"t{number}").run("lead", "claim").returncode)) == {0: 1, 1: 19}


def test_one_init_wins_and_none_sees_half_a_file(repo):
    def init(number):
        result = Agent(repo, f"t{number}")("init", "tides", "Cancel sailings")
        assert repo.read(result["coord_file"]).endswith("## Verifier feedback log\n")
        return result["action"]

    assert Counter(race(init)) == {"bootstrapped": 1, "joined-existing-coord": 19}


def test_kill_9_at_every_point_of_a_write(repo, codex):
    acknowledged = []
    for point in count():
        done = subprocess.run(
            [sys.executable, "-c", POST_AND_DIE, str(point)], cwd=repo.root, capture_output=True, text=True
        )
        assert done.returncode in (0, -9), done.stderr
        acknowledged += map(int, done.stdout.split())
        if done.returncode == 0:
            break
    acknowledged.append(codex("announce")["channel_revision"])
    revisions = [one["revision"] for one in records(repo)]
    assert point > 10
    assert len(set(revisions)) == len(revisions) > len(acknowledged)
    assert set(acknowledged) <= set(revisions)
    assert (codex.state, repo.rules(CHANNEL)) == ("clear", [])


def test_a_post_waits_for_build_loops_lock(repo, codex):
    codex("announce")
    with open(repo.root / CHANNEL / "revision.lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        process = subprocess.Popen([PROGRAM, "coord", "announce", "--json"], cwd=repo.root, stdout=subprocess.PIPE)
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(1.5)
        repo.write(f"{CHANNEL}/revision", "41")
    assert json.loads(process.communicate(timeout=60)[0])["channel_revision"] == 42


@pytest.mark.parametrize("room", [0, 20])
def test_a_full_disk_is_an_error_and_leaves_the_log_whole(repo, codex, room):
    codex("announce", "a" * 2000)
    before = repo.read(f"{CHANNEL}/changes.jsonl")
    limit = len(before) + room if room else 0
    done = codex.run("escalate", "Feet?", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    assert (done.returncode, done.stdout, repo.read(f"{CHANNEL}/changes.jsonl")) == (2, "", before)
    assert "could not be written" in done.stderr


def test_a_read_only_channel_is_named_and_no_second_one_starts(repo, codex):
    codex("announce")
    subprocess.run(["chmod", "-R", "a-w", repo.root / CHANNEL], check=True)
    # Root writes anywhere unless it gives up that capability.
    prefix = [need("setpriv"), "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
    for command in (["escalate", "Feet?"], ["lead", "claim"], ["init", "tides", "Cancel"], ["send", "a", "Hello"]):
        done = subprocess.run([*prefix, PROGRAM, "coord", *command], cwd=repo.root, capture_output=True, text=True)
        assert (done.returncode, done.stdout, f"Allow writing to {repo.root / CHANNEL}" in done.stderr) == (2, "", True)
    assert (os.listdir(os.environ["HOME"]), os.listdir(repo.root / ".build-loop")) == ([], ["channel"])
