"""Who calls through a host's MCP client, and where it works. A host tells a server less than it tells a shell."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from rally_lint.channel.interface import Channel
from rally_lint.channel.types import Agent
from rally_lint.coord import identity
from rally_lint.errors import RallyError
from rally_lint.hosts.catalog import Host, host_in
from rally_lint.hosts.names import agent_key, host_named
from rally_lint.hosts.plugin_servers import folder_of_session, is_plugins_folder
from rally_lint.ops.channel import identify
from rally_lint.text import spelling

_UNNAMED_CLIENT = "agent"


class Client(NamedTuple):
    # As it introduced itself, such as `codex-mcp-client`.
    name: str
    # The `_meta` of its call.
    meta: Mapping[str, Any]


def starting_folder() -> Path:
    """Where the host's session works. That is the server's own folder, unless it was started in its plugin's."""
    here = Path.cwd()
    if not is_plugins_folder(here):
        return here
    folder = folder_of_session()
    if folder is None:
        raise RallyError(
            "The host started this server in its plugin's folder, and did not say where the project is. "
            "Run `rally-lint install` in the project, which registers the server there."
        )
    return folder


def client_caller(root: Path, client: Client, name: str | None) -> identity.Caller:
    """The same as the agent's shell commands are. It is never the user, who does not call tools."""
    host = _host_of(client)
    tool = host.tool if host else "-".join(spelling.words(client.name))[:60] or _UNNAMED_CLIENT
    said = identity.caller(root, name)
    if agent_key(said.tool) == identity.USER:
        raise RallyError("An agent cannot act under the name `user`. Give your own name with `as`.")
    return identity.Caller(said.tool or tool, said.own_name)


def client_agent(root: Path, channel: Channel, client: Client, name: str | None) -> Agent:
    tool, own_name = client_caller(root, client, name)
    thread_id = _thread_id(client)
    session_id = None
    if thread_id and not os.environ.get("RALLY_SESSION_ID"):
        session_id = identity.named_session(thread_id, own_name)
    return identify(root, channel, session_id, tool, name=own_name or tool)


def _host_of(client: Client) -> Host | None:
    """The environment comes second, since it may be inherited from another host that started this one."""
    named = filter(None, map(host_named, spelling.words(client.name)))
    return next(named, None) or host_in(os.environ)


def _thread_id(client: Client) -> str | None:
    """A host that serves several sessions with one server names the session in each call."""
    for value in client.meta.values():
        if isinstance(value, dict) and isinstance(value.get("thread_id"), str):
            return str(value["thread_id"])
    return None
