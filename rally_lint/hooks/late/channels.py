"""Finding a channel needs `pathlib` and `typing`, which a shell command that only reads should not wait for."""

from rally_lint.ops.channel_lookup import channel_type

__all__ = ["channel_type"]
