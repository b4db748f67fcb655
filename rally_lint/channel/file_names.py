"""Recognises a channel and its files."""

import re
from pathlib import Path

_SCHEMAS = {
    r"changes\.jsonl(\.[\d.-]+)?": "change",
    r"revision": "revision",
    r"sessions/[^/.][^/]*\.json": "presence",
    r"inbox/[^/]+\.jsonl": "inbox",
    r"inbox/\.acks/[^/]+/[^/.][^/]*\.json": "inbox-mark",
    r"rally/lead\.json": "lease",
    r"rally/current\.json": "current-run",
    r"rejections\.jsonl": "rejection",
    r"task-heartbeats/[^/]+\.jsonl": "task-heartbeat",
    r"config\.json": "config",
}


def channel_of(path: Path) -> Path | None:
    """The channel that a path is, or is a file of."""
    for folder in [path] if path.is_dir() else list(path.parents)[:4]:
        is_marked = any(
            (folder / name).is_file()
            for name in ("changes.jsonl", "revision.lock", "rally/lead.json", "rally/presence.lock")
        )
        if (
            is_marked
            and (folder == path or schema_name(path.relative_to(folder).as_posix()))
            and not (folder / ".git").exists()
        ):
            return folder
    return None


def schema_name(name: str) -> str | None:
    return next((schema for pattern, schema in _SCHEMAS.items() if re.fullmatch(pattern, name)), None)
