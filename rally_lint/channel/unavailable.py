"""Stands in for a shared channel that cannot even be tried, so that callers treat it as one that is down."""

from collections.abc import Callable
from typing import NoReturn, cast

from rally_lint.channel.interface import Channel
from rally_lint.channel.types import ChannelLocation, ChannelUnavailable


def unavailable_channel(location: ChannelLocation, why: str) -> Channel:
    """Each of its methods raises `ChannelUnavailable`."""
    return cast(Channel, _Unavailable(location, why))


class _Unavailable:
    def __init__(self, location: ChannelLocation, why: str) -> None:
        self.location = location
        self._why = why

    def __getattr__(self, name: str) -> Callable[..., NoReturn]:
        return self._refuse

    def _refuse(self, *_arguments: object, **_options: object) -> NoReturn:
        raise ChannelUnavailable(self._why)
