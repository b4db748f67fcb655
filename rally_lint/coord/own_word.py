"""Nobody lifts their own block. The user may, and an agent may say that it acts on the user's word."""

from rally_lint.channel.types import Agent
from rally_lint.coord.identity import USER, host_tool
from rally_lint.hosts.names import agent_key

ASK_THE_USER = "If the user has decided, add `--by user`, and it is shown as relayed."


def is_the_user(agent: Agent) -> bool:
    """A person at the terminal. Inside an agent's host, the name alone does not show that."""
    return agent_key(agent.name) == USER and host_tool() is None


def relay_keys(agent: Agent, is_by_user: bool) -> dict[str, str]:
    """What an event says of who decided. It is empty unless an agent passes the user's word on."""
    if not is_by_user or is_the_user(agent):
        return {}
    tool = host_tool() if is_posing_as_user(agent) else agent.name
    return {"by": USER, "relayed_by": tool or agent.name}


def is_posing_as_user(agent: Agent) -> bool:
    return agent_key(agent.name) == USER and not is_the_user(agent)
