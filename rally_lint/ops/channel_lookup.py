"""Says whether a project has a channel. Most have none, and then the hook need not load the code that reads one."""

import os
from pathlib import Path
from typing import Literal

from rally_lint.coord.checkouts import checkouts_of
from rally_lint.coord.location import given_address, is_shared, locate_folder


def channel_type(root: str) -> Literal["folder", "shared"] | None:
    checkouts = checkouts_of(Path(root))
    given = given_address(checkouts)
    if is_shared(checkouts, given):
        return "shared"
    return "folder" if os.path.isdir(locate_folder(checkouts, given).address) else None
