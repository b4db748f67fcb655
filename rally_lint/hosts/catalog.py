"""Loads the hosts' data files. Every hook call imports this, so it uses only light modules."""

import json
import os
from collections.abc import Mapping
from functools import cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FOLDER = os.path.dirname(__file__)


class Host:
    """One program that runs agents. A host with no dialect is known by name only."""

    def __init__(self, host_id: str, data: "dict[str, Any]") -> None:
        # The file's name, which `install` and `--host` take.
        self.id = host_id
        # The name that people write in documents.
        self.title: str = data["title"]
        # The name that the channel stores.
        self.tool: str = data["tool"]
        self.names: tuple[str, ...] = (self.id, self.title, self.tool, *data.get("other_names", ()))

        environment = data.get("environment", {})
        self.session_variable: str | None = environment.get("session")
        # In a subagent's shell, this has the id of the session that started it.
        self.main_session_variable: str | None = environment.get("main_session")
        # Variables that show the host, but not the session.
        self.sign_variables: list[str] = environment.get("signs", [])
        self.project_folder_variable: str | None = environment.get("project_folder")
        # One host may start another, which inherits its variables. The higher number is taken for the caller.
        self.precedence: int = environment.get("precedence", 0)

        agents = data.get("agents", {})
        self.lead_name: str | None = agents.get("lead")
        self.built_in_agents: list[str] = agents.get("built_in", [])
        # The folder whose `agents/` defines subagents.
        self.agent_folder: str | None = agents.get("folder")

        abilities = data.get("abilities", [])
        # The agent reads what a hook says before a tool runs.
        self.context_before_write = "context_before_write" in abilities
        # The agent's shell always has the session's id, so `coord` never has to derive one.
        self.session_id_in_shell = "session_id_in_shell" in abilities
        # The id in an event is one that `coord` may use too.
        self.session_id_in_events = "session_id_in_events" in abilities

        files = data.get("files", {})
        self.folder: str = files.get("folder", "")
        self.settings_file: str = files.get("settings", "")
        self.guide_file: str = files.get("guide", "")
        self.command_file: str = files.get("command", "")
        # `setup.py` reads this.
        self.setup: dict[str, Any] = data.get("setup", {})

        self.dialect: str = data.get("dialect", "")
        # How to tell that an event is this host's.
        self.recognition: dict[str, Any] = data.get("recognition", {})
        # An event that `is_optional` may be missing from older settings, and the guard works without it.
        self.events: dict[str, dict[str, Any]] = data.get("events", {})
        # What each tool does: write, delete, patch, shell or message.
        self.tools: dict[str, str] = data.get("tools", {})


@cache
def all_hosts() -> tuple[Host, ...]:
    hosts = []
    for name in sorted(os.listdir(_FOLDER)):
        if name.endswith(".json"):
            with open(os.path.join(_FOLDER, name), "rb") as file:
                hosts.append(Host(name.removesuffix(".json"), json.load(file)))
    return tuple(hosts)


def hosts_with_hooks() -> dict[str, Host]:
    """By id."""
    return {host.id: host for host in all_hosts() if host.dialect}


def hosts_by_precedence() -> list[Host]:
    return sorted(all_hosts(), key=lambda host: -host.precedence)


def sessions_in(environment: Mapping[str, str]) -> list[tuple[Host, str]]:
    """Each host that gave this environment a session id, with that id, by precedence."""
    hosts = hosts_by_precedence()
    ids = (environment.get(host.session_variable or "") for host in hosts)
    return [(host, session_id) for host, session_id in zip(hosts, ids, strict=True) if session_id]


def session_in(environment: Mapping[str, str]) -> tuple[Host, str] | None:
    """The first of `sessions_in`."""
    return next(iter(sessions_in(environment)), None)


def host_in(environment: Mapping[str, str]) -> Host | None:
    """The host that this environment belongs to, as far as its variables tell."""
    session = session_in(environment)
    if session:
        return session[0]
    for host in hosts_by_precedence():
        if any(environment.get(variable) for variable in host.sign_variables):
            return host
    return None


def lead_names() -> list[str]:
    """The hosts' own names for a team's lead, which hold whatever the team calls it."""
    return [host.lead_name for host in all_hosts() if host.lead_name]


def built_in_agents() -> list[str]:
    return [name for host in all_hosts() for name in host.built_in_agents]


def agent_folders() -> list[str]:
    return [host.agent_folder for host in all_hosts() if host.agent_folder]


def text_file(name: str) -> str:
    """One of the texts here that `install` writes into a project."""
    with open(os.path.join(_FOLDER, name), encoding="utf-8") as file:
        return file.read()
