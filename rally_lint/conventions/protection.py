"""Which files history protects, and how."""

from enum import Enum

from rally_lint import layout
from rally_lint.settings import Settings
from rally_lint.text import globs


class Guard(Enum):
    """Each with its rule, and the kind that the file is read as."""

    SYSTEM = "system-modified", "system", "system"
    MEMORY = "memory-rewritten", "memory", "memory"
    ARCHIVE = "memory-rewritten", "memory", "archive"
    APPEND_ONLY = "memory-rewritten", "memory", "append-only"
    # An AGENT_MEMORY.md outside `.ai/`.
    DATED_ENTRIES = "memory-rewritten", "memory", "dated entries"
    VERDICTS = "verdict-rewritten", "coord", "verdicts"

    def __init__(self, rule: str, kind: str, _name: str) -> None:
        self.rule = rule
        self.kind = kind


_BY_KIND = {"system": Guard.SYSTEM, "memory": Guard.MEMORY, "coord": Guard.VERDICTS}


def guard_of(path: str, *settings: Settings) -> Guard | None:
    """The firmest guard that any of the configurations gives."""
    guards = [guard for one in settings if (guard := _guard(path, one))]
    return min(guards, key=list(Guard).index) if guards else None


def _guard(path: str, settings: Settings) -> Guard | None:
    is_listed = globs.matches_any(settings.append_only, path)
    if is_listed:
        fallback: Guard | None = Guard.APPEND_ONLY
    elif not path.lower().endswith(layout.MARKDOWN_SUFFIXES):
        return None
    elif layout.is_memory_archive(path):
        fallback = Guard.ARCHIVE
    else:
        fallback = Guard.DATED_ENTRIES if layout.has_memory_name(path) else None
    kind = settings.catalog.kind_at(path)
    guard = _BY_KIND.get(kind.name, fallback) if kind else fallback
    if guard is None or (layout.is_skipped(path) and not is_listed) or globs.matches_any(settings.exclude, path):
        return None
    return guard
