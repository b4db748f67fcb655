"""The parts of the hook that only some calls need. This is the one place where the hook loads code late.

Each module is imported when it is first used, as `late.denials`, so that a write to an unrelated file stays quick.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rally_lint.hooks.late import (
        briefing,
        channels,
        denials,
        findings,
        inbox,
        memories,
        messages,
        news,
        owners,
        patches,
        peers,
        projects,
        repeats,
        safety,
        server,
        sessions,
        shell,
        watching,
    )

__all__ = [
    "briefing",
    "channels",
    "denials",
    "findings",
    "inbox",
    "memories",
    "messages",
    "news",
    "owners",
    "patches",
    "peers",
    "projects",
    "repeats",
    "safety",
    "server",
    "sessions",
    "shell",
    "watching",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    __import__(f"{__name__}.{name}")
    return sys.modules[f"{__name__}.{name}"]
