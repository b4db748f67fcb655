"""Expands `*` and `?` in the paths of files to read, which cmd and PowerShell pass on as they were typed.

Other arguments stay as they are, since a message or the glob of `--owns` must not turn into today's files.
"""

import glob
import os
from collections.abc import Iterable
from pathlib import Path


def expanded(paths: Iterable[str]) -> tuple[str, ...]:
    return tuple(match for path in paths for match in _matches(path))


def _matches(path: str) -> list[str]:
    """A path that matches nothing is kept, so that the command reports it as missing."""
    if os.path.lexists(path):
        return [path]
    # Brackets are part of a name, as in `app/[id]/`.
    found = glob.glob(path.replace("[", "[[]"), recursive=True, include_hidden=True)
    return sorted(match for match in found if ".git" not in Path(match).parts) or [path]
