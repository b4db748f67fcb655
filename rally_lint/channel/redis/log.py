"""The stream of events. The few that still matter are also kept apart, so that a summary never reads the stream."""

import math
import time
from contextlib import suppress
from typing import Any

from rally_lint.channel import data, records
from rally_lint.channel.data import Json
from rally_lint.channel.redis.script import Script, records_in, unnumbered
from rally_lint.channel.tally import Tally, matters
from rally_lint.channel.types import DAMAGE_ACCEPTED, ChannelUnavailable, Event, Summary

_PAGE = 1000
# A connection that died in silence is noticed only when a wait should have ended.
_LONGEST_BLOCK_SECONDS = 15.0


def to_post(record: Json) -> Json:
    """An event as writes.lua takes it."""
    event = {"record": unnumbered(record), "matters": matters(record), "accepts_loss": _accepts_damage(record)}
    acknowledges = data.whole_number(record["payload"].get("acknowledges"))
    if record["kind"] == "escalation" and acknowledges is not None:
        event["acknowledges"] = str(acknowledges)
    return event


def tidy_after(script: Script, record: Json) -> None:
    """Drops the kept events that a post has settled. If that fails, the next post does it."""
    accepts_damage = _accepts_damage(record)
    if not matters(record) and not accepts_damage:
        return
    with suppress(ChannelUnavailable):
        kept = _kept(script.read("kept").result)
        result = _tally_of(kept).summary()
        needed = {str(event.revision) for event in result.open_escalations}
        needed |= {str(verdict.revision) for verdict in result.verdicts}
        if not accepts_damage:
            needed |= {name for name, one in kept.items() if one is None}
        if kept.keys() - needed:
            script.write("drop", revisions=sorted(kept.keys() - needed))


def summary(script: Script) -> Summary:
    reply = script.read("kept")
    kept = _kept(reply.result)
    problems = []
    if reply.lost_revision:
        problems.append(
            f"the server came back empty or has lost records: this clone saw revision {reply.lost_revision} there. "
            "The next write, such as `coord announce`, raises an escalation that tells the team"
        )
    if None in kept.values():
        problems.append("an escalation or verdict on the server is damaged; `coord ack --damage` drops it")
    return _tally_of(kept).summary(tuple(problems))._replace(revision=reply.revision)


def recent(script: Script, count: int) -> list[Event]:
    return _events_in(script.read("recent", count=count).result)[::-1]


def events(script: Script, after: int, wait: float) -> list[Event]:
    deadline = time.monotonic() + wait
    while time.monotonic() < deadline:
        seconds = min(deadline - time.monotonic(), _LONGEST_BLOCK_SECONDS)
        # To the server, 0 means for ever.
        block = ("BLOCK", max(1, math.ceil(seconds * 1000)))
        command = ("XREAD", "COUNT", 1, *block, "STREAMS", script.key("events"), f"{after}-0")
        if script.connection.ask(*command, blocks_for=seconds):
            return _events_after(script, after)
    return [] if wait > 0 else _events_after(script, after)


def _accepts_damage(record: Json) -> bool:
    return bool(record["payload"].get("phase") == DAMAGE_ACCEPTED)


def _events_after(script: Script, after: int) -> list[Event]:
    found: list[Event] = []
    while True:
        entries = script.read("events", after=after, count=_PAGE).result
        found += _events_in(entries)
        if len(entries) < _PAGE:
            return found
        after, _ = records_in(entries[-1:])[0]


def _events_in(entries: list[Any]) -> list[Event]:
    flat = (records.flat(record) for _, record in records_in(entries))
    return [records.event_of(record) for record in flat if record]


def _kept(names_and_values: list[bytes]) -> dict[str, Json | None]:
    """By revision. A damaged one is None."""
    pairs = zip(names_and_values[::2], names_and_values[1::2], strict=True)
    return {name.decode(errors="replace"): records.flat(data.parsed(value)) for name, value in pairs}


def _tally_of(kept: dict[str, Json | None]) -> Tally:
    tally = Tally()
    for record in sorted(filter(None, kept.values()), key=records.revision_of):
        tally.add(record)
    return tally
