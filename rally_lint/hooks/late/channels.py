"""Finding a channel needs `pathlib` and `typing`, which a shell command that only reads should not wait for."""

from rally_lint.ops.channel_lookup import has_channel

__all__ = ["has_channel"]
