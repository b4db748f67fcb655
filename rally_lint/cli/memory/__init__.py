"""`rally-lint memory`."""

from rally_lint.cli.lazy import LazyGroup

_NAMES = ("add", "archive", "redact", "list", "search", "restore", "audit", "merge")
COMMANDS = {name: f"memory.{name}" for name in _NAMES}

memory = LazyGroup("memory", COMMANDS, help="Add to the memory, read it, and bring back what it lost.")
