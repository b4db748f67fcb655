"""`coord watch`."""

import math
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count

import click

from rally_lint.cli import output
from rally_lint.cli.coord import status_output
from rally_lint.cli.coord.call import Call
from rally_lint.cli.coord.common import coord_command, coord_file_option, in_flight_option
from rally_lint.ops.channel import open_channel
from rally_lint.ops.following import Follower
from rally_lint.ops.status import NoSuchRunError, Status, changes, status

_READER_CHECK_SECONDS = 3


@coord_command("watch")
@coord_file_option
@in_flight_option
@click.option("--interval", type=click.FloatRange(0.05, 86_400), default=3.0, help="Seconds between looks.")
@click.option("--jsonl", is_flag=True, help="Print a line of JSON for each transition.")
@click.option("--baseline-current", is_flag=True, help="Do not print the state at the start.")
@click.option("--iterations", type=click.IntRange(0), default=0, help="Stop after this many looks.")
@click.option("--exit-on-change", is_flag=True, help="Stop after the first transition.")
def command(
    call: Call,
    coord_file: str | None,
    files_in_flight: list[str],
    interval: float,
    jsonl: bool,
    baseline_current: bool,
    iterations: int,
    exit_on_change: bool,
) -> None:
    """Print each change of state, until Ctrl-C or the reader goes."""
    if math.isnan(interval):
        raise click.BadParameter("It must be a number.", param_hint="--interval")
    call.as_json |= jsonl
    statuses = _statuses(call, coord_file, files_in_flight, interval, iterations)
    with suppress(KeyboardInterrupt):
        first = next(statuses)
        if not baseline_current and not _show(call, first, []):
            return
        try:
            _show_changes(call, first, statuses, exit_on_change)
        except NoSuchRunError:
            call.answer({"event": "coordination_file_closed"}, "The coord file has been archived or moved.")


def _statuses(
    call: Call, coord_file: str | None, in_flight: list[str], interval: float, iterations: int
) -> Iterator[Status]:
    follower = Follower(call.channel) if call.channel.location.is_shared else None
    for number in count(1):
        # Worktrees and folders come and go during a watch.
        channel = follower.as_channel() if follower else open_channel(call.root, call.address)
        yield status(call, channel, call.agent, coord_file=coord_file, in_flight=in_flight, workdir=call.workdir)
        if number == iterations or not _wait(follower, interval):
            return


def _wait(follower: Follower | None, seconds: float) -> bool:
    """On a server, an event ends it at once. False if the reader has gone."""
    if follower is None:
        return output.wait(seconds)
    turns = math.ceil(seconds / _READER_CHECK_SECONDS)
    for _ in range(turns):
        has_event = follower.wait(seconds / turns)
        if not output.wait(0):
            return False
        if has_event:
            break
    return True


def _show_changes(call: Call, last: Status, statuses: Iterator[Status], exit_on_change: bool) -> None:
    for now in statuses:
        changed = changes(last, now)
        if changed:
            has_reader = _show(call, now, changed)
            if exit_on_change or not has_reader:
                return
        last = now


def _show(call: Call, now: Status, changed: list[str]) -> bool:
    """False if the reader has gone."""
    moment = datetime.now(UTC)
    event = {
        "event": "coordination_state_changed",
        "ts": moment.isoformat(timespec="seconds"),
        "changed": changed,
        "lease_expired": now.is_lease_expired,
    }
    shown = status_output.bounded(now, call.root)
    first, *rest = status_output.lines(shown)
    if now.is_lease_expired:
        rest.append(f"lead: {now.lease}")
    return call.answer(event | shown, f"{moment.astimezone():%H:%M:%S} {first}", *(f"  {line}" for line in rest))
