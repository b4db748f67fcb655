"""Checks the names of rules that a caller gives."""

from collections.abc import Iterable

from rally_lint.rules.registry import known_rule


def known_rules(names: Iterable[str], where: str) -> frozenset[str]:
    return frozenset(known_rule(name, where) for name in names)
