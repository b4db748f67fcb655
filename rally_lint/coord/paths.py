"""Paths and globs as the checkouts of one repository share them."""

import os
from collections.abc import Iterable
from pathlib import Path

from rally_lint.coord.location import ChannelLocation
from rally_lint.text import globs

_SHARED_FOLDERS = frozenset({".ai", ".build-loop", ".rally"})


def from_root(place: ChannelLocation, patterns: Iterable[str], start: Path | None = None) -> list[str]:
    """Paths and globs as seen from a checkout's root. Relative ones start at `start`, or at the root."""
    found = []
    for pattern in patterns:
        full = Path(os.path.normpath(os.path.join(start or place.root, pattern[:1000])))
        if os.path.isabs(pattern) and "\0" not in pattern:
            full = Path(os.path.realpath(full.parent), full.name)
        homes = [checkout for checkout in place.checkouts if full.is_relative_to(checkout)]
        home = max(homes, key=lambda checkout: len(checkout.parts), default=None)
        found.append(full.relative_to(home).as_posix() + "/" * pattern.endswith("/") if home else pattern[:1000])
    return found


def covers(patterns: Iterable[str], path: str) -> bool:
    return any(pattern == path or globs.compiled(pattern).matches(path) for pattern in patterns)


def is_shared(path: str) -> bool:
    return not _SHARED_FOLDERS.isdisjoint(path.lower().split("/"))
