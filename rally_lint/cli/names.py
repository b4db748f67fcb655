"""What can be told of a command line before click is imported, which takes longer than a cached check."""

import os
from typing import Any

from rally_lint.errors import RallyError
from rally_lint.text.wording import nearest

# Each command's module, which is imported only when it runs.
COMMANDS = {
    "check": "check",
    "rules": "explain",
    "explain": "explain",
    "gate": "gate",
    "digest": "gate",
    "memory": "memory",
    "coord": "coord",
    "site": "site",
    "init": "init",
    "new": "new",
    "schema": "schema",
    "lsp": "lsp",
    "hook": "hooks",
    "install": "hooks",
    "uninstall": "hooks",
    "doctor": "hooks",
}
FORMATS = ("text", "concise", "json", "github", "sarif", "gitlab", "junit")
_PLAIN_FLAGS = {"--no-cache": "no_cache", "--strict": "strict", "--staged": "staged"}


def with_command(arguments: list[str]) -> list[str]:
    first = arguments[0] if arguments else "-"
    if first in (*COMMANDS, "-h", "--help", "--version"):
        return arguments
    if first.isalpha() and not os.path.lexists(first) and (close := nearest(first, COMMANDS)):
        raise RallyError(f"`{first}` is neither a command nor a path. Did you mean `{close}`?")
    return ["check", *arguments]


def plain_check(arguments: list[str]) -> dict[str, Any] | None:
    """The arguments of the everyday forms of `check`. None leaves the line to click, as does shell completion."""
    if arguments[0] != "check" or "_RALLY_LINT_COMPLETE" in os.environ:
        return None
    request: dict[str, Any] = {"paths": ()}
    words = iter(arguments[1:])
    for word in words:
        if word in _PLAIN_FLAGS:
            request[_PLAIN_FLAGS[word]] = True
        elif word == "--format" and (form := next(words, "")) in FORMATS:
            request["form"] = form
        elif word.startswith("-"):
            return None
        else:
            request["paths"] += (word,)
    return request
