"""Adds up events into what still matters: the open escalations, and the verdicts of runs that are not closed.

The rules are the same on every channel, so each one makes its `Summary` with this.
"""

from typing import Self

from rally_lint.channel import data, records
from rally_lint.channel.data import Json
from rally_lint.channel.types import Event, PostedVerdict, Summary

CLOSEOUT = "run-closeout"
# In a closeout of ours: the paths under which the run's verdicts were posted, where its file's name does not tell,
# and whether another run is blocked, so that those paths' verdicts are the only ones to end.
CLOSED_PATHS = "closed_paths"
OTHERS_BLOCKED = "others_blocked"


def matters(record: Json) -> bool:
    """Whether a flat record can change a tally by more than its revision."""
    if record["kind"] == "phase":
        return data.inner(record, "payload").get("phase") == CLOSEOUT
    return record["kind"] in ("escalation", "retract", "feedback")


class Tally:
    """Of one stretch of events. `vars` of it is JSON, which `restored` reads back."""

    def __init__(self) -> None:
        self.revision = 0
        # Each with its fact.v1 id, which is empty for a flat record.
        self.escalations: list[tuple[Event, str]] = []
        # The latest of each verdict that an agent gave on a step, which is all that can decide the step.
        self.verdicts: dict[str, PostedVerdict] = {}
        # What this stretch ends, which may have begun in an earlier one: revisions and ids, and runs.
        # A run goes by its file's name, or by a slash and its whole path.
        self.acknowledged: list[int | str] = []
        self.closed_runs: list[str] = []

    @classmethod
    def restored(cls, saved: Json) -> Self:
        tally = cls()
        tally.revision = int(saved["revision"])
        tally.escalations = [(Event(*event), fact_id) for event, fact_id in saved["escalations"]]
        tally.verdicts = {key: PostedVerdict(*verdict) for key, verdict in dict(saved["verdicts"]).items()}
        tally.acknowledged = list(saved["acknowledged"])
        tally.closed_runs = list(saved["closed_runs"])
        return tally

    def add(self, record: Json) -> None:
        """Takes a flat record."""
        self.revision = max(self.revision, records.revision_of(record))
        if not matters(record):
            return
        payload = data.inner(record, "payload")
        acknowledges = payload.get("acknowledges")
        if record["kind"] == "feedback":
            self._add_verdict(records.verdict_of(record))
        elif record["kind"] == "phase":
            self._add_closeout(record)
        elif record["kind"] == "retract":
            self._acknowledge(data.text(payload.get("retracts")) or None)
        elif acknowledges is None or acknowledges is False or acknowledges == "":
            self.escalations.append((records.event_of(record), data.text(record.get("event_id"))))
        else:
            self._acknowledge(data.whole_number(acknowledges))

    def extend(self, later: "Tally") -> None:
        """Goes on with another stretch, which may repeat events of this one."""
        self.revision = max(self.revision, later.revision)
        self._drop_escalations(set(later.acknowledged))
        self._drop_verdicts(set(later.closed_runs))
        known = {(event.revision, event.ts) for event, _ in self.escalations}
        self.escalations += [one for one in later.escalations if (one[0].revision, one[0].ts) not in known]
        for verdict in later.verdicts.values():
            self._add_verdict(verdict)

    def summary(self, problems: tuple[str, ...] = ()) -> Summary:
        escalations = tuple(event for event, _ in self.escalations)
        return Summary(self.revision, escalations, problems, tuple(sorted(self.verdicts.values())))

    def _add_verdict(self, verdict: PostedVerdict) -> None:
        key = ascii((verdict.run, verdict.step, verdict.part, verdict.word, verdict.tool, verdict.is_moved))
        self.verdicts[key] = max(verdict, self.verdicts.get(key, verdict))

    def _add_closeout(self, record: Json) -> None:
        # A closeout ends the verdicts that name no run. Only ours is known to have waited for the run's own.
        payload = data.inner(record, "payload")
        names = {""}
        if record.get("producer_name") == records.PRODUCER:
            names.add(records.file_name_in(payload.get("coord_file")))
            if payload.get(OTHERS_BLOCKED):
                names = set()
            paths = payload.get(CLOSED_PATHS)
            if isinstance(paths, list):
                names.update(f"/{path}" for path in paths)
        self._drop_verdicts(names)
        self.closed_runs += names.difference(self.closed_runs)

    def _acknowledge(self, name: int | str | None) -> None:
        if name is not None:
            self._drop_escalations({name})
            self.acknowledged.append(name)

    def _drop_escalations(self, names: set[int | str]) -> None:
        self.escalations = [one for one in self.escalations if names.isdisjoint((one[0].revision, one[1]))]

    def _drop_verdicts(self, names: set[str]) -> None:
        self.verdicts = {
            key: verdict
            for key, verdict in self.verdicts.items()
            if names.isdisjoint((records.file_name_in(verdict.run), f"/{verdict.run}"))
        }
