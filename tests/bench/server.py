"""The channel on a real Redis: `status`, many agents at once, the hook, and the server's memory."""

import json
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from rally_lint.channel.redis.script import Inboxes
from rally_lint.channel.types import Agent, ChannelUnavailable
from rally_lint.ops.channel import open_channel
from rally_lint.ops.hook_notes import FOLDER
from tests.bench.measuring import AGAINST, BARE_PYTHON, ENVIRONMENT, PROGRAM, Job, expect, git, medians, once, show
from tests.servers import Server, eventually
from tests.shared_channel.proxy import Proxy
from tests.support import MEMORY, Folder, example

SUMMARY = "tide " * 30


def agent(number):
    return Agent(f"session-{number:028}", "codex", "a model", "a run", f"agent{number}")


def project(folder, url):
    Folder(folder).write(MEMORY, example(MEMORY))
    git(folder, "init", "-qb", "main")
    git(folder, "config", "rally.channel", url)
    channel = open_channel(folder)
    channel.post(agent(0), "phase", {"summary": SUMMARY}, owns=["web/"])
    return channel


def fill(server, channel, count):
    """Copies the channel's one event on the server, which is quicker than posting each."""
    script = """
        local fields = redis.call('XRANGE', KEYS[1], '-', '+', 'COUNT', 1)[1][2]
        for revision = tonumber(ARGV[1]), tonumber(ARGV[2]) do
          local record = string.gsub(fields[4], '"revision":1', '"revision":' .. revision)
          redis.call('XADD', KEYS[1], revision .. '-0', 'at', fields[2], 'record', record)
        end"""
    for first in range(2, count, 5000):
        server.admin.eval(script, 1, channel.script.key("events"), first, min(first + 4999, count))


def mebibytes(server):
    return server.admin.info("memory")["used_memory"] / 2**20


def measure_status(server, folder):
    project(folder / "empty", server.url)
    before = mebibytes(server)
    fill(server, project(folder / "full", server.url), 100_000)
    print(f"100,000 events: {mebibytes(server) - before:.0f} MiB on the server")
    empty, full = (Job([PROGRAM, "coord", "status"], folder / name) for name in ("empty", "full"))
    expect(full, "revision 100000")
    show("coord status, 100,000 records", *medians(full, empty, rounds=7), "an empty channel", at_most=1.5)


def post_until_answered(channel, poster, payload):
    """On a busy machine an answer can be late. An agent is then told to repeat its command."""
    for _ in range(20):
        with suppress(ChannelUnavailable):
            return channel.post(poster, "phase", payload)
        time.sleep(2)
    sys.exit("A post was never answered.")


def measure_crowd(server, folder, agents=200, each=5):
    """Each agent is a thread with its own connection. The watcher is `coord watch`, with its usual interval."""
    channel = project(folder, server.url)
    heard = []
    command = [PROGRAM, "coord", "watch", "--jsonl"]
    with subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=subprocess.PIPE) as watcher:

        def listen():
            for line in watcher.stdout:
                heard.append((json.loads(line)["revision"], time.time()))

        def post(number):
            own = open_channel(folder)
            for turn in range(each):
                time.sleep(1)
                post_until_answered(own, agent(number), {"post": number * each + turn})

        watcher.stdout.readline()
        threading.Thread(target=listen, daemon=True).start()
        try:
            with ThreadPoolExecutor(agents) as pool:
                list(pool.map(post, range(agents)))
            eventually(lambda: heard and heard[-1][0] > agents * each, seconds=60)
        finally:
            watcher.kill()
    events = channel.events(1)
    if sorted(event.payload["post"] for event in events) != list(range(agents * each)):
        sys.exit("A post was lost or doubled.")
    delays = sorted(min(at for revision, at in heard if revision >= event.revision) - event.ts for event in events)
    print(f"{agents} agents, {len(events)} posts, each there once; a watcher hears of one in ", end="")
    print(
        f"{delays[len(delays) // 2]:.2f} s, at most {delays[-1]:.2f}; target 1 {'met' if delays[-1] <= 1 else 'MISSED'}"
    )


def measure_hook(server, folder):
    def last_asked(seconds):
        for pattern in ("server-*", "session-asked-*"):
            for note in (folder / FOLDER).glob(pattern):
                os.utime(note, (time.time() - seconds,) * 2)

    def job(event, seconds):
        given = {"file_path": str(folder / "src/a.py"), "content": "1"}
        feed = json.dumps({"hook_event_name": event, "session_id": "a", "tool_name": "Write", "tool_input": given})
        return Job([PROGRAM, "hook"], folder, feed.encode(), lambda: last_asked(seconds))

    proxy = Proxy(server)
    project(folder, proxy.url)
    once(job("PostToolUse", 60))
    before, after, python = medians(job("PreToolUse", 0), job("PostToolUse", 0), Job(BARE_PYTHON, folder), rounds=9)
    show("PreToolUse, between questions", before, python, "a bare Python start", at_most=4)
    show("PostToolUse, between questions", after, python, "a bare Python start", at_most=4)
    (asking,) = medians(job("PostToolUse", 60))
    show("PostToolUse, asking the server", asking, python, "a bare Python start")
    proxy.is_stalled = True
    (stalled,) = medians(job("PostToolUse", 60))
    show("PostToolUse, giving up on a silent server", stalled, asking, "asking one that answers")
    proxy.close()


def measure_memory(server, folder, sample=200):
    """Each agent has a name, three paths, and a message that it has read."""
    channel = project(folder, server.url)
    for number in range(sample):
        channel.heartbeat(agent(number), owns=[f"src/part{number}/**", f"tests/part{number}/**", f"docs/{number}.md"])
        channel.send(agent(0), agent(number).name, SUMMARY, "A summary of a few words")
        channel.mark_read(agent(number), {"named": 1, "direct": 0, "broadcast": 0})
    own = Inboxes.of(agent(1)).named
    parts = {"presence": ("sessions", "live"), "inboxes and marks": ("inboxes", "readers")}
    sizes = {name: sum(size_of(server, channel, key) for key in keys) / sample for name, keys in parts.items()}
    sizes["inboxes and marks"] += size_of(server, channel, f"inbox:{own}") + size_of(server, channel, f"marks:{own}")
    for name, size in sizes.items():
        print(f"{name}: {size:.0f} bytes for each agent, so {size * 10_000 / 2**20:.0f} MiB for 10,000")
    print(f"a write's result: {server.admin.memory_usage(next(server.admin.scan_iter('*:done:*')))} bytes")


def size_of(server, channel, key):
    return server.admin.memory_usage(channel.script.key(key), samples=0)


def run(folder):
    if AGAINST:
        return
    with Server("redis-server", folder / "server") as server:
        measure_status(server, folder)
        measure_hook(server, folder / "hook")
        measure_crowd(server, folder / "crowd")
        server.admin.config_set("appendfsync", "no")
        measure_memory(server, folder / "memory")
