"""Where a channel is. The hook asks that on every write, and needs no other type unless there is one."""

from typing import NamedTuple


class ChannelLocation(NamedTuple):
    # Safe to print.
    address: str
    why: str
    # The name under which the channel knows the project.
    slug: str
    # Other channels that exist for this project, and are not read.
    others: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    # Whether the caller gave the address, which may then be mistyped.
    is_named: bool = False
    # Whether it is on a server, or should be. If not, the address is a folder.
    is_shared: bool = False
