"""An agent's own name."""

import pytest

from rally_lint.errors import RallyError
from rally_lint.hosts.catalog import hosts_with_hooks
from rally_lint.ops.channel import identify, open_channel
from rally_lint.ops.host_presence import host_agents
from rally_lint.ops.inbox import mark_read, sent_messages
from rally_lint.ops.owners import owners
from rally_lint.ops.project import open_project
from rally_lint.ops.send import send


def who(root, **given):
    return identify(root, open_channel(root), **given)


def read(channel, agent):
    unread = channel.unread(agent)
    return [message.text for message in mark_read(channel, agent, unread, len(unread.messages))]


def test_the_flag_comes_before_the_variable_the_setting_and_the_tool(repo, monkeypatch):
    monkeypatch.setenv("RALLY_TOOL", "codex")
    assert who(repo.root).name == "codex"
    repo.git("config", "rally.agent", "wren")
    assert who(repo.root).name == "wren"
    monkeypatch.setenv("RALLY_AGENT", "lark")
    assert who(repo.root).name == "lark"
    assert (who(repo.root, name="tern").name, who(repo.root, name="tern").tool) == ("tern", "codex")


def test_each_worktree_can_have_its_own(repo, tmp_path):
    repo.commit()
    repo.git("config", "extensions.worktreeConfig", "true")
    repo.git("worktree", "add", "-q", str(tmp_path / "other"))
    repo.git("-C", str(tmp_path / "other"), "config", "--worktree", "rally.agent", "wren")
    assert [who(root, tool="codex").name for root in (repo.root, tmp_path / "other")] == ["codex", "wren"]


def test_a_tools_name_stands_for_the_tool(repo):
    assert who(repo.root, name="Claude Code") == who(repo.root, tool="claude_code")


@pytest.mark.parametrize("name", ["", "all", "*", "wren, lark", "wren (codex)", "a\nb"])
def test_a_name_that_documents_would_read_otherwise_is_refused(repo, name):
    with pytest.raises(RallyError, match="--as"):
        who(repo.root, name=name)


@pytest.mark.parametrize("host_session", ["", "one"])
def test_two_names_of_one_tool_are_two_owners(repo, monkeypatch, host_session):
    monkeypatch.setenv("CODEX_THREAD_ID", host_session)
    assert repo.run("coord", "announce", "--tool", "codex", "--as", "wren", "--owns", "lib/**").returncode == 0
    channel = open_channel(repo.root)
    lark, wren = (who(repo.root, tool="codex", name=name) for name in ("lark", "Wren"))
    assert owners(repo.root, channel, [lark]).owner_of("lib/a.py").name == "wren"
    assert owners(repo.root, channel, [wren]).owner_of("lib/a.py") is None


def test_the_hook_is_the_same_agent_as_the_commands(repo, monkeypatch):
    repo.git("config", "rally.agent", "wren")
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "one")
    assert host_agents(repo.root, open_channel(repo.root), hosts_with_hooks()["claude"], "one") == (who(repo.root),)


def test_a_name_gets_its_own_messages_and_its_tools_but_not_those_it_sent(repo):
    channel, project = open_channel(repo.root), open_project(repo.root)
    wren, lark, tern = (who(repo.root, tool="codex", name=name) for name in ("wren", "lark-2", "鴎"))
    send(project, channel, wren, "Lark 2", "For the lark")
    send(project, channel, wren, "鴎", "For the gull")
    send(project, channel, wren, "鷲", "For the eagle")
    send(project, channel, wren, "Codex CLI", "For the tool")
    assert read(channel, wren) == []
    assert read(channel, lark) == ["For the lark", "For the tool"]
    assert read(channel, lark) == []
    assert read(channel, tern) == ["For the gull", "For the tool"]
    sent = sent_messages(channel, wren, everything=True).messages
    assert [(one.message.sender, len(one.read_by)) for one in sent] == [
        ("wren", 1),
        ("wren", 1),
        ("wren", 0),
        ("wren", 2),
    ]
