"""The hook asks a server only now and then, and never traps an agent."""

import json
import os
import time

import pytest

from rally_lint.channel.types import Agent
from rally_lint.ops.hook_notes import FOLDER, LAST_ERROR
from tests.hooks.hosts import ask, ask_write, context, denial
from tests.servers import PASSWORD
from tests.support import MEMORY

LARK = Agent("lark-1", "codex", "m", "r", "lark")


def last_asked(clone, seconds_ago):
    for pattern in ("server-*", "session-asked-*"):
        for note in (clone.root / FOLDER).glob(pattern):
            os.utime(note, (time.time() - seconds_ago,) * 2)
    return clone


def hook(clone, event, path=None, *, since=0):
    """The answer, and the modules that were loaded for it. `since` is the seconds since the server was last asked."""
    last_asked(clone, since)
    payload = {"hook_event_name": event, "cwd": str(clone.root), "session_id": "one"}
    if path:
        payload |= {"tool_name": "Write", "tool_input": {"file_path": str(clone.root / path), "content": ""}}
    done = clone.run("hook", input=json.dumps(payload), env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode == 0
    assert not (clone.root / FOLDER / LAST_ERROR).exists(), clone.read(f"{FOLDER}/{LAST_ERROR}")
    return json.loads(done.stdout), {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_between_questions_it_uses_what_it_last_heard(proxy, wren, lark, monkeypatch):
    # The calls that ask run in this process, where a busy machine cannot be taken for a silent server.
    monkeypatch.setattr("rally_lint.ops.last_heard._PATIENCE_SECONDS", 60)
    lark.channel.post(LARK, "escalation", {"reason": "Feet?"}, owns=["web/"])
    assert "Feet?" in context(ask(wren.use(proxy.url), "SessionStart"))
    assert len(proxy.requests) <= 9
    lark.channel.send(LARK, "wren", "Tides are done", "s")
    proxy.connections = 0
    assert "lark" in context(hook(wren, "PreToolUse", "web/a.py")[0])
    for event in ("PreToolUse", "PostToolUse"):
        answer, modules = hook(wren, event, "a.py")
        assert (answer, modules & {"redis", "subprocess"}) == ({}, set())
    assert proxy.connections == 0
    assert "Tides are done" in context(ask_write(last_asked(wren, 6), "a.py", event="PostToolUse"))
    ask(wren, "Stop")
    assert proxy.connections == 2
    assert sorted(session.name for session in lark.channel.sessions().live) == ["lark", "wren"]


@pytest.mark.parametrize("failure", ["stalled", "slow", "killed", "password"])
def test_it_gives_up_once_and_still_guards_the_memory(server, proxy, wren, lark, failure, monkeypatch):
    lark.channel.heartbeat(LARK, owns=["web/"])
    # Only this first call, which must succeed, runs in this process and has the patience.
    monkeypatch.setattr("rally_lint.ops.last_heard._PATIENCE_SECONDS", 60)
    ask_write(wren.use(proxy.url), "a.py")
    proxy.is_stalled = failure == "stalled"
    if failure == "slow":
        # No one answer is too late, but all of them together are.
        proxy.delay = 0.09
    if failure == "killed":
        server.kill()
    if failure == "password":
        wren.use(proxy.url.replace(PASSWORD, f"{PASSWORD}x"))
    assert "are not being checked" in context(hook(wren, "PostToolUse", "a.py", since=6)[0])

    proxy.connections = 0
    assert hook(wren, "PostToolUse", "a.py", since=6)[0] == hook(wren, "Stop", since=6)[0] == {}
    assert "lark" in context(hook(wren, "PreToolUse", "web/a.py", since=6)[0])
    assert denial(hook(wren, "PreToolUse", MEMORY, since=6)[0])
    assert "The channel at" in context(hook(wren, "SessionStart", since=6)[0])
    assert proxy.connections == 0


def test_it_asks_again_after_an_outage_and_loses_no_message(proxy, wren, lark):
    lark.channel.send(LARK, "wren", "Tides are done", "s")
    proxy.is_stalled = True
    hook(wren.use(proxy.url), "PostToolUse", "a.py")
    proxy.is_stalled = False
    proxy.drop_replies("mark_read", times=3)
    assert "Tides are done" in context(hook(wren, "PostToolUse", "a.py", since=30)[0])
    assert proxy.drops_left < 3


def test_with_no_address_it_loads_nothing_for_a_server(clone):
    plain = clone("wren")
    plain.git("config", "--remove-section", "rally")
    plain.coord("announce")
    hook(plain, "PostToolUse", "a.py")
    modules = hook(plain, "PostToolUse", "a.py")[1]
    assert "rally_lint.ops.channel" in modules
    unwanted = ("redis", "subprocess", "tomllib", "git_settings", "shared_channel", "last_heard")
    assert [module for module in modules if module.endswith(unwanted)] == []
