"""Looks for settings of a server under which it would lose a channel's records."""

from typing import NamedTuple

from rally_lint.channel import data
from rally_lint.channel.redis.connection import Connection


class Health(NamedTuple):
    # Such as `Valkey 8.1.0`.
    version: str
    risks: tuple[str, ...]


def health_of(connection: Connection) -> Health:
    """Raises `ChannelUnavailable`."""
    facts = {}
    for line in connection.ask("INFO").decode(errors="replace").splitlines():
        name, _, value = line.partition(":")
        facts[name] = data.text(value)
    risks = []
    if facts.get("aof_enabled") == "0":
        risks.append("`appendonly` is off, so a restart loses the latest posts")
    if facts.get("maxmemory_policy", "").startswith("allkeys") and facts.get("maxmemory") != "0":
        risks.append("`maxmemory-policy` lets it evict the channel's keys")
    if "valkey_version" in facts:
        return Health(f"Valkey {facts['valkey_version']}", tuple(risks))
    return Health(f"Redis {facts.get('redis_version', '')}", tuple(risks))
