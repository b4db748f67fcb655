"""Says whether a project has a channel. Most have none, and then the hook need not load the code that reads one."""

import os
from pathlib import Path

from rally_lint.coord.checkouts import checkouts_of
from rally_lint.coord.location import locate


def has_channel(root: str) -> bool:
    return os.path.isdir(locate(checkouts_of(Path(root))).address)
