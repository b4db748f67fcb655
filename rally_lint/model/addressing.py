"""Whom a document's addressee means."""

from typing import NamedTuple

from rally_lint.hosts.names import agent_key, agent_keys

_EVERYONE = frozenset({"all", "everyone", "anyone"})


class Reader(NamedTuple):
    """An agent who wants to know what is meant for it."""

    name: str
    tool: str
    # The names of a role that it has, such as the lead's.
    roles: tuple[str, ...] = ()

    def is_named_in(self, names: str) -> bool:
        return agent_key(self.name) in _keys(names)

    def is_addressed_by(self, to: str, author: str) -> bool:
        """What is addressed to a tool, to a role or to nobody is for every agent that fits, but its author."""
        if self.is_named_in(author):
            return False
        keys = _keys(to)
        return not keys or not keys.isdisjoint({*map(agent_key, (self.name, self.tool, *self.roles)), *_EVERYONE})


def _keys(names: str) -> frozenset[str]:
    """`nexus:01` is one session of nexus."""
    return agent_keys(names) | agent_keys(names.partition(":")[0])
