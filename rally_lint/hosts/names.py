"""Says which names mean the same agent. Every comparison of agents' names goes through here."""

from functools import cache, lru_cache

from rally_lint.hosts.catalog import Host, all_hosts
from rally_lint.text import spelling


def _letters(name: str) -> str:
    return "".join(spelling.words(name))


@cache
def _hosts_by_name() -> dict[str, Host]:
    return {_letters(name): host for host in all_hosts() for name in host.names}


def host_named(name: str) -> Host | None:
    return _hosts_by_name().get(_letters(name))


@lru_cache(maxsize=1024)
def agent_key(name: str) -> str:
    """Equal for two names of one agent. Case and punctuation do not count, and all names of a host are one."""
    host = host_named(name)
    if host:
        return _letters(host.tool)
    return _letters(name)


def agent_keys(value: str) -> frozenset[str]:
    """The key of each name in a value that may list several, with remarks."""
    return frozenset(map(agent_key, spelling.agent_names(value)))
