"""Windows' refusals, played on any system. `make test-windows` meets the real ones."""

import os

import pytest

from rally_lint.channel.folder.channel import FolderChannel
from rally_lint.channel.types import Agent, ChannelLocation, ChannelUnavailable
from rally_lint.disk import windows
from rally_lint.disk.atomic import write_atomically

CODEX = Agent("codex-1", "codex", "", "")


@pytest.fixture
def hold(monkeypatch):
    """Makes so many replacements of one file fail, as they do on Windows while a reader has it open."""
    monkeypatch.setattr(windows, "IS_WINDOWS", True)
    replace, refusals = os.replace, {}

    def refusing(source, target):
        if refusals.get(os.path.basename(target)):
            refusals[os.path.basename(target)] -= 1
            raise PermissionError(13, "Access denied", source)
        replace(source, target)

    def hold(name, *, times, wait):
        refusals[name] = times
        monkeypatch.setattr(windows, "WAIT_SECONDS", wait)

    monkeypatch.setattr(os, "replace", refusing)
    return hold


@pytest.fixture
def channel(tmp_path):
    return FolderChannel(ChannelLocation(str(tmp_path / "channel"), "a test", "ferry"), str(tmp_path))


def test_a_write_waits_for_a_reader(hold, tmp_path):
    hold("lead.json", times=3, wait=600)
    write_atomically(tmp_path / "lead.json", b"new")
    assert (tmp_path / "lead.json").read_bytes() == b"new"


def test_a_write_that_gives_up_names_the_file_and_leaves_nothing(hold, tmp_path):
    (tmp_path / "lead.json").write_bytes(b"old")
    hold("lead.json", times=1, wait=-1)
    with pytest.raises(PermissionError, match=r"keeps this file open.*/lead\.json'"):
        write_atomically(tmp_path / "lead.json", b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_a_post_that_is_in_the_log_has_succeeded(hold, channel):
    channel.post(CODEX, "phase", {})
    hold("revision", times=1, wait=-1)
    assert channel.post(CODEX, "phase", {}) == 2
    assert (channel.summary().revision, channel.summary().problems) == (2, ())
    assert channel.post(CODEX, "phase", {}) == 3


def test_a_message_without_its_event_is_said_to_be_delivered(channel, tmp_path):
    (tmp_path / "channel/changes.jsonl").mkdir(parents=True)
    with pytest.raises(ChannelUnavailable, match="The message was delivered"):
        channel.send(CODEX, "wren", "Low water at six", "")
    assert len(channel.messages()) == 1


@pytest.mark.parametrize("name", ["nul", "CON", "aux.two", "com1"])
def test_a_tool_with_a_devices_name_has_an_inbox(monkeypatch, channel, tmp_path, name):
    monkeypatch.setattr(windows, "IS_WINDOWS", True)
    reader = Agent(name, name, "", "")
    channel.send(CODEX, name, "Low water at six", "")
    channel.mark_read(reader, channel.unread(reader).end)
    assert [sent.read_by for sent in channel.messages()] == [(name,)]
    assert not [file for file in tmp_path.rglob("*") if windows.is_device(file.name)]
