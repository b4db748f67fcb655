"""Who is calling. It must be the same on every call, or a lease could not be renewed."""

import hashlib
import os
from pathlib import Path

from rally_lint.channel import data
from rally_lint.errors import RallyError
from rally_lint.hosts.catalog import host_in, session_in
from rally_lint.text.wording import refuse_tokens

# The tool of a person at the terminal.
USER = "user"


def calling_tool() -> str | None:
    """As far as the environment tells."""
    return os.environ.get("RALLY_TOOL") or host_tool()


def host_tool() -> str | None:
    host = host_in(os.environ)
    return host.tool if host else None


def calling_session(root: Path, tool: str | None) -> str:
    """`tool` is the one that the caller named, if any."""
    if os.environ.get("RALLY_SESSION_ID"):
        return os.environ["RALLY_SESSION_ID"]
    hosted = session_in(os.environ)
    if hosted is None:
        return derived_session(root, tool or host_tool() or USER)
    host, session_id = hosted
    if tool and tool != host.tool:
        # A host's id is inherited by whatever it starts, so another tool's name makes another session.
        return f"{session_id}-{data.file_name(tool)[:40]}"
    return session_id


def derived_session(root: Path, tool: str) -> str:
    """An id that stays the same for one user, tool and worktree."""
    user = os.environ.get("USER") or os.environ.get("USERNAME") or ""
    digest = hashlib.sha256(ascii((user, tool, str(root))).encode()).hexdigest()
    return f"{data.file_name(tool)[:60]}-{digest[:10]}"


def checked(value: str, what: str) -> str:
    refuse_tokens(value)
    if not value.strip() or len(value) > data.MAX_NAME or not value.isprintable():
        raise RallyError(f"The {what} must be 1 to {data.MAX_NAME} printable characters.")
    return value
