"""`rally-lint memory`."""

from rally_lint.cli.lazy import LazyGroup

COMMANDS = {
    **dict.fromkeys(("add", "archive", "redact"), "memory.writing"),
    **dict.fromkeys(("list", "search"), "memory.reading"),
    **dict.fromkeys(("restore", "audit"), "memory.recovering"),
    "merge": "memory.driver",
}

memory = LazyGroup("memory", COMMANDS, help="Add to the memory, read it, and bring back what it lost.")
