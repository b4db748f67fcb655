"""`coord status` and `coord watch`."""

import math
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count

import click

from rally_lint.channel.data import Json
from rally_lint.cli import output
from rally_lint.cli.coord.common import Call, coord_command, coordination_file, split_globs
from rally_lint.coord import status_output
from rally_lint.coord.runs import NoSuchRunError
from rally_lint.coord.status import Status

_in_flight = click.option(
    "--files-in-flight", metavar="GLOBS", multiple=True, help="The paths that you are about to write."
)


@coord_command()
@coordination_file
@_in_flight
@click.option("--full", is_flag=True, help="Show everything, however long.")
@click.option("--check", is_flag=True, help="Exit with 1 when blocked.")
def status(call: Call, coordination_file: str | None, files_in_flight: tuple[str, ...], full: bool, check: bool) -> int:
    """Say whether it is clear to go on. Changes nothing."""
    now = Status(call.place, call.me, call.runs, coordination_file, split_globs(files_in_flight))
    shown = status_output.full(now) if full else status_output.bounded(now)
    call.answer(shown, *status_output.lines(shown))
    return int(check and shown["status"] == "blocked")


def _watched(now: Status) -> Json:
    """What counts as a transition. A heartbeat does not."""
    return {
        "state": (now.verdict, now.unresolved, now.overlaps, now.problems),
        "revision": now.summary.revision,
        "peers": [peer.session_id for peer in now.peers],
        "dirty files": now.unowned if now.peers else [],
        "unread": now.unread,
        "lease": bool(now.lease and not now.lease.is_valid),
    }


@coord_command()
@coordination_file
@_in_flight
@click.option("--interval", type=click.FloatRange(0.05, 86_400), default=3.0, help="Seconds between looks.")
@click.option("--jsonl", is_flag=True, help="Print a line of JSON for each transition.")
@click.option("--baseline-current", is_flag=True, help="Do not print the state at the start.")
@click.option("--iterations", type=click.IntRange(0), default=0, help="Stop after this many looks.")
@click.option("--exit-on-change", is_flag=True, help="Stop after the first transition.")
def watch(
    call: Call,
    coordination_file: str | None,
    files_in_flight: tuple[str, ...],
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
    last: Json | None = None
    with suppress(KeyboardInterrupt):
        for look in count(1):
            call.relocate()
            try:
                now = Status(call.place, call.me, call.runs, coordination_file, split_globs(files_in_flight))
            except NoSuchRunError:
                if last is None:
                    raise
                call.answer({"event": "coordination_file_closed"}, "The coord file has been archived or moved.")
                return
            watched = _watched(now)
            changed = [key for key in watched if last and watched[key] != last[key]]
            if (changed or (last is None and not baseline_current)) and (
                not _report(call, now, changed) or (changed and exit_on_change)
            ):
                return
            last = watched
            if look == iterations or not output.wait(interval):
                return


def _report(call: Call, now: Status, changed: list[str]) -> bool:
    shown, moment = status_output.bounded(now), datetime.now(UTC)
    expired = bool(now.lease and not now.lease.is_valid)
    event = {
        "event": "coordination_state_changed",
        "ts": moment.isoformat(timespec="seconds"),
        "changed": changed,
        "lease_expired": expired,
    }
    first, *rest = status_output.lines(shown)
    return call.answer(
        event | shown,
        f"{moment:%H:%M:%S} {first}",
        *(f"  {line}" for line in [*rest, *[f"lead: {now.lease}"] * expired]),
    )
