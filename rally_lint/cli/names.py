"""The commands' names. This module is read before click is imported, which takes longer than a replay."""

import os

from rally_lint.errors import RallyError
from rally_lint.text.wording import nearest

# Each command's module, which is imported only when it runs.
COMMANDS = {
    "check": "check",
    "audit": "audit",
    "rules": "explain",
    "explain": "explain",
    "next": "next",
    "gate": "gate",
    "digest": "gate",
    "memory": "memory",
    "coord": "coord.group",
    "site": "site",
    "init": "init",
    "new": "new",
    "schema": "schema",
    "lsp": "lsp",
    "mcp": "mcp",
    "hook": "hooks",
    "install": "hooks",
    "uninstall": "hooks",
    "doctor": "hooks",
}
AS_HELP = "Your own name. By default RALLY_AGENT, `git config rally.agent`, or your tool."


def with_command(arguments: list[str]) -> list[str]:
    """With no command, it is `check`."""
    first = arguments[0] if arguments else "-"
    if first in (*COMMANDS, "-h", "--help", "--version"):
        return arguments
    close = nearest(first, COMMANDS) if first.isalpha() and not os.path.lexists(first) else None
    if close:
        raise RallyError(f"`{first}` is neither a command nor a path. Did you mean `{close}`?")
    return ["check", *arguments]
