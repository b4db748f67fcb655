"""Recognises a channel and its files. Every `check` of a named path asks, so this loads nothing else."""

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
_MARKERS = ("changes.jsonl", "revision.lock", "rally/lead.json", "rally/presence.lock")
_MAX_DEPTH = 4


def channel_of(path: Path) -> Path | None:
    """The channel that a path is, or is a file of."""
    if path.is_dir():
        return path if _is_channel(path) else None
    for folder in path.parents[:_MAX_DEPTH]:
        if _is_channel(folder) and schema_name(path.relative_to(folder).as_posix()):
            return folder
    return None


def _is_channel(folder: Path) -> bool:
    is_marked = any((folder / name).is_file() for name in _MARKERS)
    return is_marked and not (folder / ".git").exists()


def schema_name(name: str) -> str | None:
    for pattern, schema in _SCHEMAS.items():
        if re.fullmatch(pattern, name):
            return schema
    return None
