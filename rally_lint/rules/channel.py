"""The coordination channel."""

from collections.abc import Iterator

from rally_lint.rules.base import Check, Finding, Stage, rule
from rally_lint.text.source import Span
from rally_lint.text.wording import quote


@rule("error", Stage.CHANNEL)
def damaged_record(check: Check) -> Iterator[Finding]:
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
    if check.context.damage:
        remedy = "While no agent is writing, mend or remove it. `rally-lint coord close` starts a fresh log."
        yield Finding(check.file.source.line_span(0), f"The record is damaged: {check.context.damage}", remedy)


@rule("error", Stage.GATE)
def open_escalation(check: Check) -> Iterator[Finding]:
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
    for revision, tool, reason in check.context.escalations:
        message = f"Escalation {revision} from {quote(tool)} is open: {quote(reason, 120)}"
        yield Finding(Span(0, 0), message, f"Once it is decided, run `rally-lint coord ack {revision}`.")
