"""Which files history protects, and how."""

from enum import Enum

from rally_lint import globs, layout
from rally_lint.settings import Settings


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
    guards = {_guard(path, one) for one in settings}
    return next((guard for guard in Guard if guard in guards), None)


def _guard(path: str, settings: Settings) -> Guard | None:
    if globs.matches_any(settings.append_only, path):
        fallback: Guard | None = Guard.APPEND_ONLY
    elif not path.lower().endswith(layout.MARKDOWN_SUFFIXES) or layout.is_skipped(path):
        return None
    elif layout.is_memory_archive(path):
        fallback = Guard.ARCHIVE
    else:
        fallback = Guard.DATED_ENTRIES if layout.has_memory_name(path) else None
    kind = settings.catalog.kind_at(path)
    guard = _BY_KIND.get(kind.name, fallback) if kind else fallback
    return None if guard is None or globs.matches_any(settings.exclude, path) else guard
