"""Waits until something waits on an agent."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing

from rally_lint.channel.interface import Channel
from rally_lint.channel.types import ChannelUnavailable
from rally_lint.coord.checkouts import checkouts_of
from rally_lint.ops.next_items import Waiting
from rally_lint.ops.watch import watch
from rally_lint.project.project import Project
from rally_lint.project.root import is_checkout

_STEP_SECONDS = 0.5


def wait_for_items(
    project: Project,
    channel: Channel,
    look: Callable[[], Waiting],
    *,
    seconds: float,
    look_every: float,
    is_wanted: Callable[[], bool] = lambda: True,
) -> Waiting:
    """The first answer of `look` that has an item, or its last one once `seconds` are over or it is not wanted.

    It looks again when the channel has an event, when a worktree or a branch changes, and after `look_every` seconds.
    """
    deadline = time.monotonic() + seconds
    while True:
        with ExitStack() as stack:
            checkouts = checkouts_of(project.root).all
            folders = [project.root, *filter(is_checkout, checkouts[1:])]
            # They start before the look, so that nothing is missed in between.
            watchers = [stack.enter_context(closing(watch(Project(folder)))) for folder in folders]
            waiting = look()
            if waiting.items or time.monotonic() >= deadline:
                return waiting
            until = min(deadline, time.monotonic() + look_every)
            while time.monotonic() < until and checkouts_of(project.root).all == checkouts:
                if not is_wanted():
                    return waiting
                if _has_event(channel, waiting.revision) or any(one.wait(0) for one in watchers):
                    break


def _has_event(channel: Channel, after: int) -> bool:
    try:
        return bool(channel.events(after, _STEP_SECONDS))
    except ChannelUnavailable:
        time.sleep(_STEP_SECONDS)
        return False
