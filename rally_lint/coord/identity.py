"""Who is calling. It must be the same on every call, or a lease could not be renewed."""

import os
from pathlib import Path
from typing import NamedTuple

from rally_lint.channel import data
from rally_lint.channel.types import EVERYONE
from rally_lint.coord.checkouts import git_setting
from rally_lint.errors import RallyError
from rally_lint.hosts.catalog import host_in, sessions_in
from rally_lint.hosts.names import agent_key, host_named
from rally_lint.text.digests import digest_of
from rally_lint.text.spelling import agent_names
from rally_lint.text.wording import quote, refuse_tokens

# The tool of a person at the terminal.
USER = "user"
_SUBAGENT = "-subagent-"


class Caller(NamedTuple):
    """What the caller says of itself. What it leaves unsaid is empty."""

    tool: str
    own_name: str


def caller(root: Path, name: str | None = None, tool: str | None = None) -> Caller:
    """`name` and `tool` are the command line's `--as` and `--tool`.

    The name is else RALLY_AGENT, else `git config rally.agent`. A tool's name there stands for that tool.
    """
    chosen, source = _chosen_name(root, name)
    host = host_named(chosen)
    if host and name:
        return Caller(host.tool, "")
    if host:
        return Caller(tool or host.tool, "")
    tool = tool or os.environ.get("RALLY_TOOL", "")
    if not chosen:
        return Caller(tool, "")
    checked(chosen, f"name in {source}")
    if agent_names(chosen) != [chosen] or agent_key(chosen) == EVERYONE:
        raise RallyError(f"{quote(chosen)}, from {source}, would not be read as one agent's name. Use a plain word.")
    if agent_key(chosen) in (USER, agent_key(tool)):
        return Caller(tool or USER, "")
    return Caller(tool, chosen)


def _chosen_name(root: Path, name: str | None) -> tuple[str, str]:
    """With where it was found."""
    if name is not None:
        return checked(name, "name in `--as`").strip(), "`--as`"
    from_environment = os.environ.get("RALLY_AGENT", "").strip()
    if from_environment:
        return from_environment, "RALLY_AGENT"
    setting = git_setting(root, "agent")
    return setting.value.strip() if setting else "", "`git config rally.agent`"


def host_tool() -> str | None:
    host = host_in(os.environ)
    return host.tool if host else None


def calling_session(root: Path, tool: str | None, own_name: str = "") -> str:
    """`tool` is the one that the caller named, if any."""
    if os.environ.get("RALLY_SESSION_ID"):
        return os.environ["RALLY_SESSION_ID"]
    return named_session(_tools_session(root, tool), own_name)


def named_session(session_id: str, own_name: str) -> str:
    """Two names are two sessions, also in one worktree or under one id of a host."""
    if not own_name:
        return session_id
    return f"{session_id}-{digest_of(agent_key(own_name).encode())[:8]}"


def _tools_session(root: Path, tool: str | None) -> str:
    hosted = sessions_in(os.environ)
    if not hosted:
        return derived_session(root, tool or host_tool() or USER)
    (host, session_id), *others = hosted
    main_id = os.environ.get(host.main_session_variable or "")
    if main_id and main_id != session_id:
        session_id = subagent_session(main_id, session_id)
    for other, other_id in others:
        if tool and host_named(tool) is other:
            return other_id
    if others:
        # One host has started another, and it is not known which. Either id alone may be shared by several agents.
        digest = digest_of(ascii([other_id for _, other_id in others]).encode())
        session_id = f"{session_id}-{digest[:8]}"
    if tool and tool != host.tool:
        # A host's id is inherited by whatever it starts, so another tool's name makes another session.
        return f"{session_id}-{data.file_name(tool)[:40]}"
    return session_id


def subagent_session(main_id: str, own_id: str) -> str:
    """A subagent that has an id of its own keeps its own claims, and is no peer of the agent that started it."""
    return f"{main_id}{_SUBAGENT}{digest_of(ascii(own_id).encode())[:8]}"


def main_session(session_id: str) -> str:
    """The same for an agent and its subagents, unless they have names of their own."""
    main_id, _, own_part = session_id.partition(_SUBAGENT)
    return main_id if own_part.isalnum() else session_id


def derived_session(root: Path, tool: str) -> str:
    """An id that stays the same for one user, tool and worktree."""
    user = os.environ.get("USER") or os.environ.get("USERNAME") or ""
    digest = digest_of(ascii((user, tool, str(root))).encode())
    return f"{data.file_name(tool)[:60]}-{digest[:10]}"


def checked(value: str, what: str) -> str:
    refuse_tokens(value)
    if not value.strip() or len(value) > data.MAX_NAME or not value.isprintable():
        raise RallyError(f"The {what} must be 1 to {data.MAX_NAME} printable characters.")
    return value
