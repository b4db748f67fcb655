"""The coordination channel."""

from collections.abc import Iterator
from typing import NamedTuple

from rally_lint.rules.base import Finding, Stage, rule
from rally_lint.text.source import Source, Span
from rally_lint.text.wording import quote


class DamagedRecord(NamedTuple):
    """`source` holds the start of the record, to show with the finding."""

    source: Source
    problem: str


class OpenEscalation(NamedTuple):
    revision: int
    tool: str
    reason: str


@rule("error", Stage.CHANNEL)
def damaged_record(record: DamagedRecord) -> Iterator[Finding]:
    """A line or file of a channel breaks its schema.

    Readers pass over it, so whatever it said is unheard, and `coord status` warns. The rule runs when `check` is given
    the channel's folder. Repeated revisions, gaps and unknown keys are no damage.

    Bad:

    ```json title=".build-loop/channel/changes.jsonl"
    {"ts": 1777888800, "kind": "phase", "tool": "cod
    ```

    Good:

    ```json title=".build-loop/channel/changes.jsonl"
    {"ts": 1777888800, "kind": "phase", "tool": "codex", "payload": {}, "revision": 1}
    ```
    """
    remedy = "While no agent is writing, mend or remove it. `rally-lint coord close` starts a fresh log."
    yield Finding(record.source.line_span(0), f"The record is damaged: {record.problem}", remedy)


@rule("error", Stage.GATE)
def open_escalation(escalation: OpenEscalation) -> Iterator[Finding]:
    """An escalation in the channel has not been acknowledged.

    An agent asked for a decision that nobody has made. Where there is no channel, as in CI, the last line says that
    this was not checked.

    Bad:

    ```json title=".build-loop/channel/changes.jsonl"
    {"ts": 1, "kind": "escalation", "tool": "codex", "payload": {"reason": "Feet or metres?"}, "revision": 1}
    ```

    Good:

    ```json title=".build-loop/channel/changes.jsonl"
    {"ts": 1, "kind": "escalation", "tool": "codex", "payload": {"reason": "Feet or metres?"}, "revision": 1}
    {"ts": 2, "kind": "escalation", "tool": "user", "payload": {"acknowledges": 1}, "revision": 2}
    ```
    """
    message = f"Escalation {escalation.revision} from {quote(escalation.tool)} is open: {quote(escalation.reason, 120)}"
    yield Finding(Span(0, 0), message, f"Once it is decided, run `rally-lint coord ack {escalation.revision}`.")
